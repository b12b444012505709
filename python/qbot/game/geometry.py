"""Angles and bearings. Angles are radians, clockwise from north: x grows with the sine, y with the cosine."""

import math

import numpy as np

from qbot.jit import kernel


@kernel
def relative_angle(angle: float) -> float:
    """The same direction in [-π, π), to the last bit as Robocode computes it."""
    if abs(angle) >= math.tau:
        angle = float(np.fmod(angle, math.tau))
    if angle >= math.pi:
        return angle - math.tau
    return angle + math.tau if angle < -math.pi else angle


@kernel
def absolute_angle(angle: float) -> float:
    """The same direction in [0, 2π), to the last bit as Robocode computes it."""
    if abs(angle) >= math.tau:
        angle = float(np.fmod(angle, math.tau))
    return angle if angle >= 0 else angle + math.tau


@kernel
def direction(from_x: float, from_y: float, to_x: float, to_y: float) -> float:
    """The heading that leads from one point to another, in [-π, π]."""
    return math.atan2(to_x - from_x, to_y - from_y)


@kernel
def project(x: float, y: float, heading: float, distance: float) -> tuple[float, float]:
    """The point `distance` away along `heading`."""
    return x + distance * math.sin(heading), y + distance * math.cos(heading)
