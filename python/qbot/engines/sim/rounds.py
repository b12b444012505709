"""The course of a round: placing the robots, one turn in the engine's order, and the decision."""

import math
from typing import Any

import numpy as np

from qbot.engines.frames import BATTLE_ENDED, ROUND_ENDED, WIN
from qbot.engines.sim.boxes import boxes_overlap, place_box
from qbot.engines.sim.bullets import drop_spent, fire, update_bullets
from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.java_random import next_double, set_seed, skip_shuffle
from qbot.engines.sim.ledger import mourn, post
from qbot.engines.sim.motion import face, move_robots
from qbot.engines.sim.partners import think
from qbot.engines.sim.radar import scan_all
from qbot.engines.sim.state import GROUP, SEAT, Arena, Arenas, Field, Robot
from qbot.game.rules import MAX_TURN_RATE, MAX_VELOCITY, ROBOT_SIZE, START_ENERGY, START_GUN_HEAT
from qbot.jit import inlined

TURNS_UNTIL_HALT = 121
"""After the decision. A winner's answer to this turn is its last."""
TURNS_UNTIL_END = 150
LAST_SURVIVOR_POINTS = 10.0


@inlined  # Numba cannot return a tuple that holds a record
def arena_at(arenas: Arenas, row: int) -> Arena:
    fields, robots, bullets, events, order, picks = arenas
    at = np.uint64(row)  # spares the checks for a negative index
    return Arena(fields[at], robots[at], bullets[at], events[np.uint64(row % GROUP)], order, picks)


@cold
def start_round(arena: Arena, seed: int, starts: Any) -> None:
    """`starts` has a row of x, y and heading for each robot; NaN asks for a random start."""
    field, robots = arena.field, arena.robots
    field.time = field.decided_at = field.inactive_turns = 0
    field.bullet_count = field.spent_count = field.event_count = 0
    field.lost_energy, field.alive_count = 0.0, len(robots)
    set_seed(field, seed)
    for place in range(len(robots)):
        robot = robots[place]
        robot.x, robot.y, heading = starts[place, 0], starts[place, 1], starts[place, 2]
        while math.isnan(heading) or _is_taken(arena, place):
            robot.x = ROBOT_SIZE + next_double(field) * (field.width - 2 * ROBOT_SIZE)
            robot.y = ROBOT_SIZE + next_double(field) * (field.height - 2 * ROBOT_SIZE)
            heading = math.tau * next_double(field)
        _make_ready(robot, heading)
    skip_shuffle(field, len(robots))
    _let_partners_think(arena)


@hot
def _is_taken(arena: Arena, place: int) -> bool:
    place_box(arena.robots[place])
    taken = False
    for other in range(place):
        taken |= boxes_overlap(arena.robots[place], arena.robots[other])
    return taken


@hot
def _make_ready(robot: Robot, heading: float) -> None:
    face(robot, heading)
    robot.gun_heading = robot.radar_heading = heading
    robot.energy, robot.gun_heat = START_ENERGY, START_GUN_HEAT
    robot.max_velocity, robot.max_turn_rate = MAX_VELOCITY, MAX_TURN_RATE
    robot.velocity = robot.firepower = robot.distance_remaining = 0.0
    robot.turn_remaining = robot.gun_turn_remaining = robot.radar_turn_remaining = 0.0
    robot.alive = robot.adjust_gun_for_body = robot.adjust_radar_for_gun = robot.adjust_radar_for_body = True
    robot.scanning = robot.rammed = robot.overdriving = robot.stopped = False
    robot.shots = robot.mood = robot.died_at = robot.rank = 0
    robot.survival = robot.last_survivor_bonus = 0.0
    robot.bullet_damage = robot.bullet_bonus = robot.ram_damage = robot.ram_bonus = 0.0
    for other in range(len(robot.damage_to)):
        robot.damage_to[other] = 0.0


@hot
def play_turn(arenas: Arenas, rows: Any) -> None:
    """Plays a turn in each of `rows`, whose seats have had their orders. The arenas then hold its events.

    One phase is done everywhere before the next, so that the processor can overlap the arenas' arithmetic.
    """
    for row in rows:
        _fire_guns(arena_at(arenas, row))
    for row in rows:
        update_bullets(arena_at(arenas, row))
    for row in rows:
        move_robots(arena_at(arenas, row))
    for row in rows:
        scan_all(arena_at(arenas, row))
    for row in rows:
        _close_turn(arena_at(arenas, row))


@hot
def _fire_guns(arena: Arena) -> None:
    field, robots = arena.field, arena.robots
    field.event_count = field.death_count = 0
    if field.spent_count:
        drop_spent(arena)
    # A halted robot's last order stands, so it fires again whenever its gun has cooled.
    halted = is_halted(field, field.time)
    field.time += 1
    for place in range(len(robots)):
        robot = robots[place]
        if robot.firepower > 0.0:
            if robot.gun_heat == 0.0 and robot.energy > 0.0:
                fire(arena, place)
            if not halted:
                robot.firepower = 0.0


@hot
def _close_turn(arena: Arena) -> None:
    field = arena.field
    if field.death_count:
        mourn(arena)
        if field.alive_count <= 1 and not field.decided_at:
            _decide(arena)
    field.inactive_turns += 1
    skip_shuffle(field, len(arena.robots))
    if not is_halted(field, field.time - 1):
        _let_partners_think(arena)


@hot
def is_halted(field: Field, time: int) -> bool:
    """Whether the robots have had their last observation by `time`."""
    return field.decided_at > 0 and time >= field.decided_at + TURNS_UNTIL_HALT


@hot
def is_over(field: Field) -> bool:
    return field.decided_at > 0 and field.time >= field.decided_at + TURNS_UNTIL_END


@hot
def _let_partners_think(arena: Arena) -> None:
    for place in range(len(arena.robots)):
        if arena.robots[place].partner != SEAT and arena.robots[place].alive:
            think(arena, place)


@cold
def _decide(arena: Arena) -> None:
    field, robots = arena.field, arena.robots
    field.decided_at = field.time
    skip_shuffle(field, len(robots))
    for place in range(len(robots)):
        post(arena, place, ROUND_ENDED)
        if robots[place].alive:
            robots[place].rank = 1
            robots[place].last_survivor_bonus = LAST_SURVIVOR_POINTS * (len(robots) - 1)
            post(arena, place, WIN)
        if field.round_number + 1 == field.round_count:
            post(arena, place, BATTLE_ENDED)
