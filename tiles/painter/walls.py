"""A city's ground, its wall, and the towers and gates on it."""

from collections.abc import Iterator, Sequence

from . import palette as p
from .canvas import Canvas
from .outlines import WALL, City
from .shapes import Distances, X, Y, from_point, least, length

_MERLONS = (X // 2 + Y // 2) % 2 == 0


def paint_city(canvas: Canvas, city: City, ways: Sequence[Distances]) -> None:
    """There is a gate wherever one of the `ways` comes to the wall."""
    outside = -city.depths
    canvas.fill(outside - WALL - 1, p.GRASS_SHADE, canvas.pixels == p.TERRAINS["field"])
    canvas.fill(outside - WALL, p.STONE_EDGE)
    canvas.fill(outside - WALL + 1, p.STONE)
    canvas.dab((abs(outside - 1) < 0.6) & _MERLONS, p.STONE_SHADE)
    canvas.fill(outside + WALL - 1.3, p.STONE_EDGE)
    canvas.fill(outside + WALL - 0.5, p.STREET_SHADE)
    canvas.fill(outside + WALL + 0.3, p.TERRAINS["city"])
    gates = [gate for way in ways for gate in _crossings(way, outside)]
    for tower in city.towers:
        if all(length(tower - gate) > 11 for gate in gates):
            _tower(canvas, tower, 4.2)
    for gate in gates:
        _gate(canvas, gate, outside)


def _crossings(way: Distances, outside: Distances) -> Iterator[complex]:
    on_both = (abs(outside) < 0.6) & (way < -1.5)
    while point := least(way, on_both):
        yield point
        on_both &= from_point(point) > 10


def _tower(canvas: Canvas, near: complex, radius: float) -> None:
    """A round tower with a pointed roof."""
    centre = complex(round(near.real), round(near.imag))
    gaps = from_point(centre) - radius
    sunny, _, shaded, _ = p.SLATE_ROOF
    canvas.fill(gaps, p.STONE_EDGE)
    canvas.fill(gaps + 0.9, p.STONE)
    canvas.fill(gaps + 1.9, shaded)
    canvas.fill(gaps + 1.9, sunny, centre.real + centre.imag > X + Y)


def _gate(canvas: Canvas, centre: complex, outside: Distances) -> None:
    """A timber door between two towers."""
    reach = from_point(centre)
    canvas.fill(abs(outside) - WALL, p.INK, reach < 4)
    canvas.fill(abs(outside) - WALL + 1, p.TIMBER, reach < 4)
    posts = (abs(outside) < 1) & (abs(reach - 5.5) < 1)
    error = abs(outside) + abs(reach - 5.5)
    if first := least(error, posts):
        _tower(canvas, first, 3.6)
        if second := least(error, posts & (from_point(first) > 6)):
            _tower(canvas, second, 3.6)
