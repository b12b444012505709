"""How robots and bullets move and what they cost. The simulator and the strategies share these functions."""

import math

from qbot.game.rules import ACCELERATION, DECELERATION, MAX_TURN_RATE, MAX_VELOCITY, MIN_FIREPOWER
from qbot.jit import kernel


@kernel
def bullet_speed(power: float) -> float:
    """A robot's last shot can be weaker than the least firepower, but it is no faster for that."""
    return 20.0 - 3.0 * max(power, MIN_FIREPOWER)


@kernel
def bullet_damage(power: float) -> float:
    return 4.0 * power + 2.0 * (power - 1.0) if power > 1.0 else 4.0 * power


@kernel
def bullet_refund(power: float) -> float:
    """The energy that a hit returns to the shooter."""
    return 3.0 * power


@kernel
def gun_heat(power: float) -> float:
    """The heat that a shot adds to the gun."""
    return 1.0 + power / 5.0


@kernel
def wall_damage(velocity: float) -> float:
    return max(abs(velocity) / 2.0 - 1.0, 0.0)


@kernel
def turn_rate(velocity: float) -> float:
    """The most that the body can turn in one turn."""
    return (0.4 + 0.6 * (1.0 - abs(velocity) / MAX_VELOCITY)) * MAX_TURN_RATE


@kernel
def next_velocity(velocity: float, distance: float, max_velocity: float) -> float:
    """The velocity on the next turn of a robot that has `distance` left to drive, which may be infinite."""
    sign = -1.0 if distance < 0.0 else 1.0
    velocity *= sign
    goal = min(_speed_that_stops_in(distance * sign), max_velocity)
    # When reversing, the part of the turn that braking leaves over goes into speeding up.
    braking = min(max(-velocity / DECELERATION, 0.0), 1.0)
    gain = braking * DECELERATION + (1.0 - braking) * ACCELERATION
    loss = DECELERATION if velocity >= 0.0 else ACCELERATION
    return sign * max(velocity - loss, min(goal, velocity + gain))


@kernel
def braking_distance(velocity: float) -> float:
    """How far a robot still rolls after this turn if it brakes as hard as it can."""
    speed = abs(velocity) - DECELERATION
    return max(speed, 0.0) + max(speed - DECELERATION, 0.0) + max(speed - 2 * DECELERATION, 0.0)


@kernel
def _speed_that_stops_in(distance: float) -> float:
    if distance >= 20.0:  # 8 + 6 + 4 + 2: room enough for full speed
        return MAX_VELOCITY
    turns = max(1.0, float(math.ceil((math.sqrt(4.0 * distance + 1.0) - 1.0) / 2.0)))
    return (turns - 1.0) * DECELERATION + (distance - turns * (turns - 1.0)) / turns
