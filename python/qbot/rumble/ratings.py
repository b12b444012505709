"""From shares against rated opponents to a rating and a rank in their field.

Each robot has a strength, and a share is the logistic function of the difference in strength. A rating is a
mean share over a whole field, which flattens that curve: strength is `STEEPNESS` times the rating's logit.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from qbot.rumble.intervals import around, noise_of_mean

STEEPNESS = 1.2
"""The value at which the 1,216 LiteRumble ratings of 2026-09-30 predict themselves, to 0.3 RMS."""


class Estimate(NamedTuple):
    """Where a robot would stand in the whole field. The ranges cover the luck of the panel, too."""

    rating: float
    rating_ci95: tuple[float, float]
    rank: int
    rank_ci95: tuple[int, int]


def expected_share(rating: float, opponent: float) -> float:
    return 100 / (1 + math.exp(STEEPNESS * (_logit(opponent) - _logit(rating))))


def estimate(shares: Sequence[float], opponents: Sequence[float], ladder: Sequence[tuple[float, int]]) -> Estimate:
    """`opponents` are ratings. `ladder` is the rating and rank of known robots, best first."""
    aps = fmean(shares)
    rating = _rating_for(aps, opponents)
    surprises = [share - expected_share(rating, r) for share, r in zip(shares, opponents, strict=True)]
    low, high = (_rating_for(end, opponents) for end in around(aps, noise_of_mean(surprises).margin()))
    return Estimate(rating, (low, high), _rank(rating, ladder), (_rank(high, ladder), _rank(low, ladder)))


def _rating_for(aps: float, opponents: Sequence[float]) -> float:
    """The rating at which this APS is expected against these opponents."""
    low, high = 0.0, 100.0
    while high - low > 1e-4:
        middle = (low + high) / 2
        if fmean(expected_share(middle, opponent) for opponent in opponents) < aps:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def _rank(rating: float, ladder: Sequence[tuple[float, int]]) -> int:
    """One more than the number of better robots. Those that the ladder skips are taken as evenly spaced."""
    above_rating, above_rank = 100.0, 0
    for below_rating, below_rank in ladder:
        if rating >= below_rating:
            part = (above_rating - rating) / (above_rating - below_rating or 1)
            return above_rank + 1 + round(part * (below_rank - above_rank - 1))
        above_rating, above_rank = below_rating, below_rank
    return above_rank + 1


def _logit(rating: float) -> float:
    rating = min(max(rating, 0.01), 99.99)
    return math.log(rating / (100 - rating))
