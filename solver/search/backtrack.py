"""The backtracking engine: cell by cell, over candidates indexed by the labels that they must show."""

from collections.abc import Iterator
from math import log

import numpy as np

from ...puzzles.frame import OUTSIDE
from ...tiles.limits import TABLE_ENTRIES
from ..forecast import Forecast
from ..problem import Ints, Layout, Problem
from . import descent
from .descent import Plan, Walk, descend

SLICE = 0.02
_NODES_A_SLICE = 600_000
_BRANCHES_TO_DEAL = 5_000
_LARGEST_TABLE = 1 << 16


class Backtracker:
    """One search, shared out between `walkers` that can each run on a core of their own."""

    def __init__(self, problem: Problem, forecast: Forecast, seed: int, walkers: int) -> None:
        self.problem, self.order = problem, forecast.order
        self._plan = _plan(problem, forecast, np.random.default_rng(seed), walkers)
        self._walks = [_walk(problem, number) for number in range(walkers)]
        self._finished: set[int] = set()

    @property
    def exhausted(self) -> bool:
        return len(self._finished) == len(self._walks)

    @property
    def nodes(self) -> int:
        return sum(int(walk.tally[descent.NODES]) for walk in self._walks)

    @property
    def tilings(self) -> int:
        return sum(int(walk.tally[descent.TILINGS]) for walk in self._walks)

    def walk(self, number: int, stop_at_tilings: bool) -> Iterator[Layout | None]:
        """A walker's tilings, with a None after each slice of work."""
        walk = self._walks[number]
        while (outcome := descend(self._plan, walk, _NODES_A_SLICE, stop_at_tilings)) != descent.EXHAUSTED:
            yield self._layout(walk.pieces) if outcome == descent.FOUND else None
        self._finished.add(number)

    def depth_reached(self, number: int) -> int:
        return int(self._walks[number].tally[descent.DEEPEST])

    def fullest(self, number: int) -> Layout:
        return self._layout(self._walks[number].deepest[: self.depth_reached(number)])

    def _layout(self, pieces: Ints) -> Layout:
        layout = np.full(self.problem.cells, self.problem.blank, np.int32)
        layout[self.order[: len(pieces)]] = pieces
        return layout


def _plan(problem: Problem, forecast: Forecast, random: np.random.Generator, walkers: int) -> Plan:
    order, labels, bits = forecast.order, len(problem.partner), 1 << np.arange(4)
    step_of = np.append(np.argsort(order), OUTSIDE)
    beyond = step_of[problem.frame.neighbours[order]]
    number = np.arange(problem.cells)[:, None]
    earlier, later = (beyond != OUTSIDE) & (beyond < number), beyond > number
    facing = (4 * beyond + (np.arange(4) ^ 2)).astype(np.int32)
    steps = np.full((problem.cells, descent.STEP_COLUMNS), -1, np.int32)
    steps[:, descent.PAIRS] = later @ bits
    steps[:, descent.SPENDS] = (later | ((beyond == OUTSIDE) & (problem.question.strict_border is None))) @ bits

    # Steps of one place with the same sides already decided share a table.
    contexts, context_of = np.unique(16 * problem.place_of[order] + earlier @ bits, return_inverse=True)
    preference = _preference(problem, random)
    starts, candidates, listed, keys = [], [], 0, 0
    for index, context in enumerate(contexts.tolist()):
        pieces = preference[problem.allowed[context >> 4, preference]]
        decided = [side for side in range(4) if context >> side & 1]
        keyed = decided[: 0 if len(pieces) < 2 else 2 if labels**2 <= _LARGEST_TABLE else 1]
        key = sum((problem.labels[pieces, side] * labels**power for power, side in enumerate(keyed)), 0 * pieces)
        TABLE_ENTRIES.check(keys + listed)
        members = context_of == index
        steps[members, descent.TABLE], steps[members, descent.STRIDE] = keys, labels
        steps[members, descent.CHECKS] = sum(1 << side for side in decided if side not in keyed)
        for column, side in zip((descent.SECOND_SLOT, descent.FIRST_SLOT), keyed):
            steps[members, column] = facing[members, side]
        starts.append(listed + np.searchsorted(np.sort(key), np.arange(labels ** len(keyed))))
        candidates.append(pieces[np.argsort(key, kind="stable")])
        listed, keys = listed + len(pieces), keys + labels ** len(keyed)
    all_pieces = np.concatenate(candidates)
    wide_enough = np.flatnonzero(forecast.growth >= log(_BRANCHES_TO_DEAL))
    return Plan(
        steps,
        facing,
        starts=np.concatenate([*starts, [listed]]).astype(np.int32),
        candidates=np.column_stack([all_pieces, problem.lot_of[all_pieces]]).astype(np.int32),
        labels=problem.labels,
        wants=problem.partner[problem.labels],
        optional=problem.most - problem.least,
        counts_sides=bool(_slack(problem).min() < problem.cells),
        split=int(wide_enough[0]) if len(wide_enough) else min(8, problem.cells // 3),
        walkers=walkers,
    )


def _preference(problem: Problem, random: np.random.Generator) -> Ints:
    """The order in which to try pieces."""
    return random.permutation(problem.blank).astype(np.int32)


def _slack(problem: Problem) -> np.ndarray[tuple[int, ...], np.dtype[np.int64]]:
    """By label: the sides in stock, less those that the border takes."""
    first_pieces = np.searchsorted(problem.lot_of, np.arange(len(problem.lots)))
    sides = np.bincount(problem.labels[first_pieces].ravel(), np.repeat(problem.most, 4), len(problem.partner))
    if problem.question.strict_border in problem.label_names:
        sides[problem.label_names.index(problem.question.strict_border or "")] -= problem.frame.outer_sides
    return sides.astype(np.int64)


def _walk(problem: Problem, number: int) -> Walk:
    def zeros(length: int) -> Ints:
        return np.zeros(length, np.int32)

    cells, tally = problem.cells, np.zeros(descent.TALLIES, np.int64)
    tally[descent.SPARE] = spare = cells - problem.least.sum(dtype=np.int64)
    return Walk(
        number,
        cursor=np.full((cells, 2), -1, np.int32),
        pieces=zeros(cells),
        lots=zeros(cells),
        wanted=zeros(4 * cells + 1),
        left=problem.most * (spare >= 0),  # If more tiles are required than there are cells, none is worth laying.
        slack=_slack(problem),
        deepest=zeros(cells),
        tally=tally,
    )
