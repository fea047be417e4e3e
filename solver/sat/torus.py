"""On a torus, a tiling that is shifted is often another. Then only one of all its shifts need be sought."""

import numpy as np

from ...puzzles.checking.clausal.board import BoardFormula
from ...puzzles.checking.clausal.formula import FALSE
from ...puzzles.frame import OUTSIDE
from ...puzzles.primitives import Joined, Pairs
from ..model.problem import Problem


def break_shifts(board: BoardFormula, problem: Problem) -> None:
    """Of the oriented tiles on the board, the first cell holds the first. One that cannot stand there is then gone."""
    if not _survives_shifting(problem):
        return
    this_or_earlier = FALSE
    for number, in_first_cell in board.holds[0].items():
        this_or_earlier = board.any_of([this_or_earlier, in_first_cell])
        for holds in board.holds[1:]:
            board.add(-holds[number], this_or_earlier)


def _survives_shifting(problem: Problem) -> bool:
    """Whether the frame has no edge, and no primitive tells one cell from another."""
    neighbours, primitives = problem.frame.neighbours, problem.primitives
    if (neighbours == OUTSIDE).any() or len(problem.allowed) > 1 or primitives[Joined] or problem.order:
        return False
    return all(
        np.array_equal(np.append(shift, OUTSIDE)[pairs.others], pairs.others[shift])
        for pairs in primitives[Pairs]
        for shift in (neighbours[:, 1], neighbours[:, 2])
    )
