"""The gun for robots that drive in lines and circles."""

import math

from numpy.random import Generator

from qbot.perception import Enemy, View
from qbot.perception.extrapolation import intercept
from qbot.perception.gun_waves import wave_at
from qbot.strategies.strategy import Gun


class CircularGun(Gun):
    """Assumes that the target keeps its speed and its rate of turn."""

    name = "circular"

    def start_battle(self, view: View, rng: Generator) -> None:
        self._field = float(view.rules.width), float(view.rules.height)
        intercept(0.0, 0.0, 1.0, (0.0, 0.0, 0.0, 0.0), 0.0, *self._field)

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        now, before = enemy.pose, enemy.poses[-2]
        turning = math.remainder(now.heading - before.heading, math.tau) / max(1, now.time - before.time)
        wave = wave_at(view, enemy, power)
        return intercept(wave.x, wave.y, wave.speed, now[1:5], turning, *self._field)
