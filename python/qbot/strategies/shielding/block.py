"""The shot that meets a bullet whose heading is known."""

import math

from qbot.game.physics import bullet_speed
from qbot.game.rules import HALF_ROBOT
from qbot.jit import kernel
from qbot.perception.crossing import Ray

POWERS = (0.1, 0.15, 0.2, 0.3, 0.45)
"""They all leave the gun hot for 11 turns. Their speeds differ enough to move the meeting within a step."""
ENOUGH = 7.0
"""Pixels of the two bullets' steps that should overlap on the turn they meet."""

Block = tuple[float, float, int, float]
"""Our heading and power, the turn on which the bullets collide, and the tolerance: by how many radians the
other's heading may differ either way. The power is 0 if it cannot be stopped.
"""


@kernel
def find_block(bullet: Ray, most: float, x: float, y: float, time: int) -> Block:
    """For a shot from (`x`, `y`) at `time`, with a power of at most `most` if that will do.

    Parallels never meet, so the tolerance grows with our distance from the bullet's line.
    """
    start_x, start_y, start, their_speed, sine, cosine = bullet
    along = (x - start_x) * sine + (y - start_y) * cosine
    aside = (x - start_x) * cosine - (y - start_y) * sine
    # A step that reaches our box is a hit, whatever else it crosses.
    box = max(
        (abs(x - start_x) - HALF_ROBOT) / (abs(sine) + 1e-9), (abs(y - start_y) - HALF_ROBOT) / (abs(cosine) + 1e-9)
    )
    best, widest = (0.0, 0.0, time, 0.0), 0.0
    for power in POWERS:
        if widest > 0 and (power > most or widest > ENOUGH):
            break
        speed = bullet_speed(power)
        nearly = time + int((along - (time - start) * their_speed) / (speed + their_speed))
        for turn in range(max(nearly, time + 1), nearly + 5):
            far = along - math.sqrt(max(((turn - time - 1) * speed) ** 2 - aside**2, 0.0))
            near = along - math.sqrt(max(((turn - time) * speed) ** 2 - aside**2, 0.0))
            front = (turn - start) * their_speed
            low, high = max(near, front - their_speed), min(far, front)
            if high - low > widest and front < min(box, along - HALF_ROBOT) - 0.5:
                widest, radius = high - low, (low + high) / 2
                heading = math.atan2(start_x + radius * sine - x, start_y + radius * cosine - y)
                best = heading, power, turn, widest / 2 * abs(aside) / ((along - radius) * radius)
    return best
