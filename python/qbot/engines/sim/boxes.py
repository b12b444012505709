"""A robot's box, and what touches it. The box does not turn with the robot."""

import numpy as np

from qbot.engines.sim.compiling import hot
from qbot.engines.sim.state import Robot
from qbot.game.rules import HALF_ROBOT, ROBOT_SIZE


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
    """Whether a line segment has a point in the box or on its edge."""
    left, bottom = robot.left, robot.bottom
    gap_x = max(left - max(from_x, to_x), min(from_x, to_x) - (left + ROBOT_SIZE))
    gap_y = max(bottom - max(from_y, to_y), min(from_y, to_y) - (bottom + ROBOT_SIZE))
    if max(gap_x, gap_y) > 0.0:
        return False
    # The bounds overlap, so only the segment's own line can still separate the two.
    dx, dy = to_x - from_x, to_y - from_y
    offset = dx * (bottom + HALF_ROBOT - from_y) - dy * (left + HALF_ROBOT - from_x)
    return abs(offset) <= HALF_ROBOT * (abs(dx) + abs(dy))
