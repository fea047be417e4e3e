"""The distribution of one figure over many games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, median, stdev

_STUDENT_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)
"""Two-sided 95% points, from 1 degree of freedom."""


@dataclass(frozen=True)
class Distribution:
    mean: float
    ci95: tuple[float, float] | None
    """The 95% confidence interval of the mean. A single game has none."""
    sd: float | None
    min: int
    median: float
    max: int
    histogram: dict[int, int]

    @classmethod
    def of(cls, values: Sequence[int]) -> "Distribution":
        """
        >>> [round(end, 2) for end in Distribution.of([1, 2, 3]).ci95]
        [-0.48, 4.48]
        """
        mean, sd, interval = fmean(values), None, None
        if len(values) > 1:
            sd = stdev(values)
            half = _student_t(len(values) - 1) * sd / sqrt(len(values))
            interval = mean - half, mean + half
        return cls(mean, interval, sd, min(values), median(values), max(values), dict(sorted(Counter(values).items())))


def _student_t(freedom: int) -> float:
    if freedom <= len(_STUDENT_T):
        return _STUDENT_T[freedom - 1]
    return 1.95996 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.556 / freedom**3  # The Cornish-Fisher expansion.
