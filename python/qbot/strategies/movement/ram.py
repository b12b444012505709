"""Movement that uses the body as a weapon."""

import math

from qbot.game.events import HitRobot
from qbot.perception import View
from qbot.strategies.strategy import Drive, Movement


class RamMovement(Movement):
    """Drives into the target at full speed, backs off, and does it again."""

    name = "ram"
    backing_turns = 3

    def start_round(self) -> None:
        self._back_until = 0

    def drive(self, view: View) -> Drive:
        obs = view.obs
        if view.enemy is None:
            return Drive()
        if any(type(event) is HitRobot and event.my_fault for event in obs.events):
            self._back_until = obs.time + self.backing_turns
        ahead = math.copysign(math.inf, math.cos(view.bearing - obs.heading))
        turn = math.remainder(view.bearing - obs.heading, math.pi)
        return Drive(-ahead if obs.time < self._back_until else ahead, turn)


class PushMovement(RamMovement):
    """Rams without backing off, and so strikes on every turn instead of every tenth. Not one of the thesis's."""

    name = "push"
    backing_turns = 0
