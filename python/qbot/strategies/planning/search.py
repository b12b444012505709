"""Improves a plan by trial and error. The best so far is kept from turn to turn, so the search never restarts."""

import math

import numpy as np

from qbot.game.rules import MAX_VELOCITY
from qbot.jit import inlined, kernel
from qbot.perception.forecast.layout import Doubles
from qbot.perception.steering import Field
from qbot.strategies.planning.paths import (
    COST,
    DX,
    DY,
    ENEMY_X,
    ENEMY_Y,
    HORIZON,
    LIMIT,
    REST,
    SIDE,
    STEPS,
    STICK,
    follow,
    price,
)

DICE = 17


@inlined
def _copy(source: Doubles, first: int, rows: int, target: Doubles, to: int) -> None:
    for row in range(rows):
        for column in range(source.shape[1]):
            target[to + row, column] = source[first + row, column]


@kernel
def _leg(
    plan: Doubles, first: int, last: int, there: Doubles, side: float, outward: float, limit: float, stick: float
) -> None:
    """Sets these steps to one straight run across the enemy's line of fire, `outward` radians away from it."""
    course = math.atan2(there[0] - there[ENEMY_X], there[1] - there[ENEMY_Y])
    course += side * (math.pi / 2 - outward)
    dx, dy = math.sin(course), math.cos(course)
    for step in range(first, last):
        plan[step, DX], plan[step, DY], plan[step, SIDE], plan[step, LIMIT], plan[step, STICK] = (
            dx,
            dy,
            side,
            limit,
            stick,
        )


@kernel
def _vary(best: Doubles, path: Doubles, fixed: int, steps: int, dice: Doubles, plan: Doubles) -> int:
    """Writes a variation of `best` into `plan`, and returns the first step that differs."""
    _copy(best, 0, HORIZON, plan, 0)
    kind, first = dice[0], fixed + int(max(1.25 * dice[1] - 0.25, 0.0) ** 1.5 * (steps - fixed - 1))
    if kind < 0.5:  # a new ending, of up to three legs
        start, side = first, 1.0 if dice[2] < 0.5 else -1.0
        near = math.hypot(path[first, 0] - path[first, ENEMY_X], path[first, 1] - path[first, ENEMY_Y]) < 250
        for leg in range(3):
            end = HORIZON if leg == 2 else min(start + 1 + int(dice[3 + leg] * 32), HORIZON)
            outward = (2.1 if near else 1.2) * dice[6 + leg] - 0.4
            limit = 0.0 if dice[9 + leg] < 0.25 else MAX_VELOCITY
            _leg(plan, start, end, path[min(start, steps)], side, outward, limit, 50 + 90 * dice[12])
            start, side = end, -side if dice[13 + leg] < 0.7 else side
    elif kind < 0.65:  # brake, or hurry, for a moment
        limit = MAX_VELOCITY if best[first, LIMIT] < MAX_VELOCITY else 0.0 if dice[3] < 0.6 else MAX_VELOCITY * dice[4]
        for step in range(first, min(first + 1 + int(dice[2] ** 2 * 8), HORIZON)):
            plan[step, LIMIT] = limit
    elif kind < 0.8:  # veer
        sine, cosine = math.sin(dice[3] - 0.5), math.cos(dice[3] - 0.5)
        for step in range(first, min(first + 3 + int(dice[2] * 30), HORIZON)):
            plan[step, DX] = best[step, DX] * cosine + best[step, DY] * sine
            plan[step, DY] = best[step, DY] * cosine - best[step, DX] * sine
    else:  # do the rest a little sooner or later
        shift = min(1 + int(dice[2] ** 2 * 4), HORIZON - first)
        if kind < 0.9:
            _copy(best, first + shift, HORIZON - first - shift, plan, first)
        else:
            _copy(plan, first, shift - 1, plan, first + 1)
            _copy(best, first, HORIZON - first - shift, plan, first + shift)
    return first


@kernel
def _hop(best: Doubles, path: Doubles, fixed: int, dice: Doubles, plan: Doubles) -> int:
    """Writes a plan of one short run, or none, and then rest."""
    _copy(best, 0, HORIZON, plan, 0)
    end = fixed + int(max(26 * dice[1] - 2, 0.0))
    _leg(plan, fixed, HORIZON, path[fixed], 1.0 if dice[2] < 0.5 else -1.0, 0.9 * dice[3] - 0.2, MAX_VELOCITY, 40.0)
    for step in range(end, HORIZON):
        plan[step, LIMIT] = 0.0
    return fixed


@kernel
def search(
    best: Doubles,
    path: Doubles,
    fixed: int,
    scene: Doubles,
    field: Field,
    waves: Doubles,
    sums: Doubles,
    dice: Doubles,
    plans: Doubles,
    costs: Doubles,
    spans: Doubles,
) -> None:
    """Tries a plan for each row of `dice`, keeping the first `fixed` steps. `path` comes with its first row.

    Leaves the cheapest in `best` and `path`, and all of them in `plans`, `costs` and `spans`.
    """
    steps, least = int(scene[STEPS]), math.inf
    trial = np.empty((HORIZON + 1, COST + 1))
    for tried in range(len(dice)):
        plan, first = plans[tried], 0
        if tried and scene[REST] and dice[tried, -1] < 0.4:
            first = _hop(best, path, fixed, dice[tried], plan)
        elif tried:
            first = _vary(best, path, fixed, steps, dice[tried], plan)
        else:
            _copy(best, first, HORIZON, plan, first)
        _copy(path, 0, first + 1, trial, 0)
        follow(plan, first, trial, scene, field)
        costs[tried] = price(trial, scene, waves, sums, spans, tried)
        if costs[tried] < least:
            least = costs[tried]
            _copy(plan, 0, HORIZON, best, 0)
            _copy(trial, 0, steps + 1, path, 0)
