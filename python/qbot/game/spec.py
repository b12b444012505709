"""The settings of a battle."""

import hashlib
import math
import secrets
from dataclasses import dataclass, field
from numbers import Integral
from typing import NamedTuple

from qbot.errors import InputError
from qbot.game.rules import HALF_ROBOT

MAX_ROBOTS = 10
MAX_ROUNDS = 100_000_000


class Start(NamedTuple):
    """Where a robot begins every round."""

    x: float
    y: float
    heading: float


@dataclass(frozen=True)
class Rules:
    """What a brain is told before a battle."""

    width: int = 800
    height: int = 600
    rounds: int = 10
    gun_cooling_rate: float = 0.1
    inactivity_time: int = 450
    opponents: int = 1
    sentry_border: int = 100


@dataclass(frozen=True)
class BattleSpec:
    """Everything about a battle but its robots. Raises `InputError` for values that Robocode does not allow."""

    rounds: int = 10
    seed: int = field(default_factory=lambda: secrets.randbits(31))
    width: int = 800
    height: int = 600
    gun_cooling_rate: float = 0.1
    inactivity_time: int = 450
    hide_enemy_names: bool = False
    sentry_border: int = 100
    starts: tuple[Start | None, ...] = ()
    """In the order of the robots. One that is None or missing starts anew at random each round."""

    def __post_init__(self) -> None:
        _require_whole("The number of rounds", self.rounds, 1, MAX_ROUNDS)
        _require_whole("The seed", self.seed, -(2**63), 2**64 - 1)
        _require_whole("The field's width", self.width, 400, 5000)
        _require_whole("The field's height", self.height, 400, 5000)
        _require_whole("The inactivity time", self.inactivity_time, 1, 2**31 - 1)
        _require_whole("The sentry border", self.sentry_border, 50, 5000)
        if not 0.1 <= self.gun_cooling_rate < math.inf:
            raise InputError(f"The gun cooling rate must be at least 0.1, not {self.gun_cooling_rate}.")
        starts = tuple(None if start is None else Start(*start) for start in self.starts)
        object.__setattr__(self, "starts", starts)
        self._check_starts([start for start in starts if start])

    def _check_starts(self, starts: list[Start]) -> None:
        for index, (x, y, heading) in enumerate(starts):
            inside = HALF_ROBOT <= x <= self.width - HALF_ROBOT and HALF_ROBOT <= y <= self.height - HALF_ROBOT
            if not (inside and math.isfinite(heading)):
                raise InputError(
                    f"A robot cannot start at ({x:g}, {y:g}): give a heading, and a point "
                    f"at least {HALF_ROBOT:g} inside the {self.width}x{self.height} field."
                )
            if any(max(abs(x - other.x), abs(y - other.y)) < 2 * HALF_ROBOT for other in starts[:index]):
                raise InputError(f"Two robots overlap at ({x:g}, {y:g}). Start them at least 36 apart.")

    def rules(self, robots: int) -> Rules:
        """The rules for a battle of that many robots."""
        if not 2 <= robots <= MAX_ROBOTS:
            raise InputError(f"A battle takes 2 to {MAX_ROBOTS} robots, not {robots}.")
        if len(self.starts) > robots:
            raise InputError(f"There are {len(self.starts)} starts for {robots} robots. Give one each at most.")
        return Rules(
            self.width,
            self.height,
            self.rounds,
            self.gun_cooling_rate,
            self.inactivity_time,
            robots - 1,
            self.sentry_border,
        )

    def round_seed(self, round: int) -> int:
        """What the engine's `java.util.Random` is set to just before the robots are placed."""
        return round_seed(self.seed, round)


def round_seed(battle_seed: int, round: int) -> int:
    digest = hashlib.sha256(f"{battle_seed}/{round}".encode()).digest()
    return int.from_bytes(digest[:6], "big")


def _require_whole(what: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
