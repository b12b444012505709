"""How robots turn and drive, and what stops them: walls, other robots and the inactivity zap."""

import math

import numpy as np

from qbot.engines.frames import HIT_ROBOT, HIT_WALL
from qbot.engines.sim.boxes import boxes_overlap, place_box
from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.java_random import shuffle, skip_shuffle
from qbot.engines.sim.ledger import kill, post, set_energy, spend
from qbot.engines.sim.state import Arena, Robot
from qbot.game.geometry import absolute_angle, direction, relative_angle
from qbot.game.physics import braking_distance, next_velocity, turn_rate, wall_damage
from qbot.game.rules import GUN_TURN_RATE, HALF_ROBOT, MAX_VELOCITY, RADAR_TURN_RATE, RAM_DAMAGE, ROBOT_SIZE

NEAR = 1e-5
RIGHT_ANGLE = math.pi / 2
RAM_POINTS = 1.2
RAM_KILL_BONUS = 0.3
ZAP = 0.1
OUT_OF_REACH = ROBOT_SIZE + 2 * MAX_VELOCITY + 1.0


@hot
def move_robots(arena: Arena) -> None:
    field, robots = arena.field, arena.robots
    zapping = field.inactive_turns > field.inactivity_time
    # Of two robots that cannot meet or die, it does not matter which moves first.
    apart = max(abs(robots[0].x - robots[1].x), abs(robots[0].y - robots[1].y)) > OUT_OF_REACH
    shuffled = len(robots) > 2 or zapping or not apart
    if shuffled:
        shuffle(field, arena.order, len(robots))
    else:
        skip_shuffle(field, len(robots))
    for turn in range(len(robots)):
        place = arena.order[turn] if shuffled else turn
        if robots[place].alive:
            _move(arena, place, shuffled)
            if zapping:
                _zap(arena, place)
        else:
            skip_shuffle(field, len(robots))
    if field.refreshes_boxes:
        for place in range(len(robots)):
            if robots[place].rammed:
                place_box(robots[place])


@hot
def face(robot: Robot, heading: float) -> None:
    robot.heading, robot.sine, robot.cosine = heading, math.sin(heading), math.cos(heading)


@hot
def _move(arena: Arena, place: int, may_ram: bool) -> None:
    field, robot = arena.field, arena.robots[place]
    robot.gun_heat = max(robot.gun_heat - field.gun_cooling_rate, 0.0)
    robot.last_radar_heading = robot.radar_heading
    x, y, heading, gun_heading = robot.x, robot.y, robot.heading, robot.gun_heading
    turning = robot.turn_remaining != 0.0 and not robot.rammed
    if turning:
        _turn_body(robot)
    if turning or not _turret_is_at_rest(robot):
        _turn_gun_and_radar(robot)
    _drive(robot)
    if min(robot.x, robot.y) < HALF_ROBOT or robot.x > field.width - HALF_ROBOT or robot.y > field.height - HALF_ROBOT:
        _hit_wall(arena, place)
    robot.rammed = False
    if may_ram and robot.velocity != 0.0 and _overlaps_another(arena, robot):
        _ram(arena, place)
    else:
        skip_shuffle(field, len(arena.robots))
    moved = (robot.x != x) | (robot.y != y) | (robot.heading != heading) | (robot.gun_heading != gun_heading)
    robot.scanning |= moved | (robot.radar_heading != robot.last_radar_heading)


@hot
def _overlaps_another(arena: Arena, robot: Robot) -> bool:
    overlaps = 0
    for other in range(len(arena.robots)):
        overlaps += boxes_overlap(robot, arena.robots[other]) & arena.robots[other].alive
    return overlaps > 1  # its own box is always one


@hot
def _turn_body(robot: Robot) -> None:
    rate = min(robot.max_turn_rate, turn_rate(robot.velocity))
    angle = min(max(robot.turn_remaining, -rate), rate)
    robot.turn_remaining -= angle
    robot.gun_heading += angle
    robot.radar_heading += angle
    if robot.adjust_gun_for_body:
        robot.gun_turn_remaining -= angle
    if robot.adjust_radar_for_body:
        robot.radar_turn_remaining -= angle
    heading = absolute_angle(robot.heading + angle)
    square = np.rint(heading * (1 / RIGHT_ANGLE)) * RIGHT_ANGLE
    if (abs(heading - square) < NEAR) & (robot.turn_remaining == 0.0):
        heading = square if square < math.tau else 0.0
    face(robot, heading)


@hot
def _turret_is_at_rest(robot: Robot) -> bool:
    """A heading that has yet to be normalised counts as motion."""
    gun, radar = robot.gun_heading, robot.radar_heading
    normal = (min(gun, radar) >= 0.0) & (max(gun, radar) < math.tau)
    return normal & (robot.gun_turn_remaining == 0.0) & (robot.radar_turn_remaining == 0.0)


