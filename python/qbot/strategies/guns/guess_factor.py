"""The statistical gun of the thesis's appendix C."""

import math
from collections import defaultdict

from numpy.random import Generator

from qbot.game.rules import HALF_ROBOT
from qbot.perception import Enemy, GunWaves, View, Wave
from qbot.perception.gun_waves import CLOSE, FAR, wave_at
from qbot.strategies.strategy import Gun

MIDDLE = 15
"""The bin of guess factor 0. There are as many again on each side."""


class GuessFactorGun(Gun):
    """Fires at the guess factor that would have hit most often in situations like the present one.

    Situations are told apart by distance, lateral velocity, and whether a wall is in the target's way.
    """

    name = "guess-factor"

    def start_battle(self, view: View, rng: Generator) -> None:
        self._waves = view.tracker(GunWaves)
        self._rules = view.rules
        self._visits: dict[tuple[int, int, int], list[int]] = defaultdict(lambda: [0] * (2 * MIDDLE + 1))

    def observe(self, view: View) -> None:
        for wave, factor in self._waves.arrived:
            self._visits[self._segment(wave)][round((factor + 1) * MIDDLE)] += 1

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        wave = wave_at(view, enemy, power)
        visits = self._visits[self._segment(wave)]
        most = max(visits)
        if most == 0 or enemy.pose.energy == 0:
            return wave.bearing
        return wave.heading(visits.index(most) / MIDDLE - 1)

    def _segment(self, wave: Wave) -> tuple[int, int, int]:
        distance, lateral = wave.distance, wave.lateral_velocity
        walls = 0
        for factor in (0.5, 1.0):
            heading = wave.heading(factor)
            x, y = wave.x + distance * math.sin(heading), wave.y + distance * math.cos(heading)
            walls += min(x, y, self._rules.width - x, self._rules.height - y) < HALF_ROBOT - 1
        return (distance >= CLOSE) + (distance >= FAR), (lateral > 1) + (lateral > 5), walls
