"""The thesis's 432 states, and the same situation unsegmented for the network."""

import math
from bisect import bisect_left

import numpy as np

from qbot.game.rules import START_ENERGY
from qbot.game.spec import Rules
from qbot.learning.problem import State, perfect_hash
from qbot.perception import Pose, View
from qbot.perception.gun_waves import CLOSE, FAR

ENERGY_LIMITS = (10.0, 25.0, 45.0)
EDGE_WITHIN = 150.0
CORNER_WITHIN = 212.0
CENTRE, EDGE, CORNER = range(3)

_ENERGIES = ("0-10", "10-25", "25-45", "over 45")
_LOCATIONS = ("centre", "edge", "corner")
SEGMENTS = {
    "distance": ("close", "medium", "far"),
    "enemy energy": _ENERGIES,
    "own energy": _ENERGIES,
    "enemy location": _LOCATIONS,
    "own location": _LOCATIONS,
}
"""The digits of a state's number, lowest first, as in the thesis's hash index."""
SIZES = tuple(len(names) for names in SEGMENTS.values())
FEATURES = 7


def state_of(view: View) -> State:
    """An enemy that has not been seen counts as far away, in the centre and unhurt."""
    me, rules = view.me.pose, view.rules
    if view.enemy:
        enemy, distance = view.enemy.pose, view.distance
    else:
        enemy, distance = Pose(0, rules.width / 2, rules.height / 2, 0.0, 0.0, START_ENERGY), 1.25 * FAR
    enemy_gaps, own_gaps = _gaps(enemy, rules), _gaps(me, rules)
    digits = (
        bisect_left((CLOSE, FAR), distance),
        bisect_left(ENERGY_LIMITS, enemy.energy),
        bisect_left(ENERGY_LIMITS, me.energy),
        _location(*enemy_gaps),
        _location(*own_gaps),
    )
    features = (
        min(distance, 2 * FAR) / CLOSE - 1.5,
        enemy.energy / 50 - 1,
        me.energy / 50 - 1,
        *(min(gap / CORNER_WITHIN, 2) - 1 for gap in (*enemy_gaps, *own_gaps)),
    )
    return State(perfect_hash(digits, SIZES), np.array(features))


def _gaps(pose: Pose, rules: Rules) -> tuple[float, float]:
    """To the nearest wall and to the nearest corner."""
    across, up = min(pose.x, rules.width - pose.x), min(pose.y, rules.height - pose.y)
    return min(across, up), math.hypot(across, up)


def _location(to_wall: float, to_corner: float) -> int:
    return CORNER if to_corner <= CORNER_WITHIN else EDGE if to_wall <= EDGE_WITHIN else CENTRE
