"""Counting tilings by merging equal frontiers.

Cells are filled in order. Two partial tilings that show the same labels to the cells still empty, and
have used the same tiles where stock matters, can be finished in the same ways, so only their number is
kept. A *state* packs those labels and counts into bit fields of a few 64-bit words.
"""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..puzzles.frame import OUTSIDE
from .problem import Ints, Problem

States: TypeAlias = NDArray[np.int64]
Counts: TypeAlias = NDArray[Any]
_SECONDS_A_STATE = 2e-7
_BYTES_A_WORD, _BYTES_A_COUNT = 40, 160
"""What a state costs while a step is being sorted, with its copies."""


@dataclass(frozen=True)
class Surface:
    """Cells and the way that their sides meet, which need not be a flat grid."""

    meets: Ints
    """By cell and side: 4 times the cell that it meets plus that cell's side, or `OUTSIDE`."""
    allowed: list[NDArray[np.bool_]]
    """By cell and piece."""
    copies: list[int]
    """By cell: how many tiles it uses up."""


def surface_of(problem: Problem, order: Ints, fold: int = 1) -> Surface:
    """The frame, with cells numbered in `order`. Folded, its tilings are those that look the same after
    a turn by 1/`fold`: one cell stands for all that it turns into, and the cut edges are sewn together."""
    quarter = 4 // fold
    turned_to = (
        np.rot90(problem.frame.numbers, quarter)[problem.frame.mask].tolist() if fold > 1 else range(problem.cells)
    )
    image: dict[int, tuple[int, int]] = {}
    cells, copies = [], []
    for cell in (cell for cell in order.tolist() if cell not in image):
        orbit = [cell]
        while turned_to[orbit[-1]] != cell:
            orbit.append(turned_to[orbit[-1]])
        image |= {member: (len(cells), step * quarter) for step, member in enumerate(orbit)}
        cells.append(cell)
        copies.append(len(orbit))
    periods = np.bincount(problem.lot_of)[problem.lot_of]
    meets, allowed = np.full((len(cells), 4), OUTSIDE, np.int32), []
    for number, cell in enumerate(cells):
        # A tile at the centre must itself look the same after the turn.
        allowed.append(problem.allowed[problem.place_of[cell]] & (periods <= quarter * copies[number]))
        for side, other in enumerate(problem.frame.neighbours[cell].tolist()):
            if other != OUTSIDE and copies[image[other][0]] >= copies[number] and side < quarter * copies[number]:
                target = 4 * image[other][0] + ((side ^ 2) - image[other][1]) % (quarter * copies[image[other][0]])
                meets[number, side], meets[target >> 2, target & 3] = target, 4 * number + side
    return Surface(meets, allowed, copies)


class _Field(NamedTuple):
    word: int
    shift: int
    bits: int

    def read(self, states: States) -> States:
        return states[:, self.word] >> self.shift & ((1 << self.bits) - 1)


class _Packing:
    def __init__(self) -> None:
        self.words, self._shift = 1, 0

    def field(self, largest: int) -> _Field:
        bits = max(1, largest.bit_length())
        if self._shift + bits > 63:
            self.words, self._shift = self.words + 1, 0
        self._shift += bits
        return _Field(self.words - 1, self._shift - bits, bits)


class FrontierCount:
    def __init__(self, problem: Problem, surface: Surface) -> None:
        self.problem, self.surface = problem, surface
        self._packing = packing = _Packing()
        self._stock = {
            n: packing.field(lot.most) for n, lot in enumerate(problem.lots) if lot.least or lot.most < problem.cells
        }
        self._seams: dict[int, _Field] = {}
        """By 4 times a cell plus a side: where the label that it needs is kept."""
        free: list[_Field] = []
        for cell, sides in enumerate(surface.meets.tolist()):
            free += [self._seams[4 * cell + side] for side in range(4) if 4 * cell + side in self._seams]
            for target in (target for target in sides if target >> 2 > cell):
                self._seams[target] = free.pop() if free else packing.field(len(problem.partner) - 1)

    def run(self, memory: int) -> Generator[float, None, int | None]:
        """Work that returns the count, or None if it would need more than `memory` bytes."""
        most_states = memory // (_BYTES_A_WORD * self._packing.words + _BYTES_A_COUNT)
        states, counts = np.zeros((1, self._packing.words), np.int64), np.ones(1, np.int64)
        for cell in range(len(self.surface.copies)):
            if counts.dtype != object and float(counts.sum(dtype=float)) * self.problem.blank > 2**62:
                counts = counts.astype(object)
            grown, total = [], 0
            for part in self._successors(cell, states, counts):
                grown.append(part)
                if (total := total + len(part[1])) > most_states:
                    return None
                if len(part[1]) > 50_000:
                    yield 0.0
            if not total:
                return 0
            states, counts = _merged(np.concatenate([s for s, _ in grown]), np.concatenate([c for _, c in grown]))
            yield 2e-4 + total * _SECONDS_A_STATE
        for lot, field in self._stock.items():
            enough = field.read(states) >= self.problem.lots[lot].least
            states, counts = states[enough], counts[enough]
        return int(counts.sum())

    def _successors(self, cell: int, states: States, counts: Counts) -> Generator[tuple[States, Counts], None, None]:
        problem, meets, copies = self.problem, self.surface.meets[cell].tolist(), self.surface.copies[cell]
        decided = {side: self._seams[4 * cell + side] for side in range(4) if 4 * cell + side in self._seams}
        needing = defaultdict(list)
        for piece in np.flatnonzero(self.surface.allowed[cell]).tolist():
            labels = problem.labels[piece].tolist()
            if all(problem.partner[labels[side]] == labels[to & 3] for side, to in enumerate(meets) if to >> 2 == cell):
                needing[tuple(labels[side] for side in decided)].append(piece)
        shown = [field.read(states) for field in decided.values()]
        for needs, pieces in needing.items():
            fitting = np.flatnonzero(np.logical_and.reduce([np.ones(len(states), bool), *map(np.equal, shown, needs)]))
            before, before_counts = states[fitting], counts[fitting]
            for piece in pieces if len(fitting) else ():
                changes = [(field, -label) for field, label in zip(decided.values(), needs)]
                wants = problem.partner[problem.labels[piece]].tolist()
                changes += [(self._seams[to], wants[side]) for side, to in enumerate(meets) if to >> 2 > cell]
                in_stock: NDArray[np.bool_] | slice = slice(None)
                if (lot := int(problem.lot_of[piece])) in self._stock:
                    in_stock = self._stock[lot].read(before) + copies <= problem.lots[lot].most
                    changes.append((self._stock[lot], copies))
                change = [0] * self._packing.words
                for field, amount in changes:
                    change[field.word] += amount << field.shift
                if lot not in self._stock or copies <= problem.lots[lot].most:
                    yield before[in_stock] + np.array(change), before_counts[in_stock]


def _merged(states: States, counts: Counts) -> tuple[States, Counts]:
    order = np.lexsort(states.T)
    states = states[order]
    firsts = np.flatnonzero(np.append(True, (states[1:] != states[:-1]).any(axis=1)))
    return states[firsts], np.add.reduceat(counts[order], firsts)
