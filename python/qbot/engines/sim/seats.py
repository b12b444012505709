"""A single battle's kernels: commands in, frames out, both in the layout of `qbot.engines.frames`."""

from typing import Any

import numpy as np

from qbot.engines import frames as f
from qbot.engines.sim.compiling import cold, entry, hot
from qbot.engines.sim.orders import limit_turn_rate, obey, obey_flags
from qbot.engines.sim.rounds import arena_at, is_halted, is_over, play_turn, start_round
from qbot.engines.sim.state import SEAT, Arena, Arenas, Event
from qbot.game.geometry import direction, relative_angle

LONGEST_EVENT = 14

_PRIORITY = np.zeros(f.SKIPPED_TURN + 1, np.int64)
for _kind, _priority in {
    f.ROUND_ENDED: 110,
    f.WIN: 100,
    f.BATTLE_ENDED: 100,
    f.ROBOT_DEATH: 70,
    f.BULLET_MISSED: 60,
    f.BULLET_HIT_BULLET: 55,
    f.BULLET_HIT: 50,
    f.HIT_ROBOT: 40,
    f.HIT_WALL: 30,
    f.HIT_BY_BULLET: 20,
    f.SCANNED_ROBOT: 10,
    f.DEATH: -1,
}.items():
    _PRIORITY[_kind] = _priority
_STATUS, _STATUS_PRIORITY = -1, 99
"""Robocode sorts a status event along with the rest. No brain gets it, but it can change their order."""


@entry
def advance(arenas: Arenas, starts: Any, commands: Any, frames: Any, seed: int, turns: int) -> bool:
    """Starts a round from `seed` if `turns` is 0, else plays that many turns. Returns whether it is over.

    `commands` and `frames` have a row for each seat. A command is obeyed once, and is then emptied.
    A frame follows its length: 0 for a seat that is halted, and negative for one that has died, whose frame
    goes on holding its last events.
    """
    arena = arena_at(arenas, 0)
    if turns == 0:
        start_round(arena, seed, starts)
    for _ in range(max(turns, 1)):
        halted = turns > 0 and is_halted(arena.field, arena.field.time)
        if turns > 0 and not is_over(arena.field):
            _take_commands(arena, commands, frames)
            play_turn(arenas, (0,))
        _write_frames(arena, frames, halted)
        if is_over(arena.field):
            return True
    return False


@hot
def _take_commands(arena: Arena, commands: Any, frames: Any) -> None:
    seat = 0
    for place in range(len(arena.robots)):
        robot = arena.robots[place]
        if robot.partner == SEAT:
            command = commands[seat]
            if frames[seat, 0] > 0:
                if command[7]:
                    obey_flags(robot, int(command[7]))
                limit_turn_rate(robot, command[6])
                obey(robot, (command[0], command[1], command[2], command[3], command[4], command[5]))
            for at in range(7):
                command[at] = np.nan
            command[7] = 0.0
            seat += 1


@hot
def _write_frames(arena: Arena, frames: Any, halted: bool) -> None:
    seat = 0
    for place in range(len(arena.robots)):
        robot = arena.robots[place]
        if robot.partner == SEAT:
            if halted:
                frames[seat, 0] = min(frames[seat, 0], 0.0)
            elif robot.alive or robot.died_at == arena.field.time:
                length = _write_frame(arena, place, frames[seat]) - 1
                frames[seat, 0] = length if robot.alive else -length
            seat += 1


@cold
def _write_frame(arena: Arena, place: int, frame: Any) -> int:
    """Returns where the frame ends."""
    field, r, queue = arena.field, arena.robots[place], arena.picks
    at = _put(frame, 1, (float(field.round_number), float(field.time), r.x, r.y, r.heading, r.velocity))
    others = float(field.alive_count - r.alive)
    at = _put(frame, at, (r.energy, r.gun_heading, r.gun_heat, r.radar_heading, r.distance_remaining, r.turn_remaining))
    _put(frame, at, (r.gun_turn_remaining, r.radar_turn_remaining, others, 0.0, float(field.round_count), 0.0))
    at = f.STATUS_SIZE + 2
    queue[0], queued = _STATUS, 1
    for index in range(field.event_count):
        event = arena.events[index]
        if event.to == place and event.kind == f.BULLET_FIRED:
            at = _write_event(arena, event, frame, at)
        elif event.to == place:
            queue[queued] = index
            queued += 1
    _sort(arena, queue, queued)
    for turn in range(queued):
        if queue[turn] != _STATUS:
            at = _write_event(arena, arena.events[queue[turn]], frame, at)
    return at


