"""One step of many simulated duels against a sparring partner."""

import math
from typing import Any

from qbot.engines.frames import BULLET_HIT, HIT_BY_BULLET, HIT_ROBOT, HIT_WALL, SCANNED_ROBOT
from qbot.engines.sim.compiling import hot, threaded_entry
from qbot.engines.sim.hints import prefetch
from qbot.engines.sim.orders import obey
from qbot.engines.sim.rounds import arena_at, play_turn, start_round
from qbot.engines.sim.state import GROUP, Arena, Arenas, Robot
from qbot.envs.senses import NO_SCAN, Memory, last_reward, observe, orders_for
from qbot.game.physics import bullet_damage

PLAYING = -1
"""In `seeds`, for a duel that needs no new round."""
REFUSED = -1


@threaded_entry
def step_duels(
    arenas: Arenas,
    playing: Any,
    memories: Any,
    seeds: Any,
    starts: Any,
    outcomes: Any,
    turn_limit: int,
    first: int,
    last: int,
    actions: Any,
    features: Any,
    rewards: Any,
    terminated: Any,
    truncated: Any,
) -> int:
    """Steps the duels from `first` up to `last`, and returns how many episodes that ended.

    A duel with a seed in `seeds` starts a round instead of taking its action. If `actions` is empty, the
    others wait. A terminated duel's row of `outcomes` gets both scores, and 1 for a first place.
    `playing` is scratch.
    """
    if arenas.robots.shape[1] != 2:  # tells the compiler to unroll every loop over the robots
        return REFUSED
    ended = 0
    for low in range(first, last, GROUP):
        rows, count = range(low, min(low + GROUP, last)), 0
        for row in rows:
            if seeds[row] == PLAYING and len(actions):
                _prefetch_duel(arenas, min(row + GROUP, last - 1))
                a = actions[row]
                obey(arenas.robots[row, 0], orders_for(float(a[0]), float(a[1]), float(a[2]), float(a[3]), float(a[4])))
                playing[count] = row
                count += 1
        play_turn(arenas, playing[:count])
        for row in rows:
            arena = arena_at(arenas, row)
            if seeds[row] != PLAYING:
                start_round(arena, seeds[row], starts)
                seeds[row] = PLAYING
            elif not len(actions):
                continue
            paid = memories[row].paid
            rewards[row] = _sense(arena, memories[row], features[row])
            terminated[row], truncated[row] = arena.field.decided_at > 0, arena.field.time == turn_limit
            ended += terminated[row] | truncated[row]
            if terminated[row]:
                rewards[row] = _conclude(arena, paid, outcomes[row], features[row])
    return ended


@threaded_entry
def has_nan(values: Any) -> bool:
    found = False
    for at in range(len(values)):
        found |= math.isnan(values[at])
    return found


@hot
def _sense(arena: Arena, memory: Memory, out: Any) -> float:
    """Reads only the agent's own status and events, as `Senses.observe` does."""
    field, me = arena.field, arena.robots[0]
    scan = NO_SCAN
    dealt = taken = bumped = 0.0
    for index in range(field.event_count):
        event = arena.events[index]
        if event.to != 0:
            continue
        if event.kind == SCANNED_ROBOT:
            seen = arena.robots[event.other]
            scan = (seen.energy, seen.x, seen.y, seen.velocity * seen.sine, seen.velocity * seen.cosine)
        elif event.kind == BULLET_HIT:
            dealt += bullet_damage(arena.bullets[event.bullet].power)
        elif event.kind == HIT_BY_BULLET:
            taken += bullet_damage(arena.bullets[event.bullet].power)
        elif event.kind == HIT_WALL or event.kind == HIT_ROBOT:
            bumped = 1.0
    pose = (float(field.time), me.x, me.y, me.sine, me.cosine)
    status = (*pose, me.velocity, me.energy, me.gun_heading, me.gun_heat, me.radar_heading)
    return observe(memory, field.width, field.height, status, scan, (dealt, taken, bumped), out)


@hot
def _prefetch_duel(arenas: Arenas, row: int) -> None:
    """The processor foresees the other arrays, but not the bullets, of which most places are empty."""
    for index in range(min(8, arenas.bullets.shape[1])):
        prefetch(arenas.bullets[row, index])


@hot
def _conclude(arena: Arena, paid: float, outcome: Any, out: Any) -> float:
    me = arena.robots[0]
    outcome[0], outcome[1], outcome[2] = _points(me), _points(arena.robots[1]), me.rank == 1
    if not me.alive:
        for feature in range(len(out)):
            out[feature] = 0.0
    return last_reward(outcome[0], outcome[1], paid)


@hot
def _points(robot: Robot) -> float:
    damage = robot.bullet_damage + robot.ram_damage
    return damage + robot.survival + robot.ram_bonus + robot.bullet_bonus + robot.last_survivor_bonus
