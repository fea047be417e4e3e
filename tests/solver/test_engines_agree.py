"""Questions too large for brute force, where the engines check each other."""

import pytest

import tilewright

FRAMES = [{}, {"size": "8x2"}, {"size": "3x3", "border": "wrap"}, {"size": "5x3"}, {"shape": "####/#..#/####"}]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("frame", FRAMES, ids=str)
def test_verdicts_and_counts_agree(frame, seed):
    question = tilewright.ask(tiles=f"random:4x4:labels=4:seed={seed}", **frame)
    for distinct in (False, True):
        counts = [tilewright.count(question, engine=engine, distinct=distinct) for engine in ("frontier", "backtrack")]
        assert counts[0].status != "unknown"
        assert (counts[0].status, counts[0].count) == (counts[1].status, counts[1].count)
    assert {tilewright.solve(question, engine=name).status for name in ("auto", "backtrack", "cpsat")} == {
        counts[0].status
    }
