"""Confidence intervals for means whose variance is estimated piece by piece."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple


class Noise(NamedTuple):
    """An estimate of a variance, and the degrees of freedom behind it. With none, nothing is known."""

    variance: float
    freedom: float

    def scaled(self, factor: float) -> "Noise":
        """The noise of the figure times `factor`."""
        return Noise(self.variance * factor**2, self.freedom)

    def margin(self, alpha: float = 0.05) -> float:
        """Half the width of Student's two-sided interval."""
        if not self.freedom:
            return math.inf
        if not self.variance:
            return 0.0
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 1 - alpha / 2)) * math.sqrt(self.variance)


UNKNOWN = Noise(0.0, 0.0)


def noise_of_mean(values: Sequence[float]) -> Noise:
    if len(values) < 2:
        return UNKNOWN
    mean, freedom = fmean(values), len(values) - 1
    return Noise(fmean([(value - mean) ** 2 for value in values]) / freedom, freedom)


def noise_of_sum(parts: Iterable[Noise]) -> Noise:
    """For independent parts, with Welch and Satterthwaite's degrees of freedom."""
    parts = list(parts)
    if not all(part.freedom for part in parts):
        return UNKNOWN
    total = sum(part.variance for part in parts)
    spread = sum(part.variance**2 / part.freedom for part in parts)
    return Noise(total, total**2 / spread if spread else sum(part.freedom for part in parts))


def round_influences(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
    """How far each round pulls a battle's share. The share is as noisy as their mean (the delta method)."""
    mean_total = fmean(ours) + fmean(theirs)
    if not mean_total:
        return [0.0] * len(ours)
    ratio = fmean(ours) / mean_total
    return [100 * (own - ratio * (own + other)) / mean_total for own, other in zip(ours, theirs, strict=True)]


def around(value: float, margin: float, low: float = 0.0, high: float = 100.0) -> tuple[float, float]:
    return max(low, value - margin), min(high, value + margin)
