"""The boards that the page has been sent, so that it can point at one, keep it or save it."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from ... import Answer, InputError, OpenGame, Survey
from ...comparison.board_data import cells_data
from ..outputs import BOARDS

_CELLS_OF_EACH_KIND, _LEAST_WEIGHT = 1_100_000, 5_000
"""From four of the largest boards to some two hundred small ones."""


class Shown(NamedTuple):
    survey: Survey
    save: Callable[[Path], None]
    suffixes: Sequence[str]


class ShownBoards:
    """The latest of each kind, so that a stream of better boards does not push out the game beside it."""

    def __init__(self) -> None:
        self._recent: dict[str, dict[str, Shown]] = {}
        self._numbers, self._lock = count(1), Lock()

    def __getitem__(self, wanted: str) -> Shown:
        if shown := self._recent.get(wanted.partition(":")[0], {}).get(wanted):
            return shown
        raise InputError("this board is no longer known; reload the page")

    def board(self, kind: str, survey: Survey) -> dict[str, Any]:
        return self._add(kind, Shown(survey, survey.board.save, BOARDS))

    def answer(self, answer: Answer, pinned: Survey) -> dict[str, Any]:
        """Without a board of its own it shows the pinned tiles, and can be saved only as an answer."""
        survey = Survey(answer.board, answer.question, answer.origin) if answer.board else pinned
        return self._add("answer", Shown(survey, answer.save, (".json", *BOARDS) if answer.board else (".json",)))

    def game(self, game: OpenGame) -> dict[str, Any]:
        survey = Survey(game.board, game.question, game.origin)
        return self._add("game", Shown(survey, game.save, (".json", *BOARDS, ".gif")))

    def _add(self, kind: str, shown: Shown) -> dict[str, Any]:
        """The type `Board` of `page/api.js`."""
        with self._lock:
            recent = self._recent.setdefault(kind, {})
            recent[name := f"{kind}:{next(self._numbers)}"] = shown
            while len(recent) > 1 and sum(map(_weight, recent.values())) > _CELLS_OF_EACH_KIND:
                del recent[next(iter(recent))]
        survey = shown.survey
        return {"id": name, "suffixes": shown.suffixes} | cells_data(survey.board, survey.question, survey.origin)


def _weight(shown: Shown) -> int:
    return max(shown.survey.board.grid.size, _LEAST_WEIGHT)
