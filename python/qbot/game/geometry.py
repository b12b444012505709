"""Angles and bearings. Angles are radians, clockwise from north: x grows with the sine, y with the cosine."""

import math

import numpy as np

from qbot.jit import kernel


@kernel
def relative_angle(angle: float) -> float:
    """The same direction in [-π, π), to the last bit as Robocode computes it."""
    angle = _within_a_circle(angle)
    if angle >= math.pi:
        return angle - math.tau
    return angle + math.tau if angle < -math.pi else angle


@kernel
def absolute_angle(angle: float) -> float:
    """The same direction in [0, 2π), to the last bit as Robocode computes it."""
    angle = _within_a_circle(angle)
    return angle if angle >= 0 else angle + math.tau


@kernel
def _within_a_circle(angle: float) -> float:
    if abs(angle) >= 2 * math.tau:
        return float(np.fmod(angle, math.tau))
    # As exact as `fmod`, and much quicker.
    return angle - math.copysign(math.tau, angle) if abs(angle) >= math.tau else angle


@kernel
def direction(from_x: float, from_y: float, to_x: float, to_y: float) -> float:
    """The heading that leads from one point to another, in [-π, π]."""
    return math.atan2(to_x - from_x, to_y - from_y)


@kernel
def rough_direction(dx: float, dy: float) -> float:
    """The heading of a vector, in [-π, π], to within 0.00002 and several times quicker than `direction`."""
    across, along = abs(dx), abs(dy)
    slope = min(across, along) / max(across, along, 1e-300)
    square = slope * slope
    # Hastings's polynomial for the arctangent on [0, 1].
    tail = 0.180141 - 0.085133 * square + 0.0208351 * (square * square)
    angle = slope * (0.999866 - 0.3302995 * square) + slope * (square * square) * tail
    angle = math.pi / 2 - angle if across > along else angle
    return math.copysign(math.pi - angle if dy < 0.0 else angle, dx)


@kernel
def project(x: float, y: float, heading: float, distance: float) -> tuple[float, float]:
    """The point `distance` away along `heading`."""
    return x + distance * math.sin(heading), y + distance * math.cos(heading)
