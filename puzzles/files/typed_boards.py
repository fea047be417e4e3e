"""A board from a CSV file. It does not name its set, so without one it is read in the built-in set of its names."""

from dataclasses import replace
from pathlib import Path

from ...runtime.errors import InputError, located, noting
from ...runtime.files import read_text
from ...runtime.limits import GRID_BYTES
from ...tiles.board import Board
from ...tiles.readers.board_grid import cells_naming, read_grid
from ...tiles.readers.board_picture import check_seams
from ...tiles.readers.grid_cells import CellReader
from ...tiles.tileset import TileSet
from ..sets.catalogue import builtin_sets, load_set

_EXPANSIONS = ("inns", "river", "traders")


def typed_board(path: Path, tileset: TileSet | None) -> Board:
    with located(path):
        text = read_text(path, GRID_BYTES)
        return check_seams(read_grid(text, tileset)) if tileset else _in_a_builtin_set(text)


def _in_a_builtin_set(text: str) -> Board:
    tileset = _likeliest_set(text)
    note = f"the file names no tile set, so it is read as {tileset.name}; --tiles SET gives another"
    with noting([note]):
        return check_seams(read_grid(text, replace(tileset, notes=(note,))))


def _likeliest_set(text: str) -> TileSet:
    """The one that has most of the names: the base game with the expansions that occur, or another."""
    found = {name: cells_naming(text, load_set(name)) for name in builtin_sets()}
    game = ["base", *(name for name in _EXPANSIONS if found[name])]
    choices = {"+".join(game): [cell for name in game for cell in found[name]]} | found
    name = max(choices, key=lambda each: len(choices[each]))
    if not choices[name]:
        raise InputError("no cell names a tile of a built-in set; for your own tiles, give --tiles SET")
    flipped = any(map(CellReader(load_set(name)).is_flipped, choices[name]))
    return load_set(name, flip=flipped or None)
