"""A tiling question, with every name resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from ..tiles.tile import SIDES
from ..tiles.tileset import TileSet
from .frame import Frame


class Rule(StrEnum):
    """What a question may ask beyond filling a frame. An engine lists those that it honours."""

    FILL_SOME = "fill = some"
    MINIMUMS = "use_all and minimum counts"
    PINS = "pins"
    CLOSED = "closed"
    CONNECTED = "connected"
    APART = "apart"
    ORDER = "a draw order"
    OBJECTIVE = "maximize and minimize"


class TilePin(NamedTuple):
    x: int
    y: int
    tile: str
    turns: int | None = None
    """None for any turn."""

    def __str__(self) -> str:
        return f"{self.x},{self.y}={self.tile}" + ("" if self.turns is None else f":{self.turns}")


class EdgePin(NamedTuple):
    x: int
    y: int
    side: int
    label: str

    def __str__(self) -> str:
        return f"{self.x},{self.y}:{SIDES[self.side]}={self.label}"


class Apart(NamedTuple):
    building: str | None
    """None keeps tiles of one type apart."""
    diagonal: bool = False

    def __str__(self) -> str:
        return (self.building or "type") + (":diagonal" if self.diagonal else "")


class Objective(NamedTuple):
    kind: Literal["tiles", "largest", "closed", "open-sides"]
    terrain: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.terrain}" if self.terrain else self.kind

    @property
    def sign(self) -> int:
        """1 where more is better, -1 where less is. A value times this is a score, and scores are maximised."""
        return -1 if self.kind == "open-sides" else 1


@dataclass(frozen=True, eq=False)
class Question:
    tileset: TileSet
    """Its counts are the most that may be used."""
    frame: Frame | None
    """None asks for one connected figure of any shape."""
    border: str | None = None
    """The label that faces out of the frame; None for anything."""
    fill_all: bool = True
    use_all: bool = False
    minimums: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    closed: tuple[str, ...] = ()
    connected: tuple[str, ...] = ()
    pins: tuple[TilePin | EdgePin, ...] = ()
    apart: tuple[Apart, ...] = ()
    objective: Objective | None = None
    order: tuple[str, ...] | None = None
    """The unpinned tiles must be the first few of these, each laid beside an earlier or a pinned one."""
    assumed: frozenset[str] = frozenset()
    """The keys that the user left to their defaults."""

    @property
    def rules(self) -> frozenset[Rule]:
        asked = {
            Rule.FILL_SOME: not self.fill_all,
            Rule.MINIMUMS: self.use_all or any(self.minimums.values()),
            Rule.PINS: self.pins,
            Rule.CLOSED: self.closed,
            Rule.CONNECTED: self.connected,
            Rule.APART: self.apart,
            Rule.ORDER: self.order is not None,
            Rule.OBJECTIVE: self.objective,
        }
        return frozenset(rule for rule, present in asked.items() if present)

    @cached_property
    def cells(self) -> int:
        return self.frame.cells if self.frame else self.tileset.total or 0

    @property
    def wrap(self) -> bool:
        return bool(self.frame and self.frame.wrap)

    @property
    def strict_border(self) -> str | None:
        """The border where it is a rule. Minimising open sides makes it a wish."""
        return None if self.objective == Objective("open-sides") else self.border

    @cached_property
    def count_ranges(self) -> list[tuple[int, int]]:
        """The fewest and the most of each tile that an answer can hold."""
        all_used = self.use_all or (self.fill_all and self.tileset.total == self.cells)
        ranges = []
        for tile in self.tileset.tiles:
            least = (tile.count or 0) if all_used else self.minimums.get(tile.name, 0)
            ranges.append((least, max(least, self.cells if tile.count is None else min(tile.count, self.cells))))
        return ranges

    @cached_property
    def fills_frame(self) -> bool:
        """Whether no cell can stay empty, by the rule or because so many tiles must be used."""
        return self.frame is not None and (self.fill_all or sum(n for n, _ in self.count_ranges) >= self.cells)

    @cached_property
    def closed_labels(self) -> frozenset[str]:
        """The labels that must meet a tile, since they carry a terrain that may not stay open."""
        along = self.tileset.label_terrains
        return frozenset(label for label in along if not set(along[label]).isdisjoint(self.closed))

    def apart_groups(self, apart: Apart) -> list[list[int]]:
        """The groups of tiles, by index, of which no two may touch."""
        tiles = self.tileset.tiles
        if apart.building is None:
            return [[index] for index in range(len(tiles))]
        return [[index for index, tile in enumerate(tiles) if apart.building in tile.buildings]]
