"""Where a robot will be if it goes on as it does."""

import math

from qbot.game.rules import HALF_ROBOT
from qbot.jit import kernel


@kernel
def intercept(
    x: float,
    y: float,
    speed: float,
    target: tuple[float, float, float, float],
    turning: float,
    width: float,
    height: float,
) -> float:
    """The heading on which a bullet from (`x`, `y`) meets a robot that keeps its pace and stops at a wall.

    `target` is its x, y, heading and velocity; `turning` is its change of heading each turn.
    """
    at_x, at_y, heading, velocity = target
    step_x, step_y = velocity * math.sin(heading), velocity * math.cos(heading)
    sine, cosine = math.sin(turning), math.cos(turning)
    flown = speed
    while flown * flown < (at_x - x) ** 2 + (at_y - y) ** 2:
        flown += speed
        step_x, step_y = step_x * cosine + step_y * sine, step_y * cosine - step_x * sine
        free_x, free_y = at_x + step_x, at_y + step_y
        at_x = min(max(free_x, HALF_ROBOT), width - HALF_ROBOT)
        at_y = min(max(free_y, HALF_ROBOT), height - HALF_ROBOT)
        if abs(at_x - free_x) + abs(at_y - free_y) > 1e-3:
            break
    return math.atan2(at_x - x, at_y - y)


@kernel
def closest_approach(
    x: float, y: float, robot: tuple[float, float, float, float], turning: float, turns: int, field: tuple[float, float]
) -> float:
    """How near to (`x`, `y`) a robot comes within so many turns, if it keeps its pace and its rate of turn."""
    at_x, at_y, heading, velocity = robot
    nearest = math.hypot(at_x - x, at_y - y)
    for _ in range(turns):
        heading += turning
        at_x = min(max(at_x + velocity * math.sin(heading), HALF_ROBOT), field[0] - HALF_ROBOT)
        at_y = min(max(at_y + velocity * math.cos(heading), HALF_ROBOT), field[1] - HALF_ROBOT)
        nearest = min(nearest, math.hypot(at_x - x, at_y - y))
    return nearest
