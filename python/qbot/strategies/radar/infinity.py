"""The radar that sees everything now and then."""

import math

from qbot.perception import View
from qbot.strategies.strategy import Radar


class InfinityRadar(Radar):
    """Spins as fast as it can."""

    name = "infinity"

    def sweep(self, view: View) -> float:
        return math.inf
