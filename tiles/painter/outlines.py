"""The outline of a city: one arc of wall, from corner to corner, for each gap between its sides."""

from dataclasses import dataclass

import numpy as np

from .rim import Rim
from .shapes import CENTRE, CORNERS, MIDDLES, Arc, Distances, cell, from_line, from_point, merged, nearest

WALL = 2.5
"""Half the thickness of a city wall."""

# By the number of sides in a gap: how far its wall bows into the city, alone and beside another city.
_BULGES = {1: (12, 24), 2: (4, 8), 3: (-15, -12)}
_TOWERS = {1: (0.27, 0.73), 2: (0.24, 0.5, 0.76), 3: (0.27, 0.73)}
_SPUR = 10


@dataclass(frozen=True)
class City:
    depths: Distances
    """How far each pixel is inside the middle of the wall."""
    towers: tuple[complex, ...]


def outline_cities(rim: Rim) -> list[City]:
    """Largest first. The largest also sends a spur to each corner where two fields must be parted."""
    cities = sorted(rim.sides_of("city").values(), key=len, reverse=True)
    taken = {side for sides in cities for side in sides}
    return [_city(sides, taken, rim.parted_corners() if sides is cities[0] else []) for sides in cities]


def heart(sides: list[int]) -> complex:
    """A point inside the city that holds these sides."""
    return sum(MIDDLES[side] for side in sides) / len(sides)


def _city(sides: list[int], taken: set[int], spurs: list[int]) -> City:
    arcs, towers = [], []
    for side, following in zip(sides, [*sides[1:], sides[0] + 4]):
        if gap := following - side - 1:
            crowded = bool({(side + 1) % 4, (following - 1) % 4} & taken)
            arcs.append(Arc(CORNERS[(side + 1) % 4], CORNERS[following % 4], _BULGES[gap][crowded]))
            towers += [arcs[-1].point(share) for share in _TOWERS[gap]]
    depths = nearest([arc.depths() for arc in arcs])
    for corner in spurs:
        depths = -merged(-depths, _spur(heart(sides), CORNERS[corner]))
        towers.append(CORNERS[corner] + (CENTRE - CORNERS[corner]) / 4)
    return City(depths, tuple(tower for tower in towers if depths[cell(tower)] < WALL + 1))


def _spur(root: complex, tip: complex) -> Distances:
    return from_line(root, CENTRE, tip) - np.minimum(from_point(tip) * 0.27, _SPUR)
