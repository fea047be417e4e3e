"""The set's points, as tables over the pieces."""

from typing import NamedTuple

import numpy as np

from ...tiles.rate_tables import rate_tables
from ...tiles.tile import DIAGONALS, STEPS
from .lowering import Flags, Ints
from .problem import Problem

AROUND = 8
"""The cells round a building."""


class PointTables(NamedTuple):
    """The `RateTables` by piece and not by tile. The last two hold a list for each piece, which is ended by -1."""

    terrain: Ints
    rank: Ints
    per_tile: Ints
    per_segment: Ints
    finishes: Flags
    borders: Ints
    """A segment, one that it borders, and the points if that one's region is closed."""
    surrounded: Ints
    """The rate of each building that scores by the cells round it."""


def point_tables(problem: Problem) -> PointTables:
    rates, tiles = rate_tables(problem.tileset), problem.tileset.tile_of[problem.numbers]
    return PointTables(
        rates.terrain[tiles],
        rates.rank[tiles],
        rates.per_tile,
        rates.per_segment[tiles],
        rates.finishes,
        borders=_listed(rates.borders[tiles]),
        surrounded=_listed(rates.around[tiles])[:, :, -1].copy(),
    )


def _listed(rates: Ints) -> Ints:
    """By piece, a row for each rate that is not 0: its indices, and then the rate."""
    lists = [np.column_stack([*own.nonzero(), own[own != 0]]) for own in rates]
    table = np.full((len(lists), 1 + max(map(len, lists), default=0), rates.ndim), -1, np.int32)
    for rows, items in zip(table, lists):
        rows[: len(items)] = items
    return table


def cells_around(problem: Problem) -> Ints:
    """By cell: the eight round it, or `OUTSIDE`."""
    return np.stack([problem.frame.shifted(*step) for step in STEPS + DIAGONALS], axis=1)
