"""A forecast of a backtracking search, which chooses its cell order and says whether it is worth running.

A sample of partial tilings is grown a cell at a time. The mean number of ways to extend them estimates how
the search tree widens at that depth, and a fresh sample is drawn from those extensions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

from ..puzzles.frame import OUTSIDE
from .budgets import Budgets
from .problem import Ints, Problem, holds_a_pinned_tile

_SAMPLE = 128
_MOST_WORK = 300_000
"""Cells times pieces. Beyond it, rows are taken without a forecast."""
_WORTH_CHOOSING = log(2e6)
"""A smaller search is over before other orders could be sampled."""


@dataclass(frozen=True)
class Forecast:
    order: Ints
    """The cells, in the order to fill them."""
    growth: NDArray[np.float64]
    """The logarithm of the number of partial tilings after each cell, for as long as the sample lasted."""
    sampled: bool = True

    @property
    def log_nodes(self) -> float:
        return float(np.logaddexp.reduce(self.growth)) if self.sampled else np.inf

    @property
    def reach(self) -> float:
        """The part of the frame that the sample filled."""
        return len(self.growth) / len(self.order)

    @property
    def narrows(self) -> bool:
        """Whether the tree has passed its widest by the time that the sample ends."""
        return self.sampled and (not len(self.growth) or self.growth[-1] < self.growth.max() - 1)


def best_forecast(problem: Problem) -> Forecast:
    orders = _orders(problem)
    if problem.cells * (problem.blank + 200) > _MOST_WORK:
        return Forecast(next(orders), np.zeros(0), sampled=False)
    budgets = Budgets(problem)
    best = _sample(problem, budgets, next(orders), _SAMPLE)
    # In a vast tree only the first few branches are ever searched, and then rows are as good as any order.
    if not _WORTH_CHOOSING < best.log_nodes < log(1e17):
        return best
    size = _SAMPLE * (1 if best.log_nodes < log(3e8) else 4)
    rivals = (_sample(problem, budgets, order, size) for order in orders)
    return min((best, *rivals), key=lambda each: each.log_nodes + 0.4 * (each is not best))


def _orders(problem: Problem) -> Iterator[Ints]:
    """Pinned tiles first. The first order is by rows along the frame's shorter side."""
    ys, xs = np.nonzero(problem.frame.mask)
    free = ~np.array([holds_a_pinned_tile(place) for place in problem.places])[problem.place_of]
    if problem.frame.width > problem.frame.height:
        xs, ys = ys, xs
    corners = [(xs, ys), (xs.max() - xs, ys), (xs, ys.max() - ys), (xs.max() - xs, ys.max() - ys)]
    for x, y in corners if problem.question.pins else corners[:1]:
        keys: list[tuple[NDArray[np.generic], ...]] = [(x, y), (y, x)]
        keys += [(x + y, x > y, np.maximum(x, y)), (x + y, x < y, np.minimum(x, y))]  # Growing and shrinking squares.
        # Some rows, and then the rest together, column by column.
        keys += [(y, x, np.minimum(y, rows)) for rows in range(1, min(6, int(y.max())))]
        for key in keys:
            yield np.lexsort((*key, free)).astype(np.int32)


def _sample(problem: Problem, budgets: Budgets, order: Ints, size: int) -> Forecast:
    random = np.random.default_rng(0)
    wants, step_of = problem.partner[problem.labels], np.argsort(order)
    laid = np.zeros((1, problem.cells), np.int16)
    left, budget = problem.most[None], np.array([budgets.start])
    widenings = []
    for step, cell in enumerate(order.tolist()):
        place, around = problem.place_of[cell], problem.frame.neighbours[cell].tolist()
        pieces = np.flatnonzero(problem.allowed[place])
        fits = np.ones((len(laid), len(pieces)), bool)
        for side, other in enumerate(around):
            if other != OUTSIDE and step_of[other] < step:
                fits &= wants[laid[:, other], side ^ 2][:, None] == problem.labels[pieces, side]
        parents, chosen = np.nonzero(fits)
        pieces, later = pieces[chosen], [s for s, other in enumerate(around) if other != OUTSIDE and step_of[other] > step]
        lots = problem.lot_of[pieces]
        after = budget[parents] - budgets.costs(place, later)[pieces] - (left[parents, lots] <= budgets.optional[lots])
        kept = np.flatnonzero((left[parents, lots] > 0) & (after & budgets.guards == budgets.guards))
        if not len(kept):
            break
        widenings.append(log(len(kept) / len(laid)))
        if len(kept) > size:
            kept = kept[((np.arange(size) + random.random()) * (len(kept) / size)).astype(int)]
        laid, left, budget = laid[parents[kept]], left[parents[kept]], after[kept]
        laid[:, cell] = pieces[kept]
        left[np.arange(len(kept)), lots[kept]] -= 1
    return Forecast(order, np.cumsum(widenings))
