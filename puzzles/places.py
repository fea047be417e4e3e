"""Where each tile may stand, judged by one cell alone: the frame's border, closed terrains and pins."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..tiles.tile import SIDES, turn_sides
from .frame import OUTSIDE
from .question import EdgePin, Question, TilePin


@dataclass(frozen=True)
class Place:
    """Cells that are alike: the same sides face out, and the same pins hold."""

    outer: tuple[int, ...]
    pins: tuple[TilePin | EdgePin, ...]
    """Those of its first cell."""
    cells: int
    forms: tuple[int, ...]
    """The turned tiles that may stand here, as in a board's grid."""

    def __str__(self) -> str:
        if self.pins:
            return "pinned like " + " and ".join(map(str, self.pins))
        return f"with the outside to the {' and '.join(SIDES[side] for side in self.outer)}" if self.outer else "inside"


def forms_of(question: Question) -> dict[int, tuple[str, ...]]:
    """Each different turn of each tile in stock, as in a board's grid, with its labels."""
    tileset = question.tileset
    return {
        4 * index + turns: turn_sides(tile.edges, turns)
        for index, tile in enumerate(tileset.tiles)
        if tile.count != 0
        for turns in tileset.turns(tile)
    }


def places_of(question: Question) -> tuple[list[Place], NDArray[np.int32]]:
    """The places, and the number of each cell's place. A figure of any shape has one place and no pins."""
    forms = forms_of(question)
    if not (frame := question.frame):
        return [Place((), (), question.cells, tuple(forms))], np.zeros(0, np.int32)
    pins_at = defaultdict(list)
    for pin in question.pins:
        pins_at[int(frame.numbers[pin.y, pin.x])].append(pin)
    keys = (frame.neighbours == OUTSIDE) @ (1 << np.arange(4))
    pinnings: dict[frozenset[tuple[object, ...]], int] = {}
    for cell, pins in pins_at.items():
        keys[cell] += 16 * pinnings.setdefault(frozenset(pin[2:] for pin in pins), len(pinnings) + 1)
    kinds, first_cells, place_of, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    places = []
    for key, cell, size in zip(kinds.tolist(), first_cells.tolist(), sizes.tolist()):
        outer = tuple(side for side in range(4) if key >> side & 1)
        pinned = tuple(pins_at.get(cell, ()))
        places.append(Place(outer, pinned, size, _standing(question, forms, outer, pinned)))
    return places, place_of.astype(np.int32)


def _standing(
    question: Question, forms: dict[int, tuple[str, ...]], outer: tuple[int, ...], pins: tuple[TilePin | EdgePin, ...]
) -> tuple[int, ...]:
    tileset, border = question.tileset, question.strict_border
    allowed = list(forms)
    for pin in pins:
        if isinstance(pin, EdgePin):
            allowed = [form for form in allowed if forms[form][pin.side] == pin.label]
        else:
            index = tileset.index(pin.tile)
            turns = range(4) if pin.turns is None else [pin.turns % len(tileset.turns(tileset.tiles[index]))]
            allowed = [form for form in (4 * index + n for n in turns) if form in allowed]
    for side in outer:
        allowed = [form for form in allowed if border in (None, forms[form][side])]
        allowed = [form for form in allowed if forms[form][side] not in question.closed_labels]
    return tuple(allowed)
