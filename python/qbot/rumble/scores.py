"""A robot's standing after a rumble. The measures are LiteRumble's."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from qbot.game.results import RobotResult
from qbot.library.listings import Entry
from qbot.rumble import ratings
from qbot.rumble.intervals import Noise, around, noise_of_mean, noise_of_sum, round_influences
from qbot.rumble.referee import Played


class Bout(NamedTuple):
    """Two robots' part in one battle, by their places in it. A melee holds many."""

    battle: Played
    place: int
    opponents_place: int

    @property
    def ours(self) -> RobotResult:
        return self.battle.outcome.results[self.place]

    @property
    def theirs(self) -> RobotResult:
        return self.battle.outcome.results[self.opponents_place]

    @property
    def season(self) -> int:
        return self.battle.fixture.season

    @property
    def seed(self) -> int:
        return self.battle.fixture.match.spec.seed

    @property
    def rounds(self) -> int:
        return self.battle.fixture.match.spec.rounds

    @property
    def share(self) -> float:
        return _percent(self.ours.score, self.theirs.score)

    @property
    def survival(self) -> float:
        return 100 * self.ours.firsts / self.rounds

    def challenge_score(self, style: str) -> float:
        """As RoboRunner scores a challenge of that style."""
        ours, theirs = self.ours, self.theirs
        return {
            "PERCENT_SCORE": self.share,
            "SURVIVAL_FIRSTS": _percent(ours.firsts, theirs.firsts),
            "SURVIVAL_SCORE": _percent(ours.survival, theirs.survival),
            "BULLET_DAMAGE": ours.bullet_damage / self.rounds,
            "MOVEMENT_CHALLENGE": 100 - theirs.bullet_damage / self.rounds,
        }[style]


@dataclass(frozen=True)
class Pairing:
    opponent: str
    entry: Entry
    bouts: Sequence[Bout]

    @cached_property
    def share(self) -> float:
        return fmean(bout.share for bout in self.bouts)

    @cached_property
    def share_ci95(self) -> tuple[float, float]:
        return around(self.share, aps_noise([self]).margin())

    @property
    def survival(self) -> float:
        return fmean(bout.survival for bout in self.bouts)

    @cached_property
    def battles(self) -> int:
        return len({id(bout.battle) for bout in self.bouts})


class Invalid(NamedTuple):
    opponent: str
    reason: str


@dataclass(frozen=True)
class Standing:
    """Its means raise `StatisticsError` unless it has `pairings`."""

    robot: str
    pairings: Sequence[Pairing]
    invalid: Sequence[Invalid] = ()
    ladder: Sequence[tuple[float, int]] = ()

    @property
    def aps(self) -> float:
        return fmean(pairing.share for pairing in self.pairings)

    @cached_property
    def aps_ci95(self) -> tuple[float, float]:
        """Covers the luck of the battles: where APS on this panel would settle after many seasons."""
        return around(self.aps, aps_noise(self.pairings).margin())

    @property
    def pwin(self) -> float:
        return 100 * fmean(pairing.share > 50 for pairing in self.pairings)

    @property
    def survival(self) -> float:
        return fmean(pairing.survival for pairing in self.pairings)

    @cached_property
    def estimate(self) -> ratings.Estimate | None:
        rated = [(p.share, p.entry.rating) for p in self.pairings if p.entry.rating is not None]
        if not rated:
            return None
        return ratings.estimate([share for share, _ in rated], [rating for _, rating in rated], self.ladder)

    def expected(self, pairing: Pairing) -> float | None:
        """The share that a robot of this one's strength usually gets against an opponent of that rating."""
        if self.estimate is None or pairing.entry.rating is None:
            return None
        return ratings.expected_share(self.estimate.rating, pairing.entry.rating)

    def weakest(self, count: int = 5) -> list[Pairing]:
        """Those furthest below their expected share; with no ratings, those with the lowest share."""
        if self.estimate is None:
            return sorted(self.pairings, key=lambda pairing: pairing.share)[:count]
        below = [p for p in self.pairings if p.share < (self.expected(p) or 0) - 0.05]
        return sorted(below, key=lambda p: p.share - (self.expected(p) or 0))[:count]

    def challenge_groups(self, style: str) -> dict[str, float]:
        """The mean score of each group in a challenge. The challenge's own is the mean of these."""
        groups = defaultdict(list)
        for pairing in self.pairings:
            groups[pairing.entry.group].append(fmean(bout.challenge_score(style) for bout in pairing.bouts))
        return {group: fmean(scores) for group, scores in groups.items()}


def aps_noise(pairings: Sequence[Pairing]) -> Noise:
    """From the spread between each pairing's battles or, where it has only one, between that battle's rounds.

    Summed battle by battle, because the shares within one melee rise and fall together.
    """
    battles: dict[int, list[tuple[Pairing, Bout]]] = defaultdict(list)
    for pairing in pairings:
        for bout in pairing.bouts:
            battles[id(bout.battle)].append((pairing, bout))
    parts: list[Noise] = []
    alike: dict[int | None, list[Noise]] = defaultdict(list)
    for bouts in battles.values():
        if single := [(pairing, bout) for pairing, bout in bouts if pairing.battles == 1]:
            parts.append(_noise_between_rounds(single))
        if repeated := [(pairing, bout) for pairing, bout in bouts if pairing.battles > 1]:
            alike[id(bouts[0][0]) if len(bouts) == 1 else None].append(_noise_between_battles(repeated))
    for group in alike.values():
        parts.append(Noise(sum(part.variance for part in group), sum(part.freedom for part in group)))
    return noise_of_sum(parts).scaled(1 / len(pairings))


def _noise_between_rounds(bouts: Iterable[tuple[Pairing, Bout]]) -> Noise:
    pulls = []
    for pairing, bout in bouts:
        scores = bout.battle.outcome.round_scores
        influences = round_influences(scores[bout.place], scores[bout.opponents_place])
        pulls.append([influence / len(pairing.bouts) for influence in influences])
    return noise_of_mean([sum(one_round) for one_round in zip(*pulls, strict=True)])


def _noise_between_battles(bouts: Sequence[tuple[Pairing, Bout]]) -> Noise:
    """One battle's part of it. Over a pairing's duels these add up to the usual s²/n, with n − 1 degrees."""
    pull = sum(
        (bout.share - pairing.share) / len(pairing.bouts) * math.sqrt(pairing.battles / (pairing.battles - 1))
        for pairing, bout in bouts
    )
    return Noise(pull**2, fmean(1 - 1 / pairing.battles for pairing, _ in bouts))


def _percent(ours: float, theirs: float) -> float:
    return 100 * ours / (ours + theirs) if ours + theirs else 50.0
