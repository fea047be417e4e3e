"""The time limit, which stands still while numba compiles."""

import threading
from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import NamedTuple, TypeAlias

from ..tiles.errors import InputError

DEFAULT_TIME_LIMIT = 60.0


class Progress(NamedTuple):
    seconds: float
    compiling: bool
    text: str


OnProgress: TypeAlias = Callable[[Progress], None] | None


class Compilation:
    """How long this process has spent compiling. Compilations nest, and numba runs one at a time."""

    def __init__(self) -> None:
        self._depth, self._since, self._earlier = 0, 0.0, 0.0

    def begin(self) -> None:
        if not self._depth:
            self._since = perf_counter()
        self._depth += 1

    def end(self) -> None:
        self._earlier, self._depth = self.seconds if self._depth == 1 else self._earlier, self._depth - 1

    @property
    def active(self) -> bool:
        return self._depth > 0

    @property
    def seconds(self) -> float:
        return self._earlier + (perf_counter() - self._since if self._depth else 0.0)


compilation = Compilation()


class Clock:
    """One run's time, and whether the user has interrupted it."""

    def __init__(self, limit: float | None, on_progress: OnProgress = None) -> None:
        if limit is not None and not limit > 0:
            raise InputError(f"the time limit must be more than 0 seconds, not {limit}")
        self.limit = inf if limit is None else limit
        self.on_progress = on_progress
        self.interrupted = threading.Event()
        self._start = perf_counter() - compilation.seconds

    @property
    def seconds(self) -> float:
        return max(0.0, perf_counter() - compilation.seconds - self._start)

    @property
    def left(self) -> float:
        return 0.0 if self.interrupted.is_set() else max(0.0, self.limit - self.seconds)

    def part(self, seconds: float) -> "Clock":
        """A clock that runs out after `seconds`, or with this one."""
        part = Clock(max(1e-9, min(seconds, self.left)))
        part.interrupted = self.interrupted
        part.on_progress = lambda progress: self.report(progress.text)
        return part

    def report(self, text: str) -> None:
        if self.on_progress:
            self.on_progress(Progress(self.seconds, compilation.active, text))

    def why_it_stopped(self) -> str:
        return "interrupted" if self.interrupted.is_set() else "gave up" if self.left else "time limit"