@cold
def _write_event(arena: Arena, event: Event, frame: Any, at: int) -> int:
    kind, other = event.kind, float(event.other)
    frame[f.STATUS_SIZE + 1] += 1
    frame[at], frame[at + 1] = kind, arena.field.time
    at += 2
    if kind == f.SCANNED_ROBOT:
        robot, seen = arena.robots[event.to], arena.robots[event.other]
        bearing = relative_angle(direction(robot.x, robot.y, seen.x, seen.y) - robot.heading)
        at = _put(frame, at, (other, seen.energy, bearing, event.amount, seen.heading, seen.velocity))
        frame[at] = 0.0  # the simulator has no sentries
        return at + 1
    if kind == f.HIT_ROBOT:
        frame[at], frame[at + 1] = other, event.bearing
        frame[at + 2], frame[at + 3] = event.amount, event.my_fault
        return at + 4
    if kind == f.HIT_WALL or kind == f.ROBOT_DEATH:
        frame[at] = event.bearing if kind == f.HIT_WALL else other
        return at + 1
    if kind == f.BULLET_HIT:
        frame[at], frame[at + 1] = other, event.amount
        return _write_bullet(arena, event, event.bullet, frame, at + 2)
    if kind == f.HIT_BY_BULLET:
        frame[at] = event.bearing
        return _write_bullet(arena, event, event.bullet, frame, at + 1)
    if kind == f.BULLET_FIRED or kind == f.BULLET_MISSED or kind == f.BULLET_HIT_BULLET:
        at = _write_bullet(arena, event, event.bullet, frame, at)
    return _write_bullet(arena, event, event.other, frame, at) if kind == f.BULLET_HIT_BULLET else at


@cold
def _write_bullet(arena: Arena, event: Event, index: int, frame: Any, at: int) -> int:
    bullet = arena.bullets[index]
    number = float(bullet.number) if bullet.owner == event.to else 0.0
    x, y = (bullet.last_x, bullet.last_y) if event.kind == f.BULLET_FIRED else (bullet.x, bullet.y)
    return _put(frame, at, (number, float(bullet.owner), x, y, bullet.heading, bullet.power))


@hot
def _put(frame: Any, at: int, values: tuple[float, ...]) -> int:
    for offset in range(len(values)):
        frame[at + offset] = values[offset]
    return at + len(values)


@hot
def _sort(arena: Arena, queue: Any, count: int) -> None:
    """Sorts as Java sorts a short list: it keeps the opening run, and inserts the rest by bisection.

    The method matters, because scans less than a pixel apart count as equal, which is no total order.
    """
    if count < 2:
        return
    falling = _goes_before(arena, queue[1], queue[0])
    run = 2
    while run < count and _goes_before(arena, queue[run], queue[run - 1]) == falling:
        run += 1
    if falling:
        for low in range(run // 2):
            queue[low], queue[run - 1 - low] = queue[run - 1 - low], queue[low]
    for end in range(run, count):
        newcomer, low, high = queue[end], 0, end
        while low < high:
            middle = (low + high) // 2
            if _goes_before(arena, newcomer, queue[middle]):
                high = middle
            else:
                low = middle + 1
        for at in range(end, low, -1):
            queue[at] = queue[at - 1]
        queue[low] = newcomer


@cold
def _goes_before(arena: Arena, one: int, other: int) -> bool:
    priority = _STATUS_PRIORITY if one == _STATUS else _PRIORITY[arena.events[one].kind]
    other_priority = _STATUS_PRIORITY if other == _STATUS else _PRIORITY[arena.events[other].kind]
    if priority != other_priority:
        return bool(priority > other_priority)
    first, second = arena.events[one], arena.events[other]
    if first.kind == f.SCANNED_ROBOT:
        return bool(first.amount - second.amount <= -1.0)
    return bool(first.kind == f.HIT_ROBOT and first.my_fault and not second.my_fault)
