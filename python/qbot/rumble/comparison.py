"""Plays two robots against one panel with the same seeds, until one is shown to be the stronger."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from qbot.errors import EngineError
from qbot.roster import Entrant
from qbot.rumble.grounds import Grounds
from qbot.rumble.opposition import Opposition
from qbot.rumble.scores import Pairing, Standing
from qbot.rumble.sequential import Difference, difference, plan_looks
from qbot.rumble.tally import Tally, distinct_names
from qbot.rumble.tournament import Effort, check_seasons


@dataclass(frozen=True)
class Comparison:
    """Both standings hold the same opponents, in the same order: those that were valid for both."""

    opposition: Opposition
    effort: Effort
    a: Standing
    b: Standing
    difference: Difference
    """A's APS less B's."""
    stopped_early: bool

    @property
    def verdict(self) -> str:
        return {1: "stronger", -1: "weaker", 0: "undecided"}[self.difference.sign]

    @property
    def sentence(self) -> str:
        if self.difference.sign:
            return f"{self.a.robot} is {self.verdict} than {self.b.robot} on this panel."
        return f"No difference was shown between {self.a.robot} and {self.b.robot} on this panel."


def compare(a: Entrant, b: Entrant, opposition: Opposition, grounds: Grounds, seasons: int) -> Comparison:
    """Plays `seasons` at most."""
    started = time.monotonic()
    check_seasons(seasons)
    names = distinct_names([a, b])
    # A robot compared with itself would play each battle twice over.
    robots = [a] if a.fingerprint == b.fingerprint else [a, b]
    played = 0
    with grounds.open(robots, len(robots) * seasons * len(list(opposition.season(a, 0)))) as referee:
        for look in plan_looks(seasons):
            referee.play(
                fixture
                for season in range(played, look.seasons)
                for pair in zip(*(opposition.season(robot, season) for robot in robots), strict=True)
                for fixture in pair
            )
            played = look.seasons
            tally = Tally(referee, opposition, opposition.robots)
            first, second = _in_common(*(replace(tally.standing(r), robot=names[r.fingerprint]) for r in (a, b)))
            found = difference(_differences(first, second, opposition.is_melee), look.alpha)
            if found.sign:
                break
    effort = Effort.of(referee, grounds, played, started)
    return Comparison(opposition, effort, first, second, found, played < seasons)


def _in_common(a: Standing, b: Standing) -> tuple[Standing, Standing]:
    invalid = {item.opponent: item for item in (*b.invalid, *a.invalid)}
    shared = {pairing.opponent for pairing in a.pairings} & {pairing.opponent for pairing in b.pairings}
    if not shared:
        reasons = "".join(f"\n{opponent}: {reason}" for opponent, reason in list(invalid.values())[:5])
        raise EngineError(f"No pairing is valid for both robots.{reasons}")
    first, second = (
        replace(s, pairings=[p for p in s.pairings if p.opponent in shared], invalid=list(invalid.values()))
        for s in (a, b)
    )
    return first, second


def _differences(a: Standing, b: Standing, melee: bool) -> Sequence[Sequence[float]]:
    by_season: dict[int, list[float]] = defaultdict(list)
    by_opponent = []
    for ours, theirs in zip(a.pairings, b.pairings, strict=True):
        first, second = _season_shares(ours), _season_shares(theirs)
        gaps = {season: first[season] - second[season] for season in first if season in second}
        by_opponent.append(list(gaps.values()))
        for season, gap in gaps.items():
            by_season[season].append(gap)
    # The opponents of one melee share its luck, so only whole seasons are independent.
    return [[fmean(gaps) for gaps in by_season.values()]] if melee else by_opponent


def _season_shares(pairing: Pairing) -> dict[int, float]:
    shares = defaultdict(list)
    for bout in pairing.bouts:
        shares[bout.season].append(bout.share)
    return {season: fmean(values) for season, values in shares.items()}
