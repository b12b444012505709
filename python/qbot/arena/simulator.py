"""`qbot.Simulator`."""

from typing import Any

from qbot.engines.sim.engine import SimEngine
from qbot.roster import Roster


class Simulator(SimEngine):
    """Robocode's physics with no JVM, for Python brains and the sparring partners."""

    roster = Roster("sim")

    def enter(self, robot: Any) -> Any:
        return self.roster.enter(robot)
