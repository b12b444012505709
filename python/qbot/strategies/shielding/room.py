"""When it is safe to stand still, and when the gun can be spared to attack."""

import math
from inspect import unwrap

from qbot.game import physics
from qbot.game.rules import MAX_FIREPOWER, MAX_VELOCITY
from qbot.perception import Enemy, View
from qbot.perception.extrapolation import closest_approach

OPENING = 22
"""Until this turn, many robots drive at us only because they have not yet turned."""
NEAREST, ROOMY = 74.0, 130.0
"""No bullet can be blocked from nearer than the first. After we have left, we come back only with the second."""
HEAD_START = 14
"""Turns that we need to get away."""
ATTACKING_ROOM = 120.0
"""How far off a bullet must still be when our gun has cooled from an attack."""
_heat, _speed = unwrap(physics.gun_heat), unwrap(physics.bullet_speed)


def may_stay(view: View, enemy: Enemy) -> bool:
    return not _crowded(view, enemy, NEAREST)


def may_stop(view: View, enemy: Enemy) -> bool:
    if view.obs.time < OPENING and view.obs.velocity == 0:
        return not _crowded(view, enemy, NEAREST + 20)
    return not (_crowded(view, enemy, ROOMY) or outlasted(view, enemy))


def outlasted(view: View, enemy: Enemy) -> bool:
    """Against the weakest bullets a block saves no energy, so we need a lead to win by waiting."""
    theirs = enemy.pose.energy
    return view.obs.energy < (theirs + 2 if enemy.power < 0.12 else 0.1 * theirs / enemy.power + 1)


def can_spare_gun(view: View, enemy: Enemy) -> bool:
    """Whether it would cool from a heavy shot in time to block the enemy's next."""
    now = view.obs.time
    late = now + 2 + _heat(MAX_FIREPOWER) / view.rules.gun_cooling_rate - max(enemy.cool_at, now)
    return bool(view.distance - late * _speed(enemy.power) > ATTACKING_ROOM)


def warm_up() -> None:
    closest_approach(0.0, 0.0, (1.0, 1.0, 0.0, 0.0), 0.0, 1, (1.0, 1.0))


def _crowded(view: View, enemy: Enemy, nearest: float) -> bool:
    if view.distance > nearest + MAX_VELOCITY * HEAD_START or view.obs.time <= OPENING:
        return view.distance < nearest
    turning = math.remainder(enemy.pose.heading - enemy.poses[-2].heading, math.tau)
    field = float(view.rules.width), float(view.rules.height)
    return closest_approach(*view.obs[2:4], enemy.pose[1:5], turning, HEAD_START, field) < nearest
