"""Which engines race on a question, and how they share the cores."""

from math import ceil, inf

from ..puzzles.question import Question
from ..tiles.errors import LimitError
from ..tiles.limits import MODEL_BOOLEANS
from .attempt import Attempt
from .engines import ENGINES, check_takes
from .findings import Findings
from .framings import framings
from .race import Runner, Work

_FIRST_SLICE = 0.5


def line_up(question: Question, engine: str, findings: Findings, seed: int, jobs: int) -> list[Runner]:
    if engine == "auto":
        return _all_engines(question, findings, seed, jobs)
    questions = [each for each in framings(question, narrower=not question.frame) if ENGINES[engine].takes(each)]
    if not questions:
        check_takes(engine, ENGINES[engine].rules, question)
    first_slice, parts = (inf, jobs) if len(questions) == 1 else (_FIRST_SLICE, 1)
    attempts = [Attempt(each, seed, first_slice) for each in questions]
    return [Runner(work) for attempt in attempts for work in ENGINES[engine].start(attempt, findings, parts)]


def _all_engines(question: Question, findings: Findings, seed: int, jobs: int) -> list[Runner]:
    runners = []
    for each in framings(question, narrower=True):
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
        shares = {"local": 0.5, "cpsat": 0.5}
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
