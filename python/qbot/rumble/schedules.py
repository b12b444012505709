"""Who meets whom in a season, and with which seed."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

from qbot.game.spec import MAX_ROBOTS, BattleSpec
from qbot.rumble.matches import Match

if TYPE_CHECKING:
    from qbot.roster import Entrant

ROUNDS = 35
DUEL_FIELD = (800, 600)
MELEE_FIELD = (1000, 1000)


@dataclass(frozen=True)
class Fixture:
    """A battle to be played. `reserves` step in, in order, for robots that spoil it."""

    season: int
    match: Match
    reserves: Sequence[Entrant] = ()

    def without(self, places: Collection[int]) -> Fixture | None:
        """The same battle with reserves for those robots, if it is a melee and enough are left for one."""
        entrants = self.match.entrants
        playing = {entrant.fingerprint for entrant in entrants}
        reserves = [reserve for reserve in self.reserves if reserve.fingerprint not in playing]
        kept = [entrant for place, entrant in enumerate(entrants) if place not in places]
        lineup = (*kept, *reserves[: len(places)])
        if len(lineup) < 2:
            return None
        return Fixture(self.season, replace(self.match, entrants=lineup), reserves[len(places) :])


def gauntlet(robot: Entrant, lineups: Sequence[Sequence[Entrant]], rules: BattleSpec, season: int) -> Iterator[Fixture]:
    """`robot` against each line-up. The seeds do not depend on `robot`, so two robots meet the same starts."""
    for lineup in lineups:
        yield Fixture(season, Match((robot, *lineup), _seeded(rules, season, lineup)))


def round_robin(robots: Sequence[Entrant], rules: BattleSpec, season: int) -> Iterator[Fixture]:
    for pair in combinations(robots, 2):
        yield Fixture(season, Match(pair, _seeded(rules, season, pair)))


def melees(hosts: Sequence[Entrant], guests: Sequence[Entrant], rules: BattleSpec, season: int) -> Iterator[Fixture]:
    """Deals the guests, freshly shuffled, into as few full melees as hold them all. `hosts` are in each."""
    deck = sorted(guests, key=lambda guest: _draw(rules.seed, season, guest.name))
    size = min(MAX_ROBOTS - len(hosts), len(deck))
    for start in range(0, len(deck), size):
        lineup = [deck[(start + seat) % len(deck)] for seat in range(size)]
        yield Fixture(season, Match((*hosts, *lineup), _seeded(rules, season, lineup)), deck)


def _seeded(rules: BattleSpec, season: int, lineup: Sequence[Entrant]) -> BattleSpec:
    return replace(rules, seed=_draw(rules.seed, season, *(entrant.name for entrant in lineup)))


def _draw(*parts: object) -> int:
    """Fits in 48 bits, so that it passes unharmed through JSON readers and spreadsheets."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:6], "big")
