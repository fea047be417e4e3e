"""The engines, the rules that each honours, and how each joins a race. None is imported before it runs."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from ..puzzles.question import Question, Rule
from ..tiles.errors import InputError
from .findings import Findings
from .forecast import Forecast, best_forecast
from .narrowing import supported, with_symmetry_broken
from .problem import Problem
from .race import Work

if TYPE_CHECKING:
    from .search.backtrack import Backtracker


@dataclass(frozen=True)
class Engine:
    rules: frozenset[Rule]
    start: Callable[["Attempt", Findings, int], list[Work]]
    """Its work on a problem, in at most so many parts that can run at once."""

    def takes(self, question: Question) -> bool:
        return question.rules <= self.rules


class Attempt:
    """One problem to search, and what the engines work out about it between them."""

    def __init__(self, question: Question, seed: int, first_slice: float = inf) -> None:
        self.question, self.seed, self.first_slice = question, seed, first_slice
        self._backtracker: Backtracker | None = None
        self._lock = threading.Lock()

    @cached_property
    def problem(self) -> Problem:
        return Problem.of(self.question)

    @cached_property
    def narrowed(self) -> Problem:
        """For complete engines. Local search does better when it may pass through hopeless pieces."""
        return supported(self.problem)

    @cached_property
    def forecast(self) -> Forecast:
        return best_forecast(self.narrowed)

    @cached_property
    def up_to_turning(self) -> tuple[Problem, int]:
        return with_symmetry_broken(self.narrowed, int(self.forecast.order[0]))

    def backtracker(self, walkers: int) -> "Backtracker":
        from .search.backtrack import Backtracker

        with self._lock:
            self._backtracker = self._backtracker or Backtracker(
                self.up_to_turning[0], self.forecast, self.seed, walkers
            )
        return self._backtracker


def check_takes(name: str, rules: frozenset[Rule], question: Question) -> None:
    if unknown := question.rules - rules:
        raise InputError(f"the {name} engine cannot honour {', '.join(sorted(unknown))}; use --engine auto or cpsat")


def _local(attempt: Attempt, findings: Findings, parts: int) -> list[Work]:
    def work(lane: int) -> Work:
        from .search.local import local_search

        yield from local_search(attempt.problem, findings, attempt.seed, lane)

    return [work(lane) for lane in range(parts)]


def _backtrack(attempt: Attempt, findings: Findings, parts: int) -> list[Work]:
    def work(walker: int) -> Work:
        from .search.backtrack import SLICE

        search, depth = attempt.backtracker(parts), 0
        for layout in search.walk(walker, stop_at_tilings=True):
            findings.stats["nodes"] = search.nodes
            if layout is not None:
                findings.offer(search.problem, layout, "backtrack")
                return
            if search.depth_reached(walker) > depth:
                depth = search.depth_reached(walker)
                findings.offer_partial(search.problem, search.fullest(walker))
            yield SLICE
        findings.stats["nodes"] = search.nodes
        if search.exhausted:
            findings.refute(search.problem, "backtrack")

    return [work(walker) for walker in range(parts)]


def _cpsat(attempt: Attempt, findings: Findings, parts: int) -> list[Work]:
    def work(lane: int) -> Work:
        from .cpsat.engine import cpsat_search

        # A hint must fit the model, and the best tiling so far may be turned any way.
        problem = attempt.narrowed if objective else attempt.up_to_turning[0]
        yield from cpsat_search(problem, findings, attempt.seed + 1000 * lane, parts, attempt.first_slice)

    objective = attempt.question.objective
    return [work(0)]


ENGINES = {
    "local": Engine(
        frozenset(
            {
                Rule.FILL_SOME,
                Rule.MINIMUMS,
                Rule.PINS,
                Rule.CLOSED,
                Rule.CONNECTED,
                Rule.APART,
                Rule.ORDER,
                Rule.OBJECTIVE,
            }
        ),
        _local,
    ),
    "backtrack": Engine(frozenset({Rule.MINIMUMS, Rule.PINS, Rule.CLOSED}), _backtrack),
    "cpsat": Engine(frozenset(Rule), _cpsat),
}
