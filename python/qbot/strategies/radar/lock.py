"""The radar that sees one robot on every turn."""

import math

from qbot.perception import View
from qbot.strategies.strategy import Radar

OVERSHOOT = 40.0
"""Pixels past the target's centre: more than both robots can move in a turn."""


class PerfectLock(Radar):
    """Sweeps across the target and a little beyond, back and forth. Spins while it has none."""

    name = "lock"
    _spin = math.inf

    def sweep(self, view: View) -> float:
        obs, enemy = view.obs, view.enemy
        if enemy is None or obs.time - enemy.pose.time > 1:
            if obs.time == 0:
                middle = math.atan2(view.rules.width / 2 - obs.x, view.rules.height / 2 - obs.y)
                self._spin = math.copysign(math.inf, math.sin(middle - obs.radar_heading))
            return self._spin
        turn = math.remainder(view.bearing - obs.radar_heading, math.tau)
        return turn + math.copysign(math.atan2(OVERSHOOT, view.distance), turn)