@hot
def _turn_gun_and_radar(robot: Robot) -> None:
    carried = min(max(robot.gun_turn_remaining, -GUN_TURN_RATE), GUN_TURN_RATE)
    robot.gun_turn_remaining -= carried
    robot.gun_heading = absolute_angle(robot.gun_heading + carried)
    if robot.adjust_radar_for_gun:
        robot.radar_turn_remaining -= carried
    own = min(max(robot.radar_turn_remaining, -RADAR_TURN_RATE), RADAR_TURN_RATE)
    robot.radar_turn_remaining -= own
    robot.radar_heading = absolute_angle(robot.radar_heading + carried + own)


@hot
def _drive(robot: Robot) -> None:
    distance = robot.distance_remaining
    velocity = next_velocity(robot.velocity, distance, robot.max_velocity)
    # A robot that could not stop in time does not drive back to where it should have stopped.
    if robot.overdriving and abs(velocity) < NEAR:
        distance = 0.0
    opposed = ((distance < 0.0) & (velocity > 0.0)) | ((distance > 0.0) & (velocity < 0.0))
    overshoots = braking_distance(velocity) > abs(distance)
    robot.overdriving = robot.overdriving if opposed else overshoots
    robot.velocity, robot.distance_remaining = velocity, distance - velocity
    if velocity != 0.0:
        robot.x += velocity * robot.sine
        robot.y += velocity * robot.cosine
        place_box(robot)


@cold
def _hit_wall(arena: Arena, place: int) -> None:
    field, robot = arena.field, arena.robots[place]
    right, top = field.width - HALF_ROBOT, field.height - HALF_ROBOT
    back_x = min(max(robot.x, HALF_ROBOT), right) - robot.x
    back_y = min(max(robot.y, HALF_ROBOT), top) - robot.y
    if back_x != 0.0 and not field.sees_both_walls:
        back_y = 0.0
    wall = 3 * RIGHT_ANGLE if back_x > 0.0 else RIGHT_ANGLE
    if back_y != 0.0:
        wall = math.pi if back_y > 0.0 else 0.0
    post(arena, place, HIT_WALL).bearing = relative_angle(wall - robot.heading)
    if robot.heading % RIGHT_ANGLE != 0.0:
        # Back along the heading, by as much as the deeper wall needs.
        slope = math.tan(robot.heading)
        if back_y == 0.0 or (back_x != 0.0 and abs(back_x / slope) > abs(back_y)):
            back_y = back_x / slope
        elif back_x == 0.0 or abs(back_y * slope) > abs(back_x):
            back_x = back_y * slope
    robot.x = min(max(robot.x + back_x, HALF_ROBOT), right)
    robot.y = min(max(robot.y + back_y, HALF_ROBOT), top)
    place_box(robot)
    set_energy(robot, robot.energy - wall_damage(robot.velocity))
    robot.velocity = robot.distance_remaining = 0.0


@cold
def _ram(arena: Arena, place: int) -> None:
    """Stops the robot at the first other that it overlaps and is driving towards, if any."""
    robot = arena.robots[place]
    shuffle(arena.field, arena.picks, len(arena.robots))
    for turn in range(len(arena.robots)):
        other = arena.picks[turn]
        victim = arena.robots[other]
        if other != place and victim.alive and boxes_overlap(robot, victim):
            angle = direction(robot.x, robot.y, victim.x, victim.y)
            off_course = abs(relative_angle(angle - robot.heading))
            if off_course < RIGHT_ANGLE if robot.velocity > 0.0 else off_course > RIGHT_ANGLE:
                _crash(arena, place, other, angle)
                return


@hot
def _crash(arena: Arena, place: int, other: int, angle: float) -> None:
    robot, victim = arena.robots[place], arena.robots[other]
    robot.x -= robot.velocity * robot.sine
    robot.y -= robot.velocity * robot.cosine
    robot.velocity = robot.distance_remaining = 0.0
    robot.rammed = True
    robot.ram_damage += RAM_POINTS
    robot.damage_to[other] += RAM_DAMAGE
    spend(arena.field, robot, RAM_DAMAGE)
    spend(arena.field, victim, RAM_DAMAGE)
    if victim.energy == 0.0:
        kill(arena, other)
        robot.ram_bonus += robot.damage_to[other] * RAM_KILL_BONUS
    event = post(arena, place, HIT_ROBOT)
    event.other, event.amount, event.my_fault = other, victim.energy, True
    event.bearing = relative_angle(angle - robot.heading)
    event = post(arena, other, HIT_ROBOT)
    event.other, event.amount, event.my_fault = place, robot.energy, False
    event.bearing = relative_angle(math.pi + angle - victim.heading)


@hot
def _zap(arena: Arena, place: int) -> None:
    robot = arena.robots[place]
    if robot.energy == 0.0:
        kill(arena, place)
    else:
        left = robot.energy - ZAP
        set_energy(robot, left if left >= ZAP else 0.0)
