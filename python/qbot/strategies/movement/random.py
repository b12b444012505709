"""Movement that follows no pattern."""

from numpy.random import Generator

from qbot.perception import View
from qbot.perception.steering import orbit
from qbot.strategies.strategy import Drive, Movement

SHORTEST_RUN, LONGEST_RUN = 8, 48
CLOSING = -0.15
NEAREST = 150.0


class RandomMovement(Movement):
    """Swings to and fro across the line to the target, for random lengths of time, slowly closing in."""

    name = "random"

    def start_battle(self, view: View, rng: Generator) -> None:
        self._rng = rng
        self._field = float(view.rules.width), float(view.rules.height)
        self._side = 1.0
        orbit((50.0, 50.0, 0.0, 0.0), 0.0, 0.0, 1.0, 0.0, self._field)

    def start_round(self) -> None:
        self._reverse_at = 0.0

    def drive(self, view: View) -> Drive:
        obs = view.obs
        if view.enemy is None:
            return Drive()
        if obs.time >= self._reverse_at:
            self._side = -self._side
            self._reverse_at = obs.time + self._rng.uniform(SHORTEST_RUN, LONGEST_RUN)
        there = view.enemy.pose
        outward = CLOSING if view.distance > NEAREST else -CLOSING
        return Drive(*orbit(obs[2:6], there.x, there.y, self._side, outward, self._field))
