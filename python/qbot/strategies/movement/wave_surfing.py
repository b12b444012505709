"""The true surfer of the thesis's appendix C."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from qbot.game.geometry import relative_angle
from qbot.game.rules import MAX_VELOCITY
from qbot.jit import kernel
from qbot.perception import View, Wave
from qbot.perception.steering import Body, Field, advance, orbit
from qbot.strategies.strategy import Drive, Movement

FACTORS = np.linspace(-1, 1, 47)
SPREAD = 0.1
"""How far, in guess factors, the danger of one hit reaches."""
MEMORY = 0.8
"""What is left of a segment's dangers after each new hit in it."""
PREFERRED_DISTANCE = 380.0
LONGEST_PREDICTION = 80


def _danger_around(factor: float) -> NDArray[np.float64]:
    return 1 / (1 + ((FACTORS - factor) / SPREAD) ** 2)


class WaveSurfing(Movement):
    """On every turn, heads whichever way meets the next wave where we have been hit least."""

    name = "wave-surfing"

    def start_battle(self, view: View, rng: Generator) -> None:
        self._field = float(view.rules.width), float(view.rules.height)
        # By our lateral velocity. Until we are hit, expect to be shot at head-on.
        self._dangers = [0.2 * _danger_around(0.0) for _ in range(3)]
        self._side = 1.0
        _surf((50.0, 50.0, 0.0, 0.0), (0.0, 0.0, 0.0, 20.0, 0.0, 1.0), self._dangers[0], 1.0, self._field)

    def observe(self, view: View) -> None:
        for wave in view.ended_waves:
            if wave.bullet:
                hit = _danger_around(wave.guess_factor(wave.bullet.heading))
                self._dangers[_segment(wave)] *= MEMORY
                self._dangers[_segment(wave)] += hit
                for dangers in self._dangers:
                    dangers += 0.1 * hit

    def drive(self, view: View) -> Drive:
        obs, pose = view.obs, view.me.pose
        for wave in view.waves:
            if wave.turns_to(pose) > 1:
                front = (
                    wave.x,
                    wave.y,
                    wave.radius(obs.time),
                    wave.speed,
                    wave.bearing,
                    wave.side * wave.escape,
                )
                dangers = self._dangers[_segment(wave)]
                break
        else:
            if view.enemy is None:
                return Drive()
            # A wave that has already passed leaves nothing to dodge: we just keep our distance.
            front, dangers = (*view.enemy.pose[1:3], math.inf, 1.0, 0.0, 1.0), self._dangers[0]
        self._side, ahead, turn = _surf(obs[2:6], front, dangers, self._side, self._field)
        return Drive(ahead, turn)


def _segment(wave: Wave) -> int:
    lateral = wave.lateral_velocity
    return (lateral > 2) + (lateral > 6)


@kernel
def _surf(
    start: Body,
    front: tuple[float, float, float, float, float, float],
    dangers: NDArray[np.float64],
    last_side: float,
    field: Field,
) -> tuple[float, float, float]:
    """The safer side, and its `ahead` and `turn`. `front` ends with the angle of guess factor 1."""
    x, y, radius, speed, bearing, escape = front
    outward = min(max(1 - math.hypot(start[0] - x, start[1] - y) / PREFERRED_DISTANCE, -0.4), 0.8)
    least, best = math.inf, last_side
    for side in (last_side, -last_side):
        body = start
        for turns in range(1, LONGEST_PREDICTION):
            ahead, turn = orbit(body, x, y, side, outward, field)
            body = advance(body, ahead, turn, MAX_VELOCITY, field)
            if (body[0] - x) ** 2 + (body[1] - y) ** 2 < (radius + (turns + 1) * speed) ** 2:
                break
        factor = relative_angle(math.atan2(body[0] - x, body[1] - y) - bearing) / escape
        danger = dangers[round((min(max(factor, -1.0), 1.0) + 1) / 2 * (len(dangers) - 1))]
        danger /= math.hypot(body[0] - x, body[1] - y) + 1
        if radius < math.inf and danger < least:
            least, best = danger, side
    ahead, turn = orbit(start, x, y, best, outward, field)
    return best, ahead, turn
