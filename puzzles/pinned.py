"""What a question has laid before any search."""

from ..runtime.arguments import type_checked
from ..runtime.limits import CELLS
from ..tiles.board import Board
from ..tiles.grid import Cell
from ..tiles.placement import Placement
from .figures import pinned_box
from .question import Question
from .rules.pins import TilePin


@type_checked
def pinned_board(question: Question) -> Board:
    """The tiles that are pinned in one turn, those of a start board among them. Their sides need not fit.

    Without a frame, it is the smallest rectangle that holds every pinned cell.

    >>> import tilewright
    >>> pinned_board(tilewright.ask(size="3x3", pins=["0,0=V:3", "1,1=D"]))
    <Board 3x3: 1 tiles of base>
    """
    area, (left, top) = question.frame or pinned_box(question), pinned_origin(question)
    CELLS.check(area.width * area.height)
    laid = [each._replace(x=each.x - left, y=each.y - top) for each in pinned_tiles(question)]
    return Board(question.tileset, Board.of(question.tileset, laid, (area.width, area.height)).grid, question.wrap)


def pinned_origin(question: Question) -> Cell:
    """The top left cell of the `pinned_board`."""
    return (0, 0) if question.frame else pinned_box(question)[:2]


def pinned_tiles(question: Question) -> list[Placement]:
    return [
        Placement(pin.x, pin.y, pin.tile, *pin.orientation) for pin in question.rules_of(TilePin) if pin.orientation
    ]
