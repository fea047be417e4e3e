"""`border`: one label faces out of the frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...runtime.errors import InputError, find_name
from ...tiles.naming import find_label
from ...tiles.tile import SIDES
from ..primitives import Allowed
from ..question import Question, Rule
from .beside import Beside

if TYPE_CHECKING:
    from ...tiles.tileset import TileSet

KEYWORDS = ("open", "wrap")


@dataclass(frozen=True)
class Border(Rule):
    key = "border"
    help = "What faces out: an edge label, 'open' or 'wrap'."
    metavar = "LABEL"
    value_type = str | int
    needs_frame = False  # Without one it can only be open.
    label: str
    continued: frozenset[int] = frozenset()
    """The sides of the frame that have a board beside them, and no border."""

    @property
    def survives_turning(self) -> bool:  # type: ignore[override]
        return not self.continued

    def __str__(self) -> str:
        return self.label

    @classmethod
    def choices(cls, tileset: "TileSet") -> list[str]:
        return [*KEYWORDS, *sorted(set(tileset.labels) - set(KEYWORDS))]

    @classmethod
    def parse(cls, value: str | int, question: Question) -> list[Rule]:
        if keyword(value):
            return []
        continued = frozenset(rule.side for rule in question.rules_of(Beside))
        try:
            return [cls(find_label(question.tileset, str(value)), continued)]
        except InputError:
            return [cls(find_name("border", str(value), [*question.tileset.labels, *KEYWORDS]), continued)]

    @classmethod
    def value_of(cls, rules: Sequence["Border"], question: Question) -> str:
        """A label that would be read as a keyword is called by a side that has it."""
        label, tiles = rules[0].label, question.tileset.tiles
        sides = (f"{tile.name}:{side}" for tile in tiles for side, own in zip(SIDES, tile.edges) if own == label)
        return next(sides, label) if keyword(label) else label

    def lower(self, question: Question) -> Iterator[Allowed]:
        frame = question.fixed_frame()
        for side in range(4):
            cells = set(frame.facing_out(side).tolist())
            if side in self.continued:
                cells.difference_update(frame.along(side).tolist())
            yield Allowed(list(cells), question.tileset.showing(side, self.label))


def keyword(value: object) -> str | None:
    return word if (word := str(value).strip().lower()) in KEYWORDS else None
