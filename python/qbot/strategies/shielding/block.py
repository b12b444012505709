"""The shot that meets a bullet whose heading is known."""

import math
from inspect import unwrap
from typing import NamedTuple

from qbot.game import physics
from qbot.game.rules import HALF_ROBOT
from qbot.perception import Wave

_speed = unwrap(physics.bullet_speed)

POWERS = (0.1, 0.15, 0.2, 0.3, 0.45)
ENOUGH = 7.0
"""Pixels of the two bullets' steps that should overlap on the turn they meet."""
TOO_CLOSE = HALF_ROBOT * math.sqrt(2) + 1


class Block(NamedTuple):
    heading: float
    power: float
    time: int
    """The turn on which the bullets collide."""


def find_block(wave: Wave, heading: float, x: float, y: float, time: int) -> Block | None:
    """For a shot from (`x`, `y`) at `time`, which must be a little off the bullet's line: parallels never meet."""
    sine, cosine = math.sin(heading), math.cos(heading)
    along = (x - wave.x) * sine + (y - wave.y) * cosine
    aside = (x - wave.x) * cosine - (y - wave.y) * sine
    best, widest = None, 0.0
    for power in POWERS:
        if best and (2 * power > wave.power or widest > ENOUGH):
            break
        speed = _speed(power)
        nearly = time + int((along - wave.radius(time)) / (speed + wave.speed))
        for turn in range(max(nearly, time + 1), nearly + 3):
            far, near = (along - math.sqrt(max(((turn - time - back) * speed) ** 2 - aside**2, 0.0)) for back in (1, 0))
            low, high = max(near, wave.radius(turn - 1)), min(far, wave.radius(turn))
            if high - low > widest and wave.radius(turn) < along - TOO_CLOSE:
                widest, radius = high - low, (low + high) / 2
                best = Block(math.atan2(wave.x + radius * sine - x, wave.y + radius * cosine - y), power, turn)
    return best
