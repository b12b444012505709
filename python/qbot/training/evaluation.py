"""How well a model fights, with 95% intervals."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple, Self

from qbot.rumble.intervals import around, noise_of_mean, noise_of_sum, round_influences
from qbot.training.bouts import Outcome, RoundScore


class Evaluation(NamedTuple):
    """Means over the opponents that were met. The intervals take rounds as independent."""

    rounds: int
    """Of training, before this evaluation."""
    score: float
    """Our points in a round."""
    score_ci95: tuple[float, float]
    share: float
    """Our part of all points, in per cent."""
    share_ci95: tuple[float, float]
    wins: float
    """Per cent of rounds."""
    evaluated_rounds: int

    @classmethod
    def of(cls, rounds: int, outcomes: Iterable[Outcome]) -> Self:
        """Needs at least two rounds against each opponent."""
        against: dict[str, list[RoundScore]] = defaultdict(list)
        for outcome in outcomes:
            against[outcome.opponent] += outcome.rounds
        columns = [([r.ours for r in scores], [r.theirs for r in scores]) for scores in against.values()]
        score = fmean(fmean(ours) for ours, _ in columns)
        share = fmean(_share(sum(ours), sum(theirs)) for ours, theirs in columns)
        score_noise = noise_of_sum(noise_of_mean(ours) for ours, _ in columns)
        share_noise = noise_of_sum(noise_of_mean(round_influences(*pair)) for pair in columns)
        return cls(
            rounds,
            score,
            around(score, score_noise.scaled(1 / len(columns)).margin(), high=float("inf")),
            share,
            around(share, share_noise.scaled(1 / len(columns)).margin()),
            fmean(100 * fmean(r.won for r in scores) for scores in against.values()),
            sum(map(len, against.values())),
        )


def _share(ours: float, theirs: float) -> float:
    return 100 * ours / (ours + theirs) if ours + theirs else 50.0
