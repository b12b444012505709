"""Runs a rumble: one robot against a panel, or all against all."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from qbot.errors import InputError
from qbot.library.listings import Entry
from qbot.roster import Entrant
from qbot.rumble.grounds import Grounds
from qbot.rumble.opposition import Opposition
from qbot.rumble.referee import Referee
from qbot.rumble.scores import Standing
from qbot.rumble.tally import Tally


@dataclass(frozen=True)
class Effort:
    """What a result rests on. `battles` and `turns` include those `reused` from the store."""

    engine: str
    engine_version: str
    seasons: int
    battles: int
    reused: int
    turns: int
    seconds: float

    @classmethod
    def of(cls, referee: Referee, grounds: Grounds, seasons: int, started: float) -> "Effort":
        turns = sum(battle.outcome.turns for battle in referee.played)
        counts = len(referee.played), referee.reused, turns
        return cls(grounds.venue.engine, grounds.venue.version(), seasons, *counts, time.monotonic() - started)


@dataclass(frozen=True)
class Rumble:
    opposition: Opposition
    effort: Effort
    standing: Standing
    """The robot under test; in a round robin that names none, the winner."""
    table: Sequence[Standing] = ()
    """A round robin's robots, best first."""


@dataclass(frozen=True)
class Gate:
    """What CI asks of a result."""

    min_aps: float | None = None
    allow_invalid: bool = False

    def __post_init__(self) -> None:
        if self.min_aps is not None and not math.isfinite(self.min_aps):
            raise InputError(f"--min-aps must be a number such as 60, not {self.min_aps}.")

    @property
    def refuses_invalid(self) -> bool:
        return self.min_aps is not None and not self.allow_invalid

    def shortfall(self, standing: Standing) -> str | None:
        if not standing.pairings:
            return "No pairing is valid, so there is no APS."
        if self.min_aps is not None and standing.aps < self.min_aps:
            return f"APS {standing.aps:.2f} is below the minimum of {self.min_aps:g}."
        return None

    def complaints(self, standing: Standing) -> list[str]:
        """Why the run fails; empty if it passes."""
        complaints = [shortfall] if (shortfall := self.shortfall(standing)) else []
        if self.refuses_invalid and standing.invalid:
            complaints.append(
                f"Invalid pairings: {len(standing.invalid)}. Mend them, or give --allow-invalid to leave them out."
            )
        return complaints


def run_gauntlet(robot: Entrant, opposition: Opposition, grounds: Grounds, seasons: int = 1) -> Rumble:
    started = time.monotonic()
    check_seasons(seasons)
    with grounds.open([robot], seasons * len(list(opposition.season(robot, 0)))) as referee:
        referee.play(fixture for season in range(seasons) for fixture in opposition.season(robot, season))
    standing = Tally(referee, opposition, opposition.robots).standing(robot)
    return Rumble(opposition, Effort.of(referee, grounds, seasons, started), standing)


def run_round_robin(ours: Sequence[Entrant], opposition: Opposition, grounds: Grounds, seasons: int = 1) -> Rumble:
    """`ours`, of which there may be none, join the panel's robots."""
    started = time.monotonic()
    check_seasons(seasons)
    field = {robot.fingerprint: (robot, Entry(robot.name)) for robot in ours}
    field |= {robot.fingerprint: (robot, entry) for robot, entry in opposition.robots}
    robots = [robot for robot, _ in field.values()]
    if len(robots) < 2:
        raise InputError("A round robin takes two or more different robots. Give --robot again, or --panel.")
    each = len(list(opposition.all_play_all(robots, 0))) if opposition.is_melee else math.comb(len(robots), 2)
    with grounds.open(ours, seasons * each) as referee:
        referee.play(f for season in range(seasons) for f in opposition.all_play_all(robots, season))
    tally = Tally(referee, opposition, list(field.values()), all_play_all=True)
    standings = [tally.standing(robot) for robot in robots]
    scored = (s for robot, s in zip(robots, standings, strict=True) if s.pairings and not referee.fault(robot))
    table = sorted(scored, key=lambda standing: -standing.aps)
    first = table[0] if table and not ours else standings[0]
    return Rumble(opposition, Effort.of(referee, grounds, seasons, started), first, table)


def check_seasons(seasons: int) -> None:
    if seasons < 1:
        raise InputError(f"The number of seasons must be 1 or more, not {seasons}.")
