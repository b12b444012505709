"""A robot's box, and what touches it. The box does not turn with the robot."""

import numpy as np

from qbot.engines.sim.compiling import hot
from qbot.engines.sim.state import Robot
from qbot.game.rules import HALF_ROBOT, ROBOT_SIZE

_MOST_CLIPS = 8


@hot
def place_box(robot: Robot) -> None:
    robot.left = float(np.float32(robot.x - HALF_ROBOT))
    robot.bottom = float(np.float32(robot.y - HALF_ROBOT))


@hot
def boxes_overlap(one: Robot, other: Robot) -> bool:
    """Boxes that only touch do not overlap."""
    return max(abs(one.left - other.left), abs(one.bottom - other.bottom)) < ROBOT_SIZE


@hot
def crosses_box(robot: Robot, from_x: float, from_y: float, to_x: float, to_y: float) -> bool:
    """Whether a line segment has a point in the box or on its edge.

    The start is clipped to the box's sides, x before y, as in Cohen and Sutherland's method. Java does the
    same, so a segment that only grazes the box is rounded to the same answer.
    """
    left, right, bottom, top = robot.left, robot.left + ROBOT_SIZE, robot.bottom, robot.bottom + ROBOT_SIZE
    for _ in range(_MOST_CLIPS):
        gap_x = max(left - max(from_x, to_x), min(from_x, to_x) - right)
        gap_y = max(bottom - max(from_y, to_y), min(from_y, to_y) - top)
        if max(gap_x, gap_y) > 0.0:
            return False
        if left <= to_x <= right and bottom <= to_y <= top:
            break
        x, y = min(max(from_x, left), right), min(max(from_y, bottom), top)
        if x != from_x:
            from_x, from_y = x, from_y + (x - from_x) * (to_y - from_y) / (to_x - from_x)
        elif y != from_y:
            from_x, from_y = from_x + (y - from_y) * (to_x - from_x) / (to_y - from_y), y
        else:
            break
    return True
