"""Tilewright beside the baselines, in one run. Prints the tables of docs/benchmarks.md and draws its plot."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean, median
from time import time
from typing import NamedTuple

from cases import CASES, SIZES, keys_for

HERE = Path(__file__).parent
BASELINES = ("one-hot", "tables", "cadical")
ENGINES = ("local", "backtrack", "cpsat")
START_UP = 1.0
"""A contender's process is ended this long after its time limit."""


class Timing(NamedTuple):
    process: float
    solving: float
    verdict: tuple[str, int | None] | None
    """None for a time-out, whose times are the limit."""


def run(name: str, keys: dict, seed: int, limit: float) -> Timing:
    command = [sys.executable, HERE / "contender.py", name, json.dumps(keys), str(seed), str(limit)]
    environment, started = os.environ | {"OPENBLAS_NUM_THREADS": "1"}, time()
    patience = limit + START_UP if name in BASELINES else 3 * limit + 30
    try:
        ran = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=patience, env=environment)
    except subprocess.TimeoutExpired:
        return Timing(limit, limit, None)
    result = json.loads(ran.stdout)
    if result["status"] == "unknown":
        return Timing(limit, limit, None)
    return Timing(
        min(limit, result["finished"] - started), min(limit, result["solving"]), (result["status"], result["value"])
    )


def measure(keys: dict, names: list[str], seeds: range, limit: float) -> dict[str, Timing]:
    """The median over the seeds. Contenders that reach a verdict must agree on it."""
    timings: dict[str, list[Timing]] = {name: [] for name in names}
    for seed in seeds:
        verdicts = set()
        for name in names:
            # Once most of the seeds have timed out, the median is settled.
            if sum(timing.verdict is None for timing in timings[name]) > len(seeds) // 2:
                timings[name].append(Timing(limit, limit, None))
            else:
                timings[name].append(run(name, keys_for(keys, seed), seed, limit))
            verdicts.add(timings[name][-1].verdict)
        if len(verdicts - {None}) > 1:
            raise SystemExit(f"the contenders disagree on {keys} with seed {seed}: {verdicts}")
    return {
        name: Timing(
            median(t.process for t in runs),
            median(t.solving for t in runs),
            next((t.verdict for t in runs if t.verdict), None),
        )
        for name, runs in timings.items()
    }


def takes(name: str, keys: dict) -> bool:
    return name not in ("cadical", "backtrack") or not {"maximize", "minimize"} & keys.keys()


def suite(rivals: tuple[str, ...], only: str, seeds: range, limit: float) -> None:
    def shown(timing: Timing | None) -> str:
        return (
            "n/a" if not timing else "-" if timing.solving >= limit else f"{timing.solving:.3f} ({timing.process:.2f})"
        )

    print(f"| Case | Verdict | Tilewright | {' | '.join(rivals)} | Speed-up |\n|{'---|' * (4 + len(rivals))}")
    gains = []
    for case, keys in ((case, keys) for case, keys in CASES.items() if only in case):
        timings = measure(keys, ["auto", *(name for name in rivals if takes(name, keys))], seeds, limit)
        own = timings.pop("auto")
        gains.append(
            [min(getattr(t, kind) for t in timings.values()) / getattr(own, kind) for kind in ("solving", "process")]
        )
        cells = [
            case,
            own.verdict[0] if own.verdict else "unknown",
            shown(own),
            *(shown(timings.get(name)) for name in rivals),
        ]
        print(f"| {' | '.join(cells)} | {gains[-1][0]:.1f} ({gains[-1][1]:.1f}) |", flush=True)
    solving, process = (geometric_mean(column) for column in zip(*gains))
    print(f"\nGeometric mean over {len(gains)} cases: {solving:.1f} in solving, {process:.1f} in whole processes.\n")


def plot_sizes(seed: int, limit: float) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for name in ("auto", *BASELINES):
        points = []
        for multiple, size in SIZES:
            timing = run(name, {"tiles": f"base*{multiple}", "size": size}, seed, 60 if name == "auto" else limit)
            width, height = map(int, size.split("x"))
            points.append((width * height, timing.process))
            if timing.verdict is None:
                axes.plot(*points[-1], "kx", markersize=11)
                break
        print(name, ", ".join(f"{cells} cells {seconds:.2f} s" for cells, seconds in points), flush=True)
        axes.loglog(*zip(*points), "o-", label="Tilewright" if name == "auto" else name)
    axes.set(xlabel="cells (copies of the base set, field border)", ylabel="seconds, whole process; x is a time-out")
    axes.legend()
    axes.grid(alpha=0.3)
    figure.savefig(HERE.parent / "docs" / "pictures" / "scaling.png", dpi=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=10, help="seconds for each run")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=101)
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    parser.add_argument("--engines", action="store_true", help="compare the default with each engine alone instead")
    options = parser.parse_args()
    for engine in ("local", "backtrack"):  # Compile first.
        run(engine, {"tiles": "knots", "size": "3x3"}, 0, 60)
    chosen = range(options.first_seed, options.first_seed + options.seeds)
    suite(ENGINES if options.engines else BASELINES, options.only, chosen, options.limit)
    if not options.only and not options.engines:
        plot_sizes(options.first_seed, options.limit)
