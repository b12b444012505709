"""The five sparring partners. Like any robot, each knows only its own status and events."""

import math

from qbot.engines.frames import HIT_ROBOT, SCANNED_ROBOT
from qbot.engines.sim.compiling import hot
from qbot.engines.sim.orders import Orders, obey
from qbot.engines.sim.partner_names import PARTNERS
from qbot.engines.sim.state import Arena, Field, Robot
from qbot.game.geometry import relative_angle, rough_direction
from qbot.game.rules import HALF_ROBOT, MAX_FIREPOWER, MAX_VELOCITY

SITTING_DUCK, WALLS, SPIN_BOT, RAM_FIRE, TRACKER = range(len(PARTNERS))

KEEP = math.nan
FOR_EVER = math.inf
RIGHT_ANGLE = math.pi / 2
TRACKING_DISTANCE = 140.0

Sighting = tuple[float, float, float]
"""The nearest scanned robot's direction, distance and energy. The distance is infinite if there is none."""


@hot
def think(arena: Arena, place: int) -> None:
    """Gives the partner at `place` its orders for the next turn."""
    robot = arena.robots[place]
    if robot.partner == SITTING_DUCK:
        return
    seen, bumped = (0.0, math.inf, 0.0), False
    for index in range(arena.field.event_count):
        event = arena.events[index]
        if event.to == place and event.kind == SCANNED_ROBOT and event.amount < seen[1]:
            other = arena.robots[event.other]
            seen = (rough_direction(other.x - robot.x, other.y - robot.y), event.amount, other.energy)
        bumped |= (event.to == place) & (event.kind == HIT_ROBOT)
    if robot.partner == WALLS:
        orders = _walls(arena.field, robot, seen)
    elif robot.partner == SPIN_BOT:
        orders = _spin_bot(seen)
    elif robot.partner == RAM_FIRE:
        orders = _ram_fire(robot, seen, bumped)
    else:
        orders = _tracker(robot, seen)
    obey(robot, orders)


@hot
def _walls(field: Field, robot: Robot, seen: Sighting) -> Orders:
    """Drives round the edge of the field, gun pointing inward, and shoots whatever passes in front of it.

    Its `mood` counts the quarter turns of its course, and is negative while it goes anticlockwise.
    """
    fire = 2.0 if seen[1] < math.inf else KEEP
    if robot.distance_remaining > 1.0:  # under way, with gun and radar already in place or turning
        return KEEP, KEEP, KEEP, KEEP, fire, KEEP
    if field.time == 0:
        robot.mood = 4 + int(robot.heading / RIGHT_ANGLE + 0.5) % 4
    if robot.rammed:
        robot.mood = (robot.mood + 2) % 4 + (4 if robot.mood < 0 else -4)
    side, course = 1 if robot.mood > 0 else -1, robot.mood % 4
    room = (field.height - robot.y, field.width - robot.x, robot.y, robot.x)[course] - HALF_ROBOT - 1.0
    if room < 0.5 and robot.velocity == 0.0:
        robot.mood = (course + side) % 4 + 4 * side
        room = 0.0
    heading = robot.mood % 4 * RIGHT_ANGLE
    turn = relative_angle(heading - robot.heading)
    inward = heading + side * RIGHT_ANGLE
    gun, radar = relative_angle(inward - robot.gun_heading), relative_angle(inward - robot.radar_heading)
    ahead = max(room, 0.0) if abs(turn) < 1e-9 else 0.0
    return ahead, turn, gun, radar, fire, KEEP


@hot
def _spin_bot(seen: Sighting) -> Orders:
    """Drives in circles, gun and radar fixed to its body, and fires at full power at what it sweeps past."""
    carried = math.radians(6.25)  # what the body turns at this speed
    return FOR_EVER, carried, carried, carried, MAX_FIREPOWER if seen[1] < math.inf else KEEP, 5.0


@hot
def _ram_fire(robot: Robot, seen: Sighting, bumped: bool) -> Orders:
    """Drives into its enemy and fires on contact, but softly enough to leave the kill to a ram."""
    towards, distance, energy = seen
    if distance == math.inf:
        return KEEP, KEEP, KEEP, FOR_EVER, KEEP, KEEP
    turn, gun, radar = _turns_towards(robot, towards)
    ahead = distance + 5.0 if abs(turn) < RIGHT_ANGLE else 0.0
    power = min((energy - 0.5) / 6.0, MAX_FIREPOWER)
    return ahead, turn, gun, radar, power if bumped and power >= 0.1 else KEEP, KEEP


@hot
def _tracker(robot: Robot, seen: Sighting) -> Orders:
    """Follows its enemy at a short distance, and from there fires straight at it at full power."""
    towards, distance, _ = seen
    if distance == math.inf:
        return KEEP, KEEP, KEEP, FOR_EVER, KEEP, KEEP
    turn, gun, radar = _turns_towards(robot, towards)
    ahead = distance - TRACKING_DISTANCE if abs(turn) < RIGHT_ANGLE / 2 else 0.0
    on_target = distance < TRACKING_DISTANCE + 40.0 and abs(gun) * distance < HALF_ROBOT
    return ahead, turn, gun, radar, MAX_FIREPOWER if on_target else KEEP, MAX_VELOCITY


@hot
def _turns_towards(robot: Robot, towards: float) -> tuple[float, float, float]:
    """For body, gun and radar. The radar overshoots, so that it sweeps over the enemy on every turn."""
    radar = relative_angle(towards - robot.radar_heading)
    return (
        relative_angle(towards - robot.heading),
        relative_angle(towards - robot.gun_heading),
        radar + math.copysign(0.1, radar),
    )
