"""Which engines race on a question, and how they share the cores."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, inf, isqrt

import numpy as np

from ..puzzles.frame import Frame
from ..puzzles.question import Objective, Question
from ..tiles.errors import LimitError
from ..tiles.limits import CELLS, MODEL_BOOLEANS
from .engines import ENGINES, Attempt, check_takes
from .findings import Findings
from .race import Runner, Work

_FIRST_SLICE = 0.5
_SMALL_FIGURE = 12
"""Up to this many tiles, a figure of any shape is sought in a frame that holds them all, so failure is a proof."""


def line_up(question: Question, engine: str, findings: Findings, seed: int, jobs: int) -> list[Runner]:
    if engine != "auto":
        questions = [each for each in _framed(question, narrower=not question.frame) if ENGINES[engine].takes(each)]
        if not questions:
            check_takes(engine, ENGINES[engine].rules, question)
        alone = len(questions) == 1
        attempts = [Attempt(each, seed, inf if alone else _FIRST_SLICE) for each in questions]
        return [
            Runner(work) for each in attempts for work in ENGINES[engine].start(each, findings, jobs if alone else 1)
        ]
    runners = []
    for each in _framed(question, narrower=True):
        attempt = Attempt(each, seed, _FIRST_SLICE)
        if ENGINES["backtrack"].takes(each) and _settled_by_a_glimpse(attempt, findings):
            if findings.reached.is_set():
                return []
            continue
        shares = _shares(attempt) if findings.learns_from_failure(each) or not each.fill_all else {"local": 1.0}
        for name, share in shares.items():
            # CP-SAT keeps to one core here: its other workers would repeat what the compiled engines do better.
            parts = 1 if name == "cpsat" else ceil(share * jobs)
            works = ENGINES[name].start(attempt, findings, parts)
            runners += [Runner(_unless_too_large(work), share / parts) for work in works]
    return runners


def _settled_by_a_glimpse(attempt: Attempt, findings: Findings) -> bool:
    glimpse = attempt.glimpse
    if glimpse.tiling is not None:
        findings.offer(attempt.problem, glimpse.tiling, "backtrack")
    elif glimpse.exhaustive:
        findings.refute(attempt.problem, "backtrack")
    return glimpse.tiling is not None or glimpse.exhaustive


def _shares(attempt: Attempt) -> dict[str, float]:
    """Each engine's part of the effort, from what can be measured before searching. The first opens the race."""
    problem = attempt.problem
    if not ENGINES["backtrack"].takes(attempt.question):
        shares = {"local": 0.6, "cpsat": 0.4}
    elif problem.cells > 10_000:
        shares = {"local": 0.5, "backtrack": 0.1, "cpsat": 0.1}
    elif attempt.glimpse.vast:
        shares = {"local": 0.35, "backtrack": 0.45, "cpsat": 0.2}
    else:
        shares = {"backtrack": 0.8, "cpsat": 0.12, "local": 0.08}
    if problem.cells * problem.blank > MODEL_BOOLEANS.most:
        del shares["cpsat"]
    return {name: share for name, share in shares.items() if ENGINES[name].takes(attempt.question)}


def _unless_too_large(work: Work) -> Work:
    """In a race, an engine that cannot hold the question leaves it to the others."""
    try:
        yield from work
    except LimitError:
        return


def _framed(question: Question, narrower: bool) -> Iterator[Question]:
    """The questions to search. Any tiling of one of them answers `question`; a full frame is by far the easiest."""
    if question.frame:
        enough = sum(most for _, most in question.count_ranges) >= question.cells
        if narrower and enough and not question.fill_all and _is_one_piece(question.frame):
            counts_tiles = question.objective == Objective("tiles")
            yield replace(question, fill_all=True, objective=None if counts_tiles else question.objective)
        yield question
        return
    tiles = question.cells
    reach = max((max(pin.x, pin.y) + 1 for pin in question.pins), default=0)
    width = max(reach, ceil(tiles**0.5))
    block = Frame(np.arange(ceil(tiles / width) * width).reshape(-1, width) < tiles)
    if all((pin.x, pin.y) in block for pin in question.pins):
        yield replace(question, frame=block, fill_all=True)
    sides = {tiles} if tiles <= _SMALL_FIGURE else {isqrt(tiles) + 3, 2 * isqrt(tiles)}
    for side in sorted({max(side, reach + isqrt(tiles) * bool(reach)) for side in sides}):
        if side * side <= CELLS.most:
            yield replace(question, frame=Frame.rectangle(side, side))


def _is_one_piece(frame: Frame) -> bool:
    import cc3d

    return frame.is_rectangle or int(cc3d.connected_components(frame.mask.astype(np.uint8), connectivity=4).max()) == 1
