"""The local search engine. It finds tilings and improves them, and never proves anything."""

import numpy as np

from ...puzzles.question import Objective
from ..findings import Findings
from ..problem import UNORDERED, Layout, Problem, holds_a_pinned_tile
from ..race import Work
from .annealing import FLAWS, MOVES, TALLIES, State, anneal
from .flaws import LocalRules, local_rules
from .jit import new_dice
from .schedules import schedule
from .survey import global_rules

_SLICE = 0.02
_SECONDS_A_MOVE = 1.2e-7
_SECONDS_A_SURVEYED_CELL = 3e-9
_SECONDS_TO_VERIFY = 0.002


def local_search(problem: Problem, findings: Findings, seed: int, lane: int = 0) -> Work:
    random = np.random.default_rng([seed, lane])
    rules, whole = local_rules(problem), global_rules(problem)
    if (layout := _deal(problem, rules, random)) is None:
        return
    state = _state_of(problem, rules, layout, random)
    # The kernel counts empty cells as a loss, where the objective counts tiles.
    offset = problem.cells if problem.question.objective == Objective("tiles") else 0
    seconds_a_move = _SECONDS_A_MOVE + whole.active * problem.cells * _SECONDS_A_SURVEYED_CELL
    fewest_flaws = np.inf
    for heat, moves in schedule(problem, whole.active, max(10, int(_SLICE / seconds_a_move))):
        until = state.tally[MOVES] + moves
        while anneal(rules, whole, state, heat, until - state.tally[MOVES], _floor(findings) - offset):
            findings.offer(problem, state.layout[:-1], "local")
            yield _SECONDS_TO_VERIFY
        if state.tally[FLAWS] < fewest_flaws and not findings.best:
            # On a large board each look costs as much as many moves, so look only after real progress.
            fewest_flaws = state.tally[FLAWS] * (1 if problem.cells < moves else 0.5)
            findings.offer_partial(problem, _without_flaws(problem, state.layout[:-1]))
        findings.stats["moves"] += moves
        yield moves * seconds_a_move


def _floor(findings: Findings) -> int:
    return findings.best.score + 1 if findings.best else -(2**40)


def tile_weights(problem: Problem) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
    """By lot."""
    question = problem.question
    return np.array([question.weights.get(question.tileset.tiles[lot.tile].name, 1.0) for lot in problem.lots])


def _deal(problem: Problem, rules: LocalRules, random: np.random.Generator) -> Layout | None:
    """A random layout that keeps the counts and the pinned tiles, or None if there can be none."""
    layout = np.full(problem.cells, -1, np.int32)
    used = np.zeros(len(rules.most), np.int64)
    for number, place in enumerate(problem.places):
        if holds_a_pinned_tile(place):
            if not problem.allowed[number].any():
                return None
            layout[problem.place_of == number] = piece = np.argmax(problem.allowed[number])
            used[rules.lot_of[piece]] += place.cells
    dealt = np.maximum(rules.least - used, 0)
    room, missing = rules.most - used - dealt, np.count_nonzero(layout < 0) - dealt.sum()
    if room.min() < 0 or not 0 <= missing <= room.sum():
        return None
    weights = np.append(tile_weights(problem) + 1e-9, 0)
    if problem.question.order is not None:  # The first draws come first.
        weights[:-1] = [0 if lot.draw == UNORDERED else lot.draw < missing for lot in problem.lots]
    while missing and (odds := weights * np.minimum(room, problem.cells)).any():
        more = np.minimum(random.multinomial(missing, odds / odds.sum()), room)
        dealt, room, missing = dealt + more, room - more, missing - more.sum()
    dealt[-1] += missing
    lots = np.repeat(np.arange(len(dealt)), dealt)
    turns = random.integers(4, size=len(lots)) % np.diff(rules.first_piece)[lots]
    # Blanks come last, and go to the cells furthest from the middle, so that the tiles start as one figure.
    tiles = len(lots) - missing
    pieces = rules.first_piece[lots] + turns
    random.shuffle(pieces[:tiles])
    free = np.flatnonzero(layout < 0)
    if missing:
        cells = np.argwhere(problem.frame.mask)
        middle = cells[layout >= 0].mean(axis=0) if len(free) < problem.cells else cells.mean(axis=0)
        free = free[np.argsort(np.abs(cells[free] - middle).max(axis=1), kind="stable")]
    layout[free] = pieces
    return layout


def _state_of(problem: Problem, rules: LocalRules, layout: Layout, random: np.random.Generator) -> State:
    return State(
        layout=np.append(layout, rules.blank + 1).astype(np.int32),
        used=np.bincount(rules.lot_of[layout], minlength=len(rules.most)).astype(np.int32),
        pinned=np.array([holds_a_pinned_tile(place) for place in problem.places])[problem.place_of],
        suspects=np.zeros(problem.cells, np.int32),
        is_suspect=np.zeros(problem.cells, bool),
        tally=np.zeros(TALLIES, np.int64),
        dice=new_dice(random),
    )


def _without_flaws(problem: Problem, layout: Layout) -> Layout:
    """The layout less one tile of each seam that does not match, and less the tiles that are out of place."""
    pieces = np.minimum(layout, problem.blank - 1)
    good = (layout < problem.blank) & problem.allowed[problem.place_of, pieces]
    for side in (1, 2):
        beyond = problem.frame.neighbours[:, side]
        unlike = problem.partner[problem.labels[pieces, side]] != problem.labels[pieces[beyond], side ^ 2]
        good &= ~((beyond >= 0) & good[beyond] & unlike)
    return np.where(good, layout, problem.blank)
