"""Checking a board against its question: arrays for seams and counts, networkx for regions."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import cc3d
import numpy as np
from numpy.typing import NDArray

from ...tiles.board import EMPTY, Board, Cell
from ...tiles.tile import SIDES, STEPS
from ..question import EdgePin, Question, TilePin

if TYPE_CHECKING:
    from ...tiles.regions import Region

_NO_LABEL = -1


class Tiling:
    """A board beside its question. `faults` gives what is wrong with it, and `value` its objective."""

    def __init__(self, question: Question, board: Board, sequence: Sequence[Cell] | None = None) -> None:
        self.question, self.board, self.sequence = question, board, sequence
        self.tileset = question.tileset
        self.filled = board.grid != EMPTY
        self.frame = question.frame.mask if question.frame else np.ones_like(self.filled)
        self.number = {label: number for number, label in enumerate(self.tileset.labels)}

    def faults(self, partial: bool = False) -> Iterator[str]:
        """A partial board is held only to the rules that filling it further could not mend."""
        for check in _ALWAYS if partial else _ALWAYS + _WHEN_FINISHED:
            yield from check(self)

    def value(self) -> int | None:
        if not (objective := self.question.objective):
            return None
        if objective.kind == "tiles":
            return int(self.filled.sum())
        if objective.kind == "open-sides":
            return sum(int(self.off_border(side).sum()) for side in range(4))
        regions = self.regions_of(objective.terrain)
        if objective.kind == "largest":
            return max((region.size for region in regions), default=0)
        return sum(region.closed for region in regions)

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """`labels[side, y, x]` is the number of the label lying there."""
        unturned = np.array([[self.number[label] for label in tile.edges] for tile in self.tileset.tiles], np.int32)
        tiles, turns = np.divmod(self.board.grid, 4)
        return np.stack([np.where(self.filled, unturned[tiles, (side - turns) % 4], _NO_LABEL) for side in range(4)])

    @cached_property
    def regions(self) -> "list[Region]":
        return Board(self.tileset, self.board.grid, self.question.wrap).regions()

    def regions_of(self, terrain: str) -> "list[Region]":
        return [region for region in self.regions if region.terrain == terrain]

    def beyond(self, values: NDArray[np.int32], dx: int, dy: int, nothing: int) -> NDArray[np.int32]:
        """For each cell, the value of the cell one step away."""
        moved = np.roll(values, (-dy, -dx), (0, 1))
        if dx and not self.question.wrap:
            moved[:, -(dx > 0)] = nothing
        if dy and not self.question.wrap:
            moved[-(dy > 0)] = nothing
        return moved

    def off_border(self, side: int) -> NDArray[np.bool_]:
        """The cells whose side faces out of the frame with some label other than the border."""
        faces_out = self.beyond(self.frame.astype(np.int32), *STEPS[side], nothing=0) == 0
        wrong = self.labels[side] != self.number.get(self.question.border or "", _NO_LABEL)
        return np.asarray(self.filled & faces_out & wrong, bool)


def _cells(where: NDArray[np.bool_]) -> Iterator[str]:
    return (f"{x},{y}" for y, x in np.argwhere(where)[:10].tolist())


def _inside_the_frame(tiling: Tiling) -> Iterator[str]:
    if tiling.filled.shape != tiling.frame.shape:
        yield "the board is not the size of the frame"
    yield from (f"cell {cell} is outside the frame" for cell in _cells(tiling.filled & ~tiling.frame))
    if not tiling.tileset.turning:
        yield from (
            f"cell {cell} is turned, which the set forbids"
            for cell in _cells(tiling.filled & (tiling.board.grid % 4 > 0))
        )


def _seams_match(tiling: Tiling) -> Iterator[str]:
    no_partner = _NO_LABEL - 1
    partner = np.array([tiling.number.get(tiling.tileset.partner(label), no_partner) for label in tiling.number])
    for side in (1, 2):
        here, facing = (tiling.labels[side], tiling.beyond(tiling.labels[(side + 2) % 4], *STEPS[side], _NO_LABEL))
        clash = tiling.filled & (facing != _NO_LABEL) & (partner[here] != facing)
        yield from (f"the {SIDES[side]} side of cell {cell} does not match" for cell in _cells(clash))


def _border_holds(tiling: Tiling) -> Iterator[str]:
    question = tiling.question
    if question.border is not None and not (question.objective and question.objective.kind == "open-sides"):
        for side, name in enumerate(SIDES):
            yield from (f"the {name} side of cell {cell} breaks the border" for cell in _cells(tiling.off_border(side)))


def _counts_suffice(tiling: Tiling) -> Iterator[str]:
    for tile, used in zip(tiling.tileset.tiles, tiling.board.used()):
        if tile.count is not None and used > tile.count:
            yield f"tile {tile.name} is used {used} times, but the set has {tile.count}"


def _minimums_are_met(tiling: Tiling) -> Iterator[str]:
    question = tiling.question
    for tile, used in zip(tiling.tileset.tiles, tiling.board.used()):
        least = (tile.count or 0) if question.use_all else question.minimums.get(tile.name, 0)
        if used < least:
            yield f"tile {tile.name} is used {used} times, but {least} are required"


def _cells_are_filled(tiling: Tiling) -> Iterator[str]:
    if tiling.question.fill_all:
        yield from (f"cell {cell} is empty" for cell in _cells(tiling.frame & ~tiling.filled))
    elif (figures := _count_figures(tiling.filled, tiling.question.wrap)) != 1:
        yield f"the tiles form {figures} figures, not one"


def _count_figures(filled: NDArray[np.bool_], wrap: bool) -> int:
    pieces = cc3d.connected_components(filled.astype(np.uint8), connectivity=4)
    if not wrap:
        return int(pieces.max())
    import networkx as nx

    graph = nx.Graph([*zip(pieces[0], pieces[-1]), *zip(pieces[:, 0], pieces[:, -1])])
    graph.add_nodes_from(range(int(pieces.max()) + 1))
    graph.remove_node(0)
    return nx.number_connected_components(graph)


def _pins_hold(tiling: Tiling) -> Iterator[str]:
    board = tiling.board
    for pin in tiling.question.pins:
        form = int(board.grid[pin.y, pin.x]) if pin.x < board.width and pin.y < board.height else EMPTY
        tile = tiling.tileset.tiles[form // 4]
        if form == EMPTY:
            holds = False
        elif isinstance(pin, EdgePin):
            holds = tile.edges[(pin.side - form) % 4] == pin.label
        else:
            holds = tile.name == pin.tile and (pin.turns is None or tile.form(pin.turns) == tile.form(form % 4))
        if not holds:
            yield f"the pin {pin} does not hold"


def _tiles_are_apart(tiling: Tiling) -> Iterator[str]:
    cell_numbers = np.arange(tiling.filled.size, dtype=np.int32).reshape(tiling.filled.shape)
    for apart in tiling.question.apart:
        tiles = tiling.tileset.tiles
        groups = [
            at if apart.building is None else 0 if apart.building in t.buildings else -1 for at, t in enumerate(tiles)
        ]
        group = np.array([*groups, -1], np.int32)[tiling.board.grid // 4]
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))[: 4 if apart.diagonal else 2]:
            another = tiling.beyond(cell_numbers, dx, dy, -1) != cell_numbers  # A thin torus meets itself.
            touching = (group >= 0) & another & (tiling.beyond(group, dx, dy, -1) == group)
            yield from (f"cell {cell} breaks the rule apart = {apart}" for cell in _cells(touching))


def _regions_hold(tiling: Tiling) -> Iterator[str]:
    for terrain in tiling.question.closed:
        for x, y, side in (region.open_contacts[0] for region in tiling.regions_of(terrain) if not region.closed):
            yield f"a {terrain} region is open at the {SIDES[side]} side of cell {x},{y}"
    for terrain in tiling.question.connected:
        if (regions := len(tiling.regions_of(terrain))) != 1:
            yield f"{terrain} forms {regions} regions, not one"


def _order_is_kept(tiling: Tiling) -> Iterator[str]:
    if (order := tiling.question.order) is None:
        return
    board = tiling.board
    tile_at = {(x, y): tile for x, y, tile, _ in board}
    laid = {(pin.x, pin.y) for pin in tiling.question.pins if isinstance(pin, TilePin)}
    sequence = [cell for cell in tiling.sequence or () if cell not in laid]
    if sorted(sequence) != sorted(tile_at.keys() - laid):
        yield "the order of laying does not list every tile once"
    elif tuple(tile_at[cell] for cell in sequence) != order[: len(sequence)]:
        yield "the tiles are not laid in the order of the draw"
    for x, y in sequence:
        around = {(x + dx, y + dy) for dx, dy in STEPS}
        if laid.isdisjoint(
            {(x % board.width, y % board.height) for x, y in around} if tiling.question.wrap else around
        ):
            yield f"cell {x},{y} is not laid beside an earlier tile"
        laid.add((x, y))


_Check = Callable[[Tiling], Iterator[str]]
_ALWAYS: list[_Check] = [_inside_the_frame, _seams_match, _border_holds, _counts_suffice]
_WHEN_FINISHED: list[_Check] = [
    _cells_are_filled,
    _minimums_are_met,
    _pins_hold,
    _tiles_are_apart,
    _regions_hold,
    _order_is_kept,
]
