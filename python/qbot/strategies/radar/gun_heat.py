"""The radar for a melee."""

import math

from qbot.perception import View
from qbot.strategies.radar.lock import PerfectLock
from qbot.strategies.strategy import AIMING_TURNS


class GunHeatLock(PerfectLock):
    """Locks on while the gun is nearly cool, and otherwise spins."""

    name = "gun-heat"

    def sweep(self, view: View) -> float:
        if view.obs.gun_heat > AIMING_TURNS * view.rules.gun_cooling_rate:
            return math.inf
        return super().sweep(view)
