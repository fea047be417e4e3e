"""`apart`: tiles that may not touch each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...runtime.errors import find_name
from ...tiles.tile import DIAGONALS, STEPS, Tile
from ..primitives import Pairs, Primitive
from ..question import Question, Rule
from ..values import Words, words

if TYPE_CHECKING:
    from ...tiles.tileset import TileSet


@dataclass(frozen=True)
class Apart(Rule):
    key = "apart"
    help = "What may not touch: a tile, a building or 'type'; with :diagonal, not even at a corner."
    metavar = "KINDS"
    survives_turning = True
    needs_frame = False
    what: str
    is_building: bool
    diagonal: bool

    def __str__(self) -> str:
        return self.what + ":diagonal" * self.diagonal

    @classmethod
    def choices(cls, tileset: "TileSet") -> list[str]:
        kinds = ["type", *_buildings(tileset)]
        return [kind + how for kind in kinds for how in ("", ":diagonal")] + [tile.name for tile in tileset.tiles]

    @classmethod
    def parse(cls, value: Words, question: Question) -> Iterator[Rule]:
        tiles, buildings = question.tileset.tiles, _buildings(question.tileset)
        names = ["type", *buildings, *(tile.name for tile in tiles)]
        for word in words(value, {name + suffix for name in names for suffix in ("", ":diagonal")}):
            what, colon, how = (word, "", "") if word in names or ":" not in word else word.rpartition(":")
            if colon:
                find_name("kind of touching", how, ["diagonal"])
            what = find_name("building or tile", what, names)
            yield cls(what, what in buildings, bool(colon))

    def group(self, tile: Tile) -> str | None:
        """No two tiles of a group may touch."""
        if self.is_building:
            return self.what if self.what in tile.buildings else None
        return tile.name if self.what in ("type", tile.name) else None

    def lower(self, question: Question) -> Iterator[Primitive]:
        groups = [self.group(each.tile) for each in question.tileset.oriented]
        alike = [(group, group) for group in set(groups) - {None}]
        for dx, dy in STEPS[1:3] + DIAGONALS[:2] * self.diagonal:
            yield Pairs(question.fixed_frame().shifted(dx, dy, itself=False), groups, groups, alike, banned=True)


def _buildings(tileset: "TileSet") -> list[str]:
    return sorted({kind for tile in tileset.tiles for kind in tile.buildings} - {"type"})
