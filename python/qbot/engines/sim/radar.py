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
    x, y = robot.x, robot.y
    # Robocode measures the arc from the x axis. The rounding of that decides a beam along a box's very edge.
    start = -absolute_angle(robot.last_radar_heading - math.pi / 2)
    start_x, start_y = RADAR_RANGE * math.cos(start), RADAR_RANGE * math.sin(start)
    if crosses_box(target, x, y, x + start_x, y + start_y):
        return True
    if sweep == 0.0:
        return False
    end_x, end_y = RADAR_RANGE * math.cos(start - sweep), RADAR_RANGE * math.sin(start - sweep)
    if crosses_box(target, x, y, x + end_x, y + end_y):
        return True
    # Neither edge crosses the box, so all of it that is in range lies on one side: ask its nearest point.
    dx = min(max(x, target.left), target.left + ROBOT_SIZE) - x
    dy = min(max(y, target.bottom), target.bottom + ROBOT_SIZE) - y
    after_start = (start_y * dx - start_x * dy) * sweep > 0.0
    before_end = (end_y * dx - end_x * dy) * sweep < 0.0
    in_front = start_x * dx + start_y * dy > 0.0
    return after_start and before_end and in_front and dx * dx + dy * dy < RADAR_RANGE * RADAR_RANGE
