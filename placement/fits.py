"""Which turns of which tiles fit a cell, worked out once for each pattern of neighbours."""

from typing import NamedTuple, TypeAlias

from ..tiles.tile import Segments, turn_sides
from ..tiles.tileset import TileSet

Needs: TypeAlias = tuple[str | None, ...]
"""The label that each side of a cell must show; None where any will do."""


class Joint(NamedTuple):
    """What one segment of a tile does in a cell."""

    free: int
    """Its contacts that stay open."""
    meeting: tuple[int, ...]
    """Its other contacts, numbered clockwise over the sides that have a neighbour."""


class Fit(NamedTuple):
    tile: int
    turns: int
    wants: tuple[str, ...]
    """The label that each neighbour will have to show."""
    segments: Segments
    joints: tuple[Joint, ...]
    may_close: bool


_NO_SEGMENTS = Segments((), ((),) * 4)


class Fits(dict[int, tuple[Fit, ...]]):
    """For one pattern, the turns of each tile that fit. They are worked out on first use."""

    def __init__(self, book: "FitBook", needs: Needs, laid_sides: int) -> None:
        self.book, self.needs, self.laid_sides = book, needs, laid_sides
        self._tiles: list[int] | None = None

    def __missing__(self, tile: int) -> tuple[Fit, ...]:
        self[tile] = tuple(
            self.fit(tile, turns)
            for turns, edges in enumerate(self.book.edges[tile])
            if all(need is None or need == label for need, label in zip(self.needs, edges))
        )
        return self[tile]

    @property
    def tiles(self) -> list[int]:
        """Every tile that fits in some turn."""
        if self._tiles is None:
            self._tiles = [tile for tile in range(len(self.book.edges)) if self[tile]]
        return self._tiles

    def fit(self, index: int, turns: int) -> Fit:
        tileset = self.book.tileset
        tile = tileset.tiles[index]
        segments = tile.segments.turned(turns) if tile.segments and self.book.has_regions else _NO_SEGMENTS
        met = [each for side, run in enumerate(segments.contacts) if self.laid_sides >> side & 1 for each in run]
        joints = []
        for segment in range(len(segments.terrains)):
            meeting = tuple(number for number, each in enumerate(met) if each == segment)
            joints.append(Joint(sum(run.count(segment) for run in segments.contacts) - len(meeting), meeting))
        wants = tuple(map(tileset.partner, turn_sides(tile.edges, turns)))
        return Fit(index, turns, wants, segments, tuple(joints), any(not joint.free for joint in joints))


class FitBook(dict[tuple[Needs, int], Fits]):
    """By the labels needed, and the bit set of the sides that have a neighbour. Games of one set share it."""

    def __init__(self, tileset: TileSet) -> None:
        self.tileset, self.has_regions = tileset, tileset.has_segments
        self.edges = [[turn_sides(tile.edges, turns) for turns in tileset.turns(tile)] for tile in tileset.tiles]

    def __missing__(self, pattern: tuple[Needs, int]) -> Fits:
        self[pattern] = Fits(self, *pattern)
        return self[pattern]
