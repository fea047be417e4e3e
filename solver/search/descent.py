"""The compiled loop of the backtracking search. It can be stopped after any number of nodes and resumed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..problem import Ints
from .jit import inlined, kernel

DEPTH, SPARE, NODES, TILINGS, BRANCHES, DEEPEST, UNCHANGED, TALLIES = range(8)
PAUSED, FOUND, EXHAUSTED = range(3)

# The columns of `Plan.steps`. A side's slot is 4 times the step of its cell, plus the side.
TABLE, FIRST_SLOT, SECOND_SLOT, STRIDE, CHECKS, SPENDS, PAIRS, STEP_COLUMNS = range(8)


class Plan(NamedTuple):
    """What does not change during a search. A *step* fills one cell."""

    steps: Ints
    """By step. Its candidates are listed under `TABLE + wanted[FIRST_SLOT] * STRIDE + wanted[SECOND_SLOT]`.
    The rest are bit sets of sides: `CHECKS` face an earlier cell that the table does not cover; `SPENDS` use
    up a side that nothing has asked for yet; `PAIRS` are those of them that will need a partner as well."""
    facing: Ints
    """By step and side: the slot of the side that it meets."""
    starts: Ints
    """Where each list starts in `candidates`."""
    candidates: Ints
    """Rows of a piece and its lot."""
    labels: Ints
    wants: Ints
    optional: Ints
    """By lot: how many copies may stay unused."""
    counts_sides: bool
    """Whether to give up a branch as soon as it asks for more sides of a label than are left."""
    split: int
    """The step whose branches are dealt out to the walkers in turn."""
    walkers: int


class Walk(NamedTuple):
    """One walker's place in the search."""

    number: int
    cursor: Ints
    """By step: its next candidate, and the end of its list."""
    pieces: Ints
    lots: Ints
    wanted: Ints
    """By slot: the label that would fit it. One more at the end is always 0, for a step with no neighbour."""
    left: Ints
    """By lot."""
    slack: NDArray[np.int64]
    """By label: the sides left, less those already asked for."""
    deepest: Ints
    """The pieces of the fullest board so far."""
    tally: NDArray[np.int64]


@kernel
def descend(plan: Plan, walk: Walk, nodes: int, stop_at_tilings: bool) -> int:
    tally, cursor, last = walk.tally, walk.cursor, len(plan.steps) - 1
    depth, spare, unchanged, outcome, laid = tally[DEPTH], tally[SPARE], tally[UNCHANGED], PAUSED, 0
    arriving = cursor[depth, 1] < 0
    while laid < nodes:
        if arriving:
            step = plan.steps[depth]
            key = step[TABLE] + walk.wanted[step[FIRST_SLOT]] * step[STRIDE] + walk.wanted[step[SECOND_SLOT]]
            at, end = plan.starts[key], plan.starts[key + 1]
            cursor[depth, 1] = end
        else:
            spare += _take_back(plan, walk, depth)
            at, end = cursor[depth, 0], cursor[depth, 1]
        while at < end and not _fits(plan, walk, depth, at, spare):
            at += 1
        if at == end:
            arriving, depth = False, depth - 1
            if depth < 0:
                depth, outcome = 0, EXHAUSTED
                break
            continue
        cursor[depth, 0], unchanged, laid = at + 1, min(unchanged, depth), laid + 1
        spare -= _lay(plan, walk, depth, at)
        arriving = not plan.counts_sides or _spend_sides(plan, walk, depth, -1)
        if arriving and depth == plan.split:
            tally[BRANCHES] += 1
            arriving = tally[BRANCHES] % plan.walkers == walk.number
        if arriving and depth >= tally[DEEPEST]:
            for step_number in range(unchanged, depth + 1):
                walk.deepest[step_number] = walk.pieces[step_number]
            tally[DEEPEST] = unchanged = depth + 1
        if arriving and depth == last:
            tally[TILINGS] += 1
            arriving = False
            if stop_at_tilings:
                outcome = FOUND
                break
        depth += arriving
    if arriving:
        cursor[depth, 1] = -1
    tally[DEPTH], tally[SPARE], tally[UNCHANGED] = depth, spare, unchanged
    tally[NODES] += laid
    return outcome


@inlined
def _fits(plan: Plan, walk: Walk, depth: int, at: int, spare: int) -> bool:
    """`spare` is how many more cells may go to tiles that are not required."""
    piece, lot, checks = plan.candidates[at, 0], plan.candidates[at, 1], plan.steps[depth, CHECKS]
    if not walk.left[lot] or (not spare and walk.left[lot] <= plan.optional[lot]):
        return False
    fits = True
    if checks:
        for side in range(4):
            if checks >> side & 1:
                fits &= plan.labels[piece, side] == walk.wanted[plan.facing[depth, side]]
    return fits


@inlined
def _lay(plan: Plan, walk: Walk, depth: int, at: int) -> bool:
    """Returns whether the tile was not required."""
    piece, lot = plan.candidates[at, 0], plan.candidates[at, 1]
    walk.pieces[depth], walk.lots[depth] = piece, lot
    for side in range(4):
        walk.wanted[4 * depth + side] = plan.wants[piece, side]
    walk.left[lot] -= 1
    return bool(walk.left[lot] < plan.optional[lot])


@inlined
def _take_back(plan: Plan, walk: Walk, depth: int) -> bool:
    if plan.counts_sides:
        _spend_sides(plan, walk, depth, 1)
    lot = walk.lots[depth]
    walk.left[lot] += 1
    return bool(walk.left[lot] <= plan.optional[lot])


@inlined
def _spend_sides(plan: Plan, walk: Walk, depth: int, change: int) -> bool:
    """Returns whether enough sides are left."""
    piece, enough = walk.pieces[depth], True
    for side in range(4):
        if plan.steps[depth, SPENDS] >> side & 1:
            walk.slack[plan.labels[piece, side]] += change
            enough &= walk.slack[plan.labels[piece, side]] >= 0
        if plan.steps[depth, PAIRS] >> side & 1:
            walk.slack[plan.wants[piece, side]] += change
            enough &= walk.slack[plan.wants[piece, side]] >= 0
    return enough
