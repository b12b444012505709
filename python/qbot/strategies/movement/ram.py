"""Movement that uses the body as a weapon."""

import math

from qbot.game.events import HitRobot
from qbot.perception import View
from qbot.strategies.strategy import Drive, Movement

BACKING_TURNS = 3


class RamMovement(Movement):
    """Drives into the target at full speed, backs off, and does it again."""

    name = "ram"

    def start_round(self) -> None:
        self._back_until = 0

    def drive(self, view: View) -> Drive:
        obs = view.obs
        if view.enemy is None:
            return Drive()
        if any(type(event) is HitRobot and event.my_fault for event in obs.events):
            self._back_until = obs.time + BACKING_TURNS
        ahead = math.copysign(math.inf, math.cos(view.bearing - obs.heading))
        turn = math.remainder(view.bearing - obs.heading, math.pi)
        return Drive(-ahead if obs.time < self._back_until else ahead, turn)
