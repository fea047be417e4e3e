"""The boards that a question names: the one that it starts from, and those beside it."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from math import isqrt
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from ...runtime.errors import InputError, find_name, located
from ...runtime.schema import parse_size
from ...tiles.board import Board
from ...tiles.grid import EMPTY
from ...tiles.mismatches import tolerated
from ...tiles.placement import Placement
from ...tiles.reading import Reading
from ...tiles.tile import SIDES, opposite
from ...tiles.tileset import TileSet
from ..answer import Answer
from ..frame import Frame
from ..objectives.mismatches import FewestMismatches
from ..question import Question
from ..rules.border import Border
from ..rules.pins import pins_of, with_pins
from ..sets.catalogue import read_again
from ..values import Words, parse_cell
from .boards import BoardSource, is_picture, load_board, question_behind
from .building import build_question, named_set, own_border
from .hints import with_hint
from .keys import Keys


def question_with_boards(keys: Keys, folder_of: Callable[[str], Path]) -> Question:
    with located("hint"):
        hint = None if keys.hint is None else _board_source(keys.hint, folder_of("hint"))
    with tolerated((keys.minimize or "").strip().lower() == FewestMismatches.name):
        question = _question(keys, folder_of, hint)
    with located("hint"), tolerated():
        return question if hint is None else with_hint(question, load_board(hint, question.tileset))


def _question(keys: Keys, folder_of: Callable[[str], Path], hint: BoardSource | None) -> Question:
    with located("start"):
        start = None if keys.start is None else _board_source(keys.start, folder_of("start"))
    with located("beside"):
        beside = _neighbours(keys.rule_values().get("beside"), folder_of("beside"))
    boards = [each for each in (start, *beside.values(), hint) if not isinstance(each, list | None)]
    if keys.tiles is None and boards and not is_picture(boards[0]):  # A board or a saved answer knows its own set.
        with tolerated():
            tileset = read_again(load_board(boards[0]).tileset, Reading(**keys.given()))
    else:
        tileset = named_set(keys, folder_of("tiles"))
    with located("beside"):
        rows = {
            SIDES[side]: each if isinstance(each, list) else _touching(side, load_board(each, tileset))
            for side, each in beside.items()
        }
    if spared := {each.resolve() for each in beside.values() if isinstance(each, Path)}:
        tileset = replace(tileset, files=tileset.files | spared)
    keys = msgspec.structs.replace(keys, beside=rows or None)
    if start is None:
        return build_question(keys, tileset)
    with located("start"):
        board = _start_board(keys, start, tileset)
    if keys.erase and keys.size is None and keys.shape is None:
        keys = _in_its_own_frame(keys, board, question_behind(start))
    question = build_question(keys, tileset)
    with located("start"):
        return _with_start(question, keys, board)


def _board_source(value: object, folder: Path) -> BoardSource:
    if not isinstance(value, str | os.PathLike | Image.Image | Board | Answer):
        raise InputError("expected a board picture, a saved answer or a map")
    return folder / value if isinstance(value, str) else value


def _start_board(keys: Keys, source: BoardSource, tileset: TileSet) -> Board:
    if isinstance(keys.start, str) and keys.start in (*(tile.name for tile in tileset.tiles), *tileset.aliases):
        return Board.of(tileset, [Placement(0, 0, keys.start)])
    return load_board(source, tileset)


def _with_start(question: Question, keys: Keys, board: Board) -> Question:
    frame = question.frame
    # Without a frame, it is centred in a square that would hold the tiles.
    width, height = (frame.width, frame.height) if frame else (isqrt(question.cells) + 2,) * 2
    if (board.width, board.height) != (width, height) and not keys.erase:
        board = board.tight()
    if frame and (board.width > width or board.height > height):
        raise InputError(f"the board is {board.width}x{board.height}, larger than the {width}x{height} frame")
    centred = max(0, width - board.width) // 2, max(0, height - board.height) // 2
    if len(board) == 1 and keys.start == next(iter(board)).tile:
        centred = width // 2, height // 2
    left, top = centred if keys.start_at is None else parse_cell(keys.start_at)
    pins = pins_of(_erased(board, keys.erase), left, top)
    return with_pins(replace(question, tileset=replace(question.tileset, notes=board.tileset.notes)), pins)


def _in_its_own_frame(keys: Keys, board: Board, asked: Question | None) -> Keys:
    """The frame and border that the board was made for or, if it does not say, its grid and its set's border."""
    frame = (asked and asked.frame) or Frame.rectangle(board.width, board.height, board.wrap)
    keys = msgspec.structs.replace(keys, **{"size" if frame.is_rectangle else "shape": str(frame)})
    if "border" in keys.rule_values():
        return keys
    label = asked.border if asked and asked.frame else own_border(board.tileset, frame)
    if frame.wrap or label is None or not _shows_only(label, board, frame):
        return msgspec.structs.replace(keys, border="wrap" if frame.wrap else "open")
    return msgspec.structs.replace(keys, border=Border.value_of([Border(label)], Question(board.tileset, frame)))


def _shows_only(label: str, board: Board, frame: Frame) -> bool:
    numbers = board.grid[frame.mask]
    outermost = [set(numbers[frame.facing_out(side)].tolist()) - {EMPTY} for side in range(4)]
    return all(outermost[side] <= board.tileset.showing(side, label) for side in range(4))


def _erased(board: Board, blocks: Words) -> Board:
    grid = board.grid.copy()
    for block in filter(str.strip, blocks.split(";")) if isinstance(blocks, str) else blocks:
        if not (match := re.fullmatch(r"([^,]*,[^,]*)(?:,(.*))?", block)):
            raise InputError(f"erase: {block!r} is not a cell and a size, such as 4,4,8x6")
        (x, y), (width, height) = parse_cell(match[1]), parse_size(match[2] or "1x1")
        if x + width > board.width or y + height > board.height:
            raise InputError(
                f"erase: {block} reaches beyond the {board.width}x{board.height} board; x and y count from 0"
            )
        grid[y : y + height, x : x + width] = EMPTY
    return replace(board, grid=grid)


def _neighbours(value: object, folder: Path) -> dict[int, BoardSource | list[str]]:
    """By side: a board, or the tiles along it as a saved question lists them."""
    if not isinstance(value, dict):
        items = [value] if isinstance(value, str) else value if isinstance(value, list) else []
        if unsided := [item for item in items if "=" not in item]:
            raise InputError(f"{unsided[0]!r} is not of the form west=BOARD")
    pairs = list(value.items()) if isinstance(value, dict) else [item.split("=", 1) for item in items if item]
    sides = {SIDES.index(find_name("side", side, SIDES)): source for side, source in pairs}
    if len(sides) < len(pairs):
        raise InputError("a side is given two boards")
    return {side: each if isinstance(each, list) else _board_source(each, folder) for side, each in sides.items()}


def _touching(side: int, board: Board) -> list[str]:
    """The tiles of a board that touch a frame, when it lies to that side of the frame."""
    numbers = np.take(board.grid, -(opposite(side) in (1, 2)), axis=side % 2).tolist()
    if set(numbers) == {EMPTY}:  # As when each line of a typed board ends in a comma.
        raise InputError(
            f"the board has only empty cells along its {SIDES[opposite(side)]} side, which meets the frame"
        )
    return ["" if number == EMPTY else str(board.tileset.oriented[number]) for number in numbers]
