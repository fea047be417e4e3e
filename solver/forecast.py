"""A forecast of a backtracking search, which chooses its cell order and says whether it is worth running.

Suppose that the labels of neighbouring pieces were independent. Then each cell multiplies the expected
number of partial tilings by the pieces still in stock for it, times the chance that each seam with an
earlier cell matches. The sum over all depths is the expected size of the search tree.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray

from .problem import Ints, Problem, holds_a_pinned_tile

_MOST_WORK = 2_000_000
"""Cells times pieces. Beyond it, rows are taken without a forecast."""
_TINY = 1e-30


@dataclass(frozen=True)
class Forecast:
    order: Ints
    """The cells, in the order to fill them."""
    growth: NDArray[np.float64]
    """The logarithm of the expected number of partial tilings after each cell. Empty if there is no forecast."""

    @property
    def log_nodes(self) -> float:
        return float(np.logaddexp.reduce(self.growth)) if len(self.growth) else np.inf

    @property
    def log_nodes_to_first(self) -> float:
        """The hardest stretch: by how much the partial tilings thin out from some depth to the end."""
        if not len(self.growth):
            return np.inf
        return self.log_nodes - max(0.0, float(self.growth[np.argmax(self.growth) :].min()))


def best_forecast(problem: Problem) -> Forecast:
    orders = _orders(problem)
    if problem.cells * (problem.blank + 200) > _MOST_WORK or not problem.blank:
        return Forecast(next(orders), np.zeros(0))
    model = _Model(problem)
    best = model.forecast(next(orders))
    # Other orders gain only where the search is tight; on a loose problem they find their dead ends late.
    for order in orders if best.growth[-1] < 0.5 * best.growth.max() and problem.cells <= 400 else ():
        if (other := model.forecast(order)).log_nodes < best.log_nodes - 0.1:
            best = other
    return best


def _orders(problem: Problem) -> Iterator[Ints]:
    """Pinned tiles first. The first order is by rows along the frame's shorter side."""
    ys, xs = np.nonzero(problem.frame.mask)
    free = ~np.array([holds_a_pinned_tile(place) for place in problem.places])[problem.place_of]
    if problem.frame.width > problem.frame.height:
        xs, ys = ys, xs
    corners = [(xs, ys), (xs.max() - xs, ys), (xs, ys.max() - ys), (xs.max() - xs, ys.max() - ys)]
    for x, y in corners if problem.question.pins else corners[:1]:
        keys = [(x, y), (y, x), (x + y, x > y, np.maximum(x, y)), (x + y, x < y, np.minimum(x, y))]
        # Rows, and then the last few rows together, column by column.
        keys += [(y, x, np.minimum(y, y.max() - rest)) for rest in range(1, min(6, int(y.max())))]
        for key in keys:
            yield np.lexsort((*key, free)).astype(np.int32)


class _Model:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.limited = problem.most < problem.cells
        self.turns = np.array(
            [np.bincount(problem.lot_of[row], minlength=len(problem.lots)) for row in problem.allowed]
        )
        self.match = cache(self._match)
        # A tile that can stand on the border will be needed there, so the inside draws on it less.
        self.usage = self._usage()

    def forecast(self, order: Ints) -> Forecast:
        problem = self.problem
        left = problem.most.astype(float)
        laid, steps = set(), []
        neighbours, place_of = problem.frame.neighbours.tolist(), problem.place_of.tolist()
        for cell in order.tolist():
            place = place_of[cell]
            # Copies are interchangeable: a lot is one choice for as long as any copy is likely to be left.
            choices = self.turns[place] * np.clip(left, 0.02, 1) * (self.usage[place] > 1e-3)
            step = log(choices.sum() + _TINY)
            for side, other in enumerate(neighbours[cell]):
                if other in laid:
                    step += self.match(place, side, place_of[other])
            left -= self.limited * self.usage[place]
            laid.add(cell)
            steps.append(step)
        return Forecast(order, np.cumsum(steps))

    def _usage(self) -> NDArray[np.float64]:
        """By place and lot: the chance that a cell of the place takes that lot, balanced against the stock."""
        sizes = np.array([place.cells for place in self.problem.places])
        usage = (self.turns > 0) * self.problem.most.astype(float)
        for _ in range(60):
            usage /= usage.sum(axis=1, keepdims=True) + _TINY
            usage *= np.minimum(1, self.problem.most / (sizes @ usage + _TINY)) ** 2
        shares: NDArray[np.float64] = usage / (usage.sum(axis=1, keepdims=True) + _TINY)
        return (
            np.where(shares > 0.02 * shares.max(axis=1, keepdims=True), shares, 0)
            if sizes.sum() == self.problem.most.sum()
            else shares
        )

    def _labels(self, place: int, side: int) -> NDArray[np.float64]:
        problem = self.problem
        weights = problem.allowed[place] * (self.usage[place] > 1e-3)[problem.lot_of]
        counts = np.bincount(problem.labels[:, side], weights, len(problem.partner))
        shares: NDArray[np.float64] = counts / (counts.sum() + _TINY)
        return shares

    def _match(self, place: int, side: int, other: int) -> float:
        return log(self._labels(place, side) @ self._labels(other, side ^ 2)[self.problem.partner] + _TINY)
