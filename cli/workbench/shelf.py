"""The sets, boards and answers that the user has brought. The page knows them by name, and never by a path."""

import os
import re
from collections.abc import Callable, Container
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec

from ... import (
    Answer,
    Board,
    Question,
    TileSet,
    TilewrightError,
    ask,
    builtin_sets,
    confined_to,
    load_set,
    pinned_board,
    question_keys,
)
from ...runtime.errors import located
from ...runtime.limits import WORKBENCH_CELLS
from .reading import READING
from .requests import Keys

Confinement: TypeAlias = Callable[[], AbstractContextManager[object]]


class Source(NamedTuple):
    """Where a set is read from, whenever its reading options change."""

    expression: str
    confinement: Confinement
    read_already: TileSet | None = None
    """That of a saved answer cannot be read again."""


class Saved(NamedTuple):
    answer: Answer
    unchecked: list[str]
    """What it claims, and only a new search could check."""


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """Each upload has a numbered folder in it."""
        self.uploaded_bytes = 0
        self.sets: dict[str, Source] = {}
        self.boards: dict[str, Board] = {}
        self.answers: dict[str, Saved] = {}
        self._read = lru_cache(maxsize=8)(self._read_set)

    def tileset(self, keys: Keys) -> TileSet:
        reading = {key: keys[key] for key in READING if keys.get(key) is not None}
        with located("tiles"):
            return self._read(str(keys.get("tiles", "base")), msgspec.json.encode(reading))

    def question(self, keys: Keys) -> Question:
        others = {key: self._with_boards(value) for key, value in keys.items() if key not in READING}
        tileset = self.tileset(keys)
        with confined_to():
            question = ask(None, **others | {"tiles": tileset})
        check_size(question)
        return question

    def keys_of(self, question: Question, confinement: Confinement) -> Keys:
        """Its set is put on the shelf, unless it is built in or is there already."""
        check_size(question)
        keys, tileset = question_keys(question), question.tileset
        if "set" in Answer(question, "unknown", "").to_json()["question"]:
            keys["tiles"] = self.without_paths(tileset.name)
            if not self._holds(keys, tileset):
                keys["tiles"] = self.add_set(Source(tileset.name, confinement, tileset))
        return keys | ({} if question.hint is None else {"hint": self.add_board(question.hint)})

    def add_set(self, source: Source) -> str:
        name = self.without_paths(source.expression)
        name = _free_name(f"./{name}" if name.lower() in builtin_sets() else name, self.sets)
        self.sets[name] = source
        return name

    def add_board(self, board: Board) -> str:
        self.boards[name := _free_name("kept board", self.boards)] = board
        return name

    def add_answer(self, name: str, saved: Saved) -> str:
        self.answers[name := _free_name(name, self.answers)] = saved
        return name

    def without_paths(self, text: str) -> str:
        """Uploads are called as they were when they were dropped."""
        return re.sub(re.escape(f"{self.folder}{os.sep}") + r"\w+[/\\]", "", text)

    def _read_set(self, name: str, encoded_reading: bytes) -> TileSet:
        reading = msgspec.json.decode(encoded_reading)
        if not (source := self.sets.get(name)):
            with confined_to():
                return load_set(name, **reading)
        if not (tileset := source.read_already) or tileset.reading.given() != reading:
            with source.confinement():
                tileset = load_set(source.expression, **reading)
        # A map that is saved must bring its own sheet, and not point to the files that the tiles came from.
        return replace(tileset, name=name, tiles=tuple(replace(tile, origin=None) for tile in tileset.tiles))

    def _holds(self, keys: Keys, tileset: TileSet) -> bool:
        """Whether the keys name the same set on the shelf. That one has pictures, which an answer's has not."""
        with suppress(TilewrightError):
            return not tileset.files and _outline(self.tileset(keys)) == _outline(tileset)
        return False

    def _with_boards(self, value: object) -> object:
        """A board stands alone or, as in `west=BOARD`, beside a name."""
        if isinstance(value, list) and value:
            named = [str(item).partition("=") for item in value]
            if all(board in self.boards for _, _, board in named):
                return {name: self.boards[board] for name, _, board in named}
        return self.boards.get(value, value) if isinstance(value, str) else value


def check_size(question: Question) -> None:
    with located("size"):
        cells = question.frame.mask.size if question.frame else max(question.cells, pinned_board(question).grid.size)
        WORKBENCH_CELLS.check(cells, "the command line takes more")


def _outline(tileset: TileSet) -> object:
    sides = [(str(each), each.edges, each.tile.count) for each in tileset.oriented]
    return sides, tileset.fitting, tileset.banned


def _free_name(name: str, taken: Container[str]) -> str:
    return next(each for n in count(1) if (each := name if n == 1 else f"{name} ({n})") not in taken)
