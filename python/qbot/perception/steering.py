"""Driving round a point without touching the walls, both for real and in prediction."""

import math

from qbot.game.geometry import relative_angle, rough_direction
from qbot.game.physics import next_velocity, turn_rate
from qbot.game.rules import HALF_ROBOT
from qbot.jit import kernel

WALL_MARGIN = HALF_ROBOT + 1.5
STICK = 125.0
"""How far ahead the way must be clear: a little over the radius of the tightest turn at full speed."""

Body = tuple[float, float, float, float]
"""A robot's x, y, heading and velocity."""
Field = tuple[float, float]


@kernel
def along_walls(x: float, y: float, dx: float, dy: float, side: float, stick: float, field: Field) -> float:
    """The heading of the unit vector (`dx`, `dy`), turned clockwise (`side` 1) or back until it is clear."""
    north, east = (field[1] - WALL_MARGIN - y) / stick, (field[0] - WALL_MARGIN - x) / stick
    south, west = (y - WALL_MARGIN) / stick, (x - WALL_MARGIN) / stick
    for _ in range(2):  # in a corner, turning from one wall leads into the next
        if dy > north:
            dx, dy = side * math.sqrt(1 - north * north), north
        if dx > east:
            dx, dy = east, -side * math.sqrt(1 - east * east)
        if -dy > south:
            dx, dy = -side * math.sqrt(1 - south * south), -south
        if -dx > west:
            dx, dy = -west, side * math.sqrt(1 - west * west)
    return rough_direction(dx, dy)


@kernel
def orbit(body: Body, x: float, y: float, side: float, outward: float, field: Field) -> tuple[float, float]:
    """The `ahead` and `turn` that circle (`x`, `y`) clockwise (`side` 1) or anticlockwise (-1).

    `outward` is the pixels to move away from that point for each pixel round it.
    """
    away_x, away_y = body[0] - x, body[1] - y
    dx, dy = side * away_y + outward * away_x, outward * away_y - side * away_x
    length = math.sqrt(dx * dx + dy * dy) + 1e-9
    return steer(body[2], along_walls(body[0], body[1], dx / length, dy / length, side, STICK, field))


@kernel
def steer(heading: float, course: float) -> tuple[float, float]:
    """The `ahead` and `turn` that follow `course`, backwards if that takes less turning."""
    turn = relative_angle(course - heading)
    if abs(turn) > math.pi / 2:
        return -math.inf, relative_angle(turn + math.pi)
    return math.inf, turn


@kernel
def advance(body: Body, ahead: float, turn: float, max_velocity: float, field: Field) -> Body:
    """The robot a turn later. A wall stops it."""
    x, y, heading, velocity = body
    rate = turn_rate(velocity)
    heading += min(max(turn, -rate), rate)
    velocity = next_velocity(velocity, ahead, max_velocity)
    free_x, free_y = x + velocity * math.sin(heading), y + velocity * math.cos(heading)
    x = min(max(free_x, HALF_ROBOT), field[0] - HALF_ROBOT)
    y = min(max(free_y, HALF_ROBOT), field[1] - HALF_ROBOT)
    return x, y, heading, velocity if x == free_x and y == free_y else 0.0
