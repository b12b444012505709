"""What each radar sweeps over."""

import math

from qbot.engines.frames import SCANNED_ROBOT
from qbot.engines.sim.boxes import crosses_box
from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.java_random import shuffle, skip_shuffle
from qbot.engines.sim.ledger import post
from qbot.engines.sim.state import Arena, Robot
from qbot.game.geometry import absolute_angle, relative_angle, rough_direction
from qbot.game.rules import HALF_ROBOT, RADAR_RANGE, ROBOT_SIZE

# Seen from a distance d above `_CLOSE`, a box covers more than `_HALF_SIDE` pixels of the circle through its
# centre, to either side, and less than `_HALF_DIAGONAL` + `_BULGE` / d. Both allow for `rough_direction`.
_CLOSE, _HALF_SIDE, _HALF_DIAGONAL, _BULGE = 30.0, 17.9, 25.5, 160.0
_DIAMETER = 2 * RADAR_RANGE


@hot
def scan_all(arena: Arena) -> None:
    count = len(arena.robots)
    _shuffle_in_melee(arena, arena.order)
    for turn in range(count):
        place = arena.order[turn] if count > 2 else turn
        robot = arena.robots[place]
        _shuffle_in_melee(arena, arena.picks)
        if robot.alive and robot.scanning:
            robot.scanning = False
            for pick in range(count):
                other = arena.picks[pick] if count > 2 else pick
                if other != place and arena.robots[other].alive and _sees(robot, arena.robots[other]):
                    dx, dy = arena.robots[other].x - robot.x, arena.robots[other].y - robot.y
                    event = post(arena, place, SCANNED_ROBOT)
                    event.other, event.amount = other, math.sqrt(dx * dx + dy * dy)


@hot
def _shuffle_in_melee(arena: Arena, order: object) -> None:
    """The order of scans only breaks ties between two targets, which a duel does not have."""
    if len(arena.robots) > 2:
        shuffle(arena.field, order, len(arena.robots))
    else:
        skip_shuffle(arena.field, len(arena.robots))


@hot
def _sees(robot: Robot, target: Robot) -> bool:
    """Settles the clear cases without trigonometry."""
    sweep = relative_angle(robot.radar_heading - robot.last_radar_heading)
    dx, dy = target.left + HALF_ROBOT - robot.x, target.bottom + HALF_ROBOT - robot.y
    distance = math.sqrt(dx * dx + dy * dy)
    off_middle = abs(relative_angle(rough_direction(dx, dy) - robot.last_radar_heading - sweep / 2))
    outside = (off_middle - abs(sweep) / 2) * distance
    if distance > _CLOSE and (outside - _HALF_DIAGONAL) * distance > _BULGE:
        return False
    return (_CLOSE < distance < RADAR_RANGE and outside < _HALF_SIDE) or _sector_touches(robot, sweep, target)


@cold
def _sector_touches(robot: Robot, sweep: float, target: Robot) -> bool:
    """The exact test. Starts at round numbers put a box right on the beam's edge, where rounding decides.

    So it works as Robocode does: in degrees from the x axis, and in parts of the square around the radar's range.
    """
    start = 180.0 * absolute_angle(robot.last_radar_heading - math.pi / 2) / math.pi
    extent = 180.0 * sweep / math.pi
    west, south = robot.x - RADAR_RANGE, robot.y - RADAR_RANGE
    if _edge_crosses(west, south, -start, target):
        return True
    if extent == 0.0:
        return False
    if _edge_crosses(west, south, -start - extent, target):
        return True
    # Neither edge crosses the box, so a corner is inside, or else the rim bulges into the box's nearest side.
    left, right, bottom, top = target.left, target.left + ROBOT_SIZE, target.bottom, target.bottom + ROBOT_SIZE
    nearest = min(max(robot.x, left), right), min(max(robot.y, bottom), top)
    for x, y in (nearest, (left, bottom), (right, bottom), (left, top), (right, top)):
        if _sector_holds(start, extent, (x - west) / _DIAMETER - 0.5, (y - south) / _DIAMETER - 0.5):
            return True
    return False


@hot
def _edge_crosses(west: float, south: float, degrees: float, target: Robot) -> bool:
    angle = math.radians(degrees)
    end_x, end_y = west + (math.cos(angle) + 1.0) * RADAR_RANGE, south + (math.sin(angle) + 1.0) * RADAR_RANGE
    return crosses_box(target, west + RADAR_RANGE, south + RADAR_RANGE, end_x, end_y)


@hot
def _sector_holds(start: float, extent: float, x: float, y: float) -> bool:
    if x * x + y * y >= 0.25:
        return False
    off_middle = relative_angle(rough_direction(x, y) - math.radians(90.0 + start + extent / 2))
    if abs(off_middle) > math.radians(abs(extent) / 2) + 0.001:
        return False
    angle = -math.degrees(math.atan2(y, x))
    swept = (angle if angle > -180.0 else 180.0) - (start if start <= 180.0 else start - 360.0)
    swept *= math.copysign(1.0, extent)
    return (swept if swept >= 0.0 else swept + 360.0) < abs(extent)
