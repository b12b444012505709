"""Where a robot has been, and for an enemy, when it fired."""

import math
from collections import deque
from inspect import unwrap
from typing import NamedTuple

from qbot.game import physics
from qbot.game.rules import (
    ACCELERATION,
    DECELERATION,
    HALF_ROBOT,
    MAX_FIREPOWER,
    MAX_VELOCITY,
    MIN_FIREPOWER,
    START_GUN_HEAT,
)
from qbot.game.spec import Rules

# Uncompiled: for one line of arithmetic, loading a kernel costs more than it ever saves.
_gun_heat, _wall_damage = unwrap(physics.gun_heat), unwrap(physics.wall_damage)

EPSILON = 1e-6
REMEMBERED = 64
LONGEST_GAP = 8
"""An energy drop that is seen after more turns than this is too old to place."""
ALIKE = 0.1
"""How far apart two firepowers may be and count as much the same."""


class Pose(NamedTuple):
    """A robot on one turn."""

    time: int
    x: float
    y: float
    heading: float
    velocity: float
    energy: float


class Track:
    """A robot's latest poses in this round. `pose` is the newest, and `poses[-2]` the one before."""

    def __init__(self, pose: Pose) -> None:
        self.pose = pose
        self.poses = deque((pose, pose, pose), REMEMBERED)
        self.forward = 1
        """The sign of the last velocity that was not zero."""
        self.reversed_at = pose.time

    def add(self, pose: Pose) -> None:
        if pose.velocity * self.forward < 0:
            self.forward = -self.forward
            self.reversed_at = pose.time
        self.pose = pose
        self.poses.append(pose)

    def at(self, time: int) -> Pose:
        """The last pose up to `time`, or the oldest that is remembered."""
        for pose in reversed(self.poses):
            if pose.time <= time:
                break
        return pose


class Enemy(Track):
    """Another robot. Bullets are invisible, so its shots are read from its energy."""

    def __init__(self, name: str, pose: Pose, rules: Rules) -> None:
        super().__init__(pose)
        self.name = name
        self.power = 2.0
        """Of its last shot."""
        self.cool_at = START_GUN_HEAT / rules.gun_cooling_rate
        """The time from which its gun can fire."""
        self.explained = 0.0
        """The energy that it is known to have gained since its last pose: refunds less damage."""
        self._rules = rules
        self._steadiness = 0.7
        """How often its firepower has been much the same as the last."""

    def see(self, pose: Pose, alone: bool) -> float:
        """Adds a pose, and returns the power of the shot fired since the last, or 0.

        `alone` says that no third robot can have taken its energy.
        """
        before = self.pose
        self.add(pose)
        drop = before.energy + self.explained - pose.energy
        self.explained = 0.0
        if drop < EPSILON or pose.time - before.time > LONGEST_GAP:
            return 0.0
        cool = pose.time - 1 > self.cool_at - EPSILON
        if self._hit_wall(before, pose):
            drop = self._beyond_wall_damage(drop, abs(before.velocity), before.time - self.cool_at) if cool else 0.0
        # The last of a robot's energy can go into a bullet that is weaker than the rules' least.
        least = EPSILON if pose.energy == 0 else MIN_FIREPOWER - EPSILON
        if not least < drop < MAX_FIREPOWER + EPSILON or not (cool or alone):
            return 0.0
        power = min(drop, MAX_FIREPOWER)
        self._steadiness += ((abs(power - self.power) < ALIKE) - self._steadiness) / 5
        self.power = power
        self.cool_at = before.time + _gun_heat(self.power) / self._rules.gun_cooling_rate
        return self.power

    def _hit_wall(self, before: Pose, pose: Pose) -> bool:
        if pose.velocity != 0 or abs(before.velocity) <= ACCELERATION:
            return False
        gap = min(pose.x, pose.y, self._rules.width - pose.x, self._rules.height - pose.y)
        return gap < HALF_ROBOT + 1e-3

    def _beyond_wall_damage(self, drop: float, speed: float, waited: float) -> float:
        """The speed of the crash is not seen, and only advanced robots are hurt: take the likeliest story.

        That is a shot much like the last, or none. Most robots fire as soon as their gun is cool, and this one's
        has been for `waited` turns.
        """
        speeds = (min(speed + ACCELERATION, MAX_VELOCITY), speed, max(speed - DECELERATION, 0.0), 0.0)
        best, most, steady = 0.0, 0.0, 0.95 * self._steadiness
        for crash, likelihood in zip(speeds, (1.0, 0.8, 0.35, 0.15), strict=True):
            rest: float = drop - _wall_damage(crash)
            if abs(rest) < EPSILON:
                rest, likelihood = 0.0, likelihood * (0.25 if waited < 1 - EPSILON else 30.0)
            elif MIN_FIREPOWER - EPSILON < rest < MAX_FIREPOWER + EPSILON:
                near = math.exp(-abs(rest - self.power) / ALIKE) / (2 * ALIKE)
                likelihood *= steady * near + (1 - steady) / MAX_FIREPOWER
            else:
                continue
            if likelihood > most:
                best, most = rest, likelihood
        return best
