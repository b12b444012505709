"""The champion's movement."""

from numpy.random import Generator

from qbot.perception import View
from qbot.strategies.planning.planner import Planner
from qbot.strategies.strategy import Drive, Movement


class PathSurfing(Movement):
    """Follows the path of least danger through the next three waves, in the shadows of our own bullets.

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
        if view.enemy is None:
            return Drive()
        return self._planner.drive(view, view.enemy, self.distance, self.flatten)
