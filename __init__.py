"""Tilewright: place, solve and count Carcassonne and other edge-matching tiles.

Each name is imported when it is first used, so that a program pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilewright.comparison.batches import Batch, compare_games, play_games
    from tilewright.comparison.comparing import Comparison, compare
    from tilewright.placement.game import Game, play
    from tilewright.placement.inspection import Inspection, inspect
    from tilewright.placement.placing import Placed, place
    from tilewright.placement.strategies import Move, Situation
    from tilewright.puzzles.answer import Answer
    from tilewright.puzzles.answer_file import load_answer
    from tilewright.puzzles.asking import ask
    from tilewright.puzzles.boards import load_board
    from tilewright.puzzles.catalogue import builtin_sets, examples, load_set
    from tilewright.puzzles.checking.verify import Verification, verify
    from tilewright.puzzles.question import Question
    from tilewright.solver.census import count
    from tilewright.solver.clock import Progress
    from tilewright.solver.custom import TilingModel
    from tilewright.solver.enumeration import Tilings, solve_all
    from tilewright.solver.solving import solve
    from tilewright.tiles.board import Board, Placement
    from tilewright.tiles.checkup import Checkup, check_up
    from tilewright.tiles.errors import (
        InputError,
        LimitError,
        NoPlacementError,
        OutputError,
        TilewrightError,
        VerificationError,
    )
    from tilewright.tiles.export import export_set
    from tilewright.tiles.tileset import TileSet

_HOMES = {
    "comparison.batches": "Batch compare_games play_games",
    "comparison.comparing": "Comparison compare",
    "placement.game": "Game play",
    "placement.inspection": "Inspection inspect",
    "placement.placing": "Placed place",
    "placement.strategies": "Move Situation",
    "puzzles.answer": "Answer",
    "puzzles.answer_file": "load_answer",
    "puzzles.asking": "ask",
    "puzzles.boards": "load_board",
    "puzzles.catalogue": "builtin_sets examples load_set",
    "puzzles.checking.verify": "Verification verify",
    "puzzles.question": "Question",
    "solver.census": "count",
    "solver.clock": "Progress",
    "solver.custom": "TilingModel",
    "solver.enumeration": "Tilings solve_all",
    "solver.solving": "solve",
    "tiles.board": "Board Placement",
    "tiles.checkup": "Checkup check_up",
    "tiles.errors": "InputError LimitError NoPlacementError OutputError TilewrightError VerificationError",
    "tiles.export": "export_set",
    "tiles.tileset": "TileSet",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

__all__ = [
    "Answer",
    "Batch",
    "Board",
    "Checkup",
    "Comparison",
    "Game",
    "InputError",
    "Inspection",
    "LimitError",
    "Move",
    "NoPlacementError",
    "OutputError",
    "Placed",
    "Placement",
    "Progress",
    "Question",
    "Situation",
    "TileSet",
    "TilewrightError",
    "TilingModel",
    "Tilings",
    "Verification",
    "VerificationError",
    "ask",
    "builtin_sets",
    "check_up",
    "compare",
    "compare_games",
    "count",
    "examples",
    "export_set",
    "inspect",
    "load_answer",
    "load_board",
    "load_set",
    "place",
    "play",
    "play_games",
    "solve",
    "solve_all",
    "verify",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("tilewright")
        if name not in _HOME_OF:
            raise AttributeError(f"module 'tilewright' has no attribute {name!r}")
        return getattr(import_module(f"tilewright.{_HOME_OF[name]}"), name)
