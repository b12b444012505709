"""The test behind `qbot compare`: it may stop early, yet wrongly claims a difference in at most 5% of runs.

The looks are fixed before the first battle, and the 5% is shared out among them. The chance that any of them
errs is then at most the sum of their shares, however they depend on each other.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from qbot.rumble.intervals import around, noise_of_mean, noise_of_sum

ALPHA = 0.05


class Look(NamedTuple):
    seasons: int
    alpha: float


class Difference(NamedTuple):
    mean: float
    ci95: tuple[float, float]
    """Holds at whichever look the run stopped."""

    @property
    def sign(self) -> int:
        """1 or −1 if the interval lies on one side of zero, else 0."""
        return (self.ci95[0] > 0) - (self.ci95[1] < 0)


def plan_looks(seasons: int) -> list[Look]:
    """After 1, 2, 4... seasons, and after the last. That one gets half of the 5%, as it decides close calls."""
    early = [2**power for power in range((seasons - 1).bit_length())]
    return [*(Look(count, ALPHA / 2 / len(early)) for count in early), Look(seasons, ALPHA / 2)]


def difference(samples: Sequence[Sequence[float]], alpha: float) -> Difference:
    """`samples` holds, for each opponent, the paired difference in share of each season."""
    means = [fmean(sample) for sample in samples]
    if all(len(sample) > 1 for sample in samples):
        noise = noise_of_sum(map(noise_of_mean, samples)).scaled(1 / len(samples))
    else:
        # This counts real differences between the opponents as noise, which errs on the safe side.
        noise = noise_of_mean(means)
    margin = noise.margin(alpha)
    # Equal differences have no spread to judge by. They must be too many to share a sign by chance.
    unequal = sum(value != 0 for sample in samples for value in sample)
    if margin < 1e-9 and unequal and 2 * 0.5**unequal > alpha:
        margin = math.inf
    return Difference(fmean(means), around(fmean(means), margin, -100.0, 100.0))
