"""The searches that run, and the last few that have ended. A page that is reloaded finds its own again."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

import msgspec

from ... import Answer, Progress, Question, find_conflict, solve
from .requests import Solving

_REMEMBERED = 12
_SECONDS_TO_EXPLAIN = 3.0
"""Or as long again as the verdict took."""


class Search:
    """Its results come in this order. If one fails, so do those after it."""

    def __init__(self, request: Solving, ask: Callable[[], Question | Answer]) -> None:
        self.question: Future[Question] = Future()
        self.answer: Future[Answer] = Future()
        self.conflict: Future[list[Any]] = Future()
        self.progress: Progress | None = None
        self.cancel = Event()
        self.watchers = 0
        jobs = None if request.all_cores else 1
        self.options: dict[str, Any] = {"seed": request.seed, "time_limit": request.time_limit, "jobs": jobs}
        self.thread = Thread(target=self._run, args=[ask], daemon=True)
        self.thread.start()

    @property
    def has_ended(self) -> bool:
        return self.conflict.done()

    def _run(self, ask: Callable[[], Question | Answer]) -> None:
        try:
            self._work(ask())
        except Exception as error:
            for result in (self.question, self.answer, self.conflict):
                if not result.done():
                    result.set_exception(error)

    def _work(self, asked: Question | Answer) -> None:
        self.question.set_result(asked.question if isinstance(asked, Answer) else asked)
        answer = asked if isinstance(asked, Answer) else self._solve(asked)
        self.answer.set_result(answer)
        is_impossible = answer.status == "impossible"
        seconds = max(_SECONDS_TO_EXPLAIN, 0 if answer is asked else answer.seconds)
        conflict = find_conflict(answer, time_limit=seconds, jobs=1, cancel=self.cancel) if is_impossible else []
        self.conflict.set_result(conflict)

    def _solve(self, question: Question) -> Answer:
        def note(progress: Progress) -> None:
            self.progress = progress

        return solve(question, progress=note, cancel=self.cancel, explain=False, **self.options)


class Searches:
    """A search runs while it is the latest, or a page watches it. One that the user stopped keeps its answer."""

    def __init__(self) -> None:
        self._known: dict[bytes, Search] = {}
        """By request, the latest last."""

    @contextmanager
    def watching(self, request: Solving, ask: Callable[[], Question | Answer]) -> Iterator[Search]:
        search = self._known.pop(signature := _signature(request), None)
        if not search or (search.has_ended and search.conflict.exception()):
            search = Search(request, ask)
        self._known[signature] = search
        search.watchers += 1
        self._tidy()
        try:
            yield search
        finally:
            search.watchers -= 1
            self._tidy()

    def forget(self, request: Solving) -> None:
        self.stop(request)
        self._known.pop(_signature(request), None)

    def stop(self, request: Solving) -> None:
        if search := self._known.get(_signature(request)):
            search.cancel.set()

    def close(self) -> None:
        searches = list(self._known.values())
        for search in searches:
            search.cancel.set()
        for search in searches:
            search.thread.join(5)

    def _tidy(self) -> None:
        for age, (signature, search) in enumerate(reversed(list(self._known.items()))):
            if age and not search.watchers and (age >= _REMEMBERED or not search.has_ended):
                search.cancel.set()
                self._known.pop(signature, None)


def _signature(request: Solving) -> bytes:
    return msgspec.json.encode(request, order="sorted")
