"""The three kinds of strategy: one for each part of the robot."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from numpy.random import Generator

from qbot.game.rules import HALF_ROBOT, MAX_VELOCITY, MIN_FIREPOWER
from qbot.game.turn import Observation
from qbot.perception import Enemy, View
from qbot.perception.gun_waves import firepower

AIMING_TURNS = 4
"""A gun takes aim only this long before it can fire. Until then it points at the target."""


class Drive(NamedTuple):
    """The body's part of a `Command`."""

    ahead: float = 0.0
    turn: float = 0.0
    max_velocity: float = MAX_VELOCITY

    @classmethod
    def towards(cls, obs: Observation, x: float, y: float) -> "Drive":
        """Goes to a point, forwards or backwards. It slows through sharp turns, which would swing it wide."""
        off = math.atan2(x - obs.x, y - obs.y) - obs.heading
        return cls(math.hypot(x - obs.x, y - obs.y) * math.cos(off) ** 3, math.remainder(off, math.pi))


class Aim(NamedTuple):
    """The gun's part of a `Command`. The bullet leaves before the gun turns."""

    turn: float = 0.0
    fire: float | None = None


class Strategy:
    """Hooks that run whether or not the strategy is active, so that a switch loses nothing."""

    name = "custom"

    def start_battle(self, view: View, rng: Generator) -> None:
        """Forget the last opponent, ask for trackers, and call every kernel once so that it is loaded."""

    def start_round(self) -> None:
        """Comes before each round's first `observe`."""

    def observe(self, view: View) -> None:
        """Comes every turn, after `view` is brought up to date."""


class Radar(Strategy, ABC):
    @abstractmethod
    def sweep(self, view: View) -> float:
        """How far to turn the radar."""


class Movement(Strategy, ABC):
    @abstractmethod
    def drive(self, view: View) -> Drive:
        """How to move the body. `view.enemy` may be None."""


class Gun(Strategy, ABC):
    """Implement `heading`. Override `power` to choose the firepower, or `aim` to decide everything."""

    @abstractmethod
    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        """The heading on which a bullet of this power should leave."""

    def power(self, view: View, enemy: Enemy) -> float:
        """0 holds fire."""
        return firepower(view.distance)

    def aim(self, view: View, drive: Drive) -> Aim:
        """`drive` is what the body is about to do."""
        obs, enemy = view.obs, view.enemy
        if enemy is None:
            return Aim()
        if obs.gun_heat > AIMING_TURNS * view.rules.gun_cooling_rate:
            return Aim(math.remainder(view.bearing - obs.gun_heading, math.tau))
        # A robot that fires its last energy is disabled.
        power = min(self.power(view, enemy), obs.energy - MIN_FIREPOWER)
        heading = self.heading(view, enemy, max(power, MIN_FIREPOWER))
        turn = math.remainder(heading - obs.gun_heading, math.tau)
        on_target = min(abs(turn), abs(obs.gun_turn_remaining) + abs(turn) / 8) * view.distance < HALF_ROBOT
        return Aim(turn, power if on_target and obs.gun_heat == 0 and power >= MIN_FIREPOWER else None)
