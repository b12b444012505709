"""What a command does to a robot before the next turn: `AdvancedRobot`'s setters. NaN leaves a field out."""

import math

from qbot.engines import frames
from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.state import Robot
from qbot.game.rules import MAX_FIREPOWER, MAX_TURN_RATE, MAX_VELOCITY, MIN_FIREPOWER

Orders = tuple[float, float, float, float, float, float]
"""The first six fields of a `Command`: ahead, turn, gun, radar, fire, max_velocity."""


@hot
def obey(robot: Robot, orders: Orders) -> None:
    ahead, turn, gun, radar, fire, max_velocity = orders
    if not math.isnan(max_velocity):
        robot.max_velocity = min(abs(max_velocity), MAX_VELOCITY)
    if not math.isnan(gun):
        robot.gun_turn_remaining = gun
    if not math.isnan(radar):
        robot.radar_turn_remaining = radar
    if robot.energy > 0.0:
        if not math.isnan(ahead):
            robot.distance_remaining = ahead
        if not math.isnan(turn):
            robot.turn_remaining = turn
        if robot.gun_heat == 0.0 and not math.isnan(fire):
            robot.firepower = min(max(fire, MIN_FIREPOWER), MAX_FIREPOWER)


@hot
def limit_turn_rate(robot: Robot, rate: float) -> None:
    if not math.isnan(rate):
        # Robocode takes this one in degrees, which can change the last bit.
        robot.max_turn_rate = min(math.radians(math.degrees(min(abs(rate), 1.0))), MAX_TURN_RATE)


@cold
def obey_flags(robot: Robot, flags: int) -> None:
    """Comes before `obey`."""
    robot.adjust_gun_for_body = _switch(robot.adjust_gun_for_body, flags // frames.ADJUST_GUN_FOR_BODY)
    robot.adjust_radar_for_gun = _switch(robot.adjust_radar_for_gun, flags // frames.ADJUST_RADAR_FOR_GUN)
    robot.adjust_radar_for_body = _switch(robot.adjust_radar_for_body, flags // frames.ADJUST_RADAR_FOR_BODY)
    if flags & (frames.STOP | frames.OVERWRITE_STOP):
        if flags & frames.OVERWRITE_STOP or not robot.stopped:
            robot.saved_distance, robot.saved_turn = robot.distance_remaining, robot.turn_remaining
            robot.saved_gun_turn = robot.gun_turn_remaining
            robot.saved_radar_turn = robot.radar_turn_remaining
        robot.stopped = True
        robot.distance_remaining = robot.turn_remaining = 0.0
        robot.gun_turn_remaining = robot.radar_turn_remaining = 0.0
    if flags & frames.RESUME and robot.stopped:
        robot.stopped = False
        robot.distance_remaining, robot.turn_remaining = robot.saved_distance, robot.saved_turn
        robot.gun_turn_remaining, robot.radar_turn_remaining = robot.saved_gun_turn, robot.saved_radar_turn
    if flags & frames.SCAN:
        robot.scanning = True


@hot
def _switch(setting: bool, bits: int) -> bool:
    return bits & 1 == 1 if bits & 3 else setting
