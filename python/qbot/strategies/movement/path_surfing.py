"""The champion's movement."""

import math

from numpy.random import Generator

from qbot.game.rules import MAX_VELOCITY
from qbot.perception import View
from qbot.strategies.planning.planner import Planner
from qbot.strategies.strategy import Drive, Movement

LOST = 12
BEAT = ((0.85, 0.85), (0.15, 0.85), (0.85, 0.15), (0.15, 0.15))


class PathSurfing(Movement):
    """Follows the path of least danger through the next four waves, in the shadows of our own bullets.

    It keeps up to `distance` from the enemy, and flees one that closes in. `flatten`, from 0 to 1, makes it
    also shun the guess factors at which earlier waves found us, beyond what the forecast already says.
    """

    name = "path-surfing"

    def __init__(self, distance: float = 650.0, flatten: float = 0.0) -> None:
        self.distance, self.flatten = distance, flatten

    def start_battle(self, view: View, rng: Generator) -> None:
        self._planner = view.tracker(Planner)
        self._planner.rng = rng

    def drive(self, view: View) -> Drive:
        if view.enemy is None or view.obs.time - view.enemy.pose.time > LOST:
            return _prowl(view) if view.obs.time > LOST and view.obs.others else Drive()
        return self._planner.drive(view, view.enemy, self.distance, self.flatten)


def _prowl(view: View) -> Drive:
    """Zigzags over a field that is wider than the radar's range."""
    obs, rules = view.obs, view.rules
    across, up = BEAT[int(obs.time * MAX_VELOCITY / math.hypot(rules.width, rules.height) / 0.7) % len(BEAT)]
    return Drive.towards(obs, across * rules.width, up * rules.height)
