"""Exact geometry of a wave: which of its bullets a robot would meet, and which one of our bullets would.

On each turn a bullet moves before the robots do, and hits if its step touches a robot's box.
"""

import math

from qbot.game.rules import HALF_ROBOT
from qbot.jit import kernel

Span = tuple[float, float]
"""The least and greatest tangent of the angle from a wave's bearing. Empty if the first is the greater."""
NOTHING = (math.inf, -math.inf)
Ray = tuple[float, float, float, float, float, float]
"""A bullet or wave: its origin's x and y, when it left, its speed, and its heading's sine and cosine."""


@kernel
def _widened(span: Span, x: float, y: float, wave: Ray) -> Span:
    tangent = (x * wave[5] - y * wave[4]) / max(x * wave[4] + y * wave[5], 1e-3)
    return min(span[0], tangent), max(span[1], tangent)


@kernel
def touched(span: Span, wave: Ray, x: float, y: float, time: float) -> Span:
    """`span`, widened by the bullets that are about to hit a robot that is at (`x`, `y`) at `time`."""
    x, y = x - wave[0], y - wave[1]
    inner = (time - wave[2]) * wave[3]
    outer = inner + wave[3]
    nearest = max(abs(x) - HALF_ROBOT, 0.0) ** 2 + max(abs(y) - HALF_ROBOT, 0.0) ** 2
    if nearest > outer * outer or (abs(x) + HALF_ROBOT) ** 2 + (abs(y) + HALF_ROBOT) ** 2 < inner * inner:
        return span
    if nearest == 0 and inner == 0:
        return -1e6, 1e6
    # The extremes lie at the box's corners, or where its edges cut the two circles.
    for sign in (-1.0, 1.0):
        edge_x, edge_y = x + sign * HALF_ROBOT, y + sign * HALF_ROBOT
        for corner_y in (y - HALF_ROBOT, y + HALF_ROBOT):
            if inner * inner <= edge_x * edge_x + corner_y * corner_y <= outer * outer:
                span = _widened(span, edge_x, corner_y, wave)
        for radius in (inner, outer):
            for_y, for_x = radius * radius - edge_x * edge_x, radius * radius - edge_y * edge_y
            cut_y = math.sqrt(for_y) if for_y >= 0 else math.inf
            cut_x = math.sqrt(for_x) if for_x >= 0 else math.inf
            for way in (-1.0, 1.0):
                if abs(way * cut_y - y) <= HALF_ROBOT:
                    span = _widened(span, edge_x, way * cut_y, wave)
                if abs(way * cut_x - x) <= HALF_ROBOT:
                    span = _widened(span, way * cut_x, edge_y, wave)
    return span


@kernel
def shadow(wave: Ray, bullet: Ray, reach: float) -> tuple[float, float, float, float]:
    """Four angles from the wave's bearing, in order one way or the other. `bullet` flies `reach` pixels.

    A bullet of the wave between the middle two is sure to collide with `bullet`. One between an outer
    pair collides half the time: the engine moves bullets in random order, so a step can meet the other
    bullet's step of the turn before.
    """
    x, y = bullet[0] - wave[0], bullet[1] - wave[1]
    closest = -(x * bullet[4] + y * bullet[5])
    miss = x * x + y * y - closest * closest
    last = max(min(reach, closest), 0.0)
    # The turn on which each passes the point `flown` along the bullet's way. Their gap only ever grows.
    ours, theirs = bullet[2] + 1, wave[2] + math.ceil(math.sqrt(x * x + y * y) / wave[3])
    flown = 0.0
    first = second = third = 0.0
    while ours - theirs < 2 and flown < last:
        gap = ours - theirs
        our_end = (ours - bullet[2]) * bullet[3]
        their_end = closest - math.sqrt(max(((theirs - 1 - wave[2]) * wave[3]) ** 2 - miss, 0.0))
        if our_end < their_end:
            ours += 1
        else:
            theirs -= 1
        flown = min(our_end, their_end, last)
        first = flown if gap < -1 else first
        second = flown if gap < 0 else second
        third = flown if gap < 1 else third
    return (
        _angle(wave, bullet, first),
        _angle(wave, bullet, second),
        _angle(wave, bullet, third),
        _angle(wave, bullet, flown),
    )


@kernel
def _angle(wave: Ray, bullet: Ray, flown: float) -> float:
    x, y = bullet[0] + flown * bullet[4] - wave[0], bullet[1] + flown * bullet[5] - wave[1]
    return math.atan(_widened(NOTHING, x, y, wave)[0])
