"""The gun for robots that copy our moves."""

import math

import numpy as np
from numpy.random import Generator

from qbot.game.physics import bullet_speed
from qbot.perception import Enemy, View
from qbot.perception.habits import Habits
from qbot.strategies.guns.forecast import ForecastGun


class MirrorGun(ForecastGun):
    """Fires at the reflection of the path that `PathSurfing` has planned, and holds it to that path.

    It is a plain `ForecastGun` while the enemy does not mirror us.
    """

    name = "mirror"

    def start_battle(self, view: View, rng: Generator) -> None:
        super().start_battle(view, rng)
        self._habits = view.tracker(Habits)
        bullet_speed(1.0)

    def power(self, view: View, enemy: Enemy) -> float:
        self.powers = (2.5, 3.0) if self._habits.mirrors else (0.1, 3.0)
        return super().power(view, enemy)

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        if meeting := self._meeting(view, view.obs.x, view.obs.y, power):
            return meeting[1]
        return super().heading(view, enemy, power)

    def _final_heading(self, view: View, x: float, y: float) -> float:
        if meeting := self._meeting(view, x, y, self._power):
            self._planner.promise(meeting[0])
            return meeting[1]
        return super()._final_heading(view, x, y)

    def _meeting(self, view: View, x: float, y: float, power: float) -> tuple[int, float] | None:
        """The step of our path at whose reflection the bullet meets the enemy, and the heading to there."""
        if not self._habits.mirrors or self._planner.time != view.obs.time:
            return None
        offsets = (view.rules.width - x, view.rules.height - y) - self._planner.look_ahead()
        reached = np.hypot(*offsets.T) < (np.arange(len(offsets)) + self._habits.lag + 0.5) * bullet_speed(power)
        step = int(reached.argmax())
        return (step, math.atan2(*offsets[step])) if reached[step] else None
