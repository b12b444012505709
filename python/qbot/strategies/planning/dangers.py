"""The chance of being hit by each wave, as running sums over its angles, less what our bullets stop."""

import math

import numpy as np

from qbot.jit import kernel
from qbot.perception.crossing import Ray, shadow
from qbot.perception.forecast.layout import BINS, PER_FACTOR, WIDEST, Doubles, Floats

SPLIT = 4
FINE = BINS * SPLIT
SURPRISE = 0.03
"""The part of each wave's danger that is spread evenly, whatever the forecast."""

# A row of the table of waves is a Ray, then these. One of the table of bullets is a Ray, then its reach.
SCALE, WEIGHT, LOW, HIGH = range(6, 10)
WAVE_COLUMNS = 10
REACH = 6


@kernel
def ray_of(table: Doubles, row: int) -> Ray:
    return table[row, 0], table[row, 1], table[row, 2], table[row, 3], table[row, 4], table[row, 5]


@kernel
def place_of(angle: float, scale: float) -> float:
    """An angle from a wave's bearing, in fine bins."""
    return min(max((angle / scale + WIDEST) * PER_FACTOR * SPLIT, 0.0), FINE - 1e-6)


@kernel
def between(sums: Doubles, wave: int, low: float, high: float) -> float:
    """The chance that the wave's bullet lies between two places; 0 unless `low` is the lower."""
    if high <= low:
        return 0.0
    first, last = int(low), int(high)
    below = sums[wave, first] + (low - first) * (sums[wave, first + 1] - sums[wave, first])
    return float(sums[wave, last] + (high - last) * (sums[wave, last + 1] - sums[wave, last]) - below)


@kernel
def shade(waves: Doubles, wave: int, chances: Floats, bullets: Doubles, sums: Doubles) -> None:
    """Fills the wave's row of `sums`."""
    left = np.empty(FINE)
    for fine in range(FINE):
        place = min(max((fine + 0.5) / SPLIT - 0.5, 0.0), BINS - 1.001)
        low = int(place)
        chance = chances[low] + (place - low) * (chances[low + 1] - chances[low])
        left[fine] = (1 - SURPRISE) * chance / SPLIT + SURPRISE / FINE
    for bullet in range(len(bullets)):
        angles = shadow(ray_of(waves, wave), ray_of(bullets, bullet), bullets[bullet, REACH])
        scale = waves[wave, SCALE]
        a, b, c, d = (
            place_of(angles[0], scale),
            place_of(angles[1], scale),
            place_of(angles[2], scale),
            place_of(angles[3], scale),
        )
        for fine in range(int(min(a, d)), math.ceil(max(a, d))):
            outer = max(min(max(a, d), fine + 1.0) - max(min(a, d), fine), 0.0)
            inner = max(min(max(b, c), fine + 1.0) - max(min(b, c), fine), 0.0)
            left[fine] *= 1 - 0.495 * (outer + inner)
    sums[wave, 0] = 0.0
    for fine in range(FINE):
        sums[wave, fine + 1] = sums[wave, fine] + left[fine]


@kernel
def best_shaded(
    waves: Doubles,
    sums: Doubles,
    costs: Doubles,
    spans: Doubles,
    gun: tuple[float, float, float, float],
    headings: Doubles,
) -> tuple[Doubles, Doubles]:
    """For a shot on each heading, the least cost of any path in its shadow, and that path's number.

    `gun` is where and when the shot leaves, and its speed. `spans` are the places that each path covers.
    """
    least, chosen = np.empty(len(headings)), np.zeros(len(headings))
    shaded = np.empty(len(costs))
    for index in range(len(headings)):
        bullet = gun[0], gun[1], gun[2], gun[3], math.sin(headings[index]), math.cos(headings[index])
        for path in range(len(costs)):
            shaded[path] = costs[path]
        for wave in range(len(waves)):
            angles, scale = shadow(ray_of(waves, wave), bullet, 1e4), waves[wave, SCALE]
            for one, other in ((angles[0], angles[3]), (angles[1], angles[2])):
                one, other = place_of(one, scale), place_of(other, scale)
                for path in range(len(costs)):
                    low, high = max(min(one, other), spans[path, wave, 0]), min(max(one, other), spans[path, wave, 1])
                    shaded[path] -= 0.495 * waves[wave, WEIGHT] * between(sums, wave, low, high)
        least[index] = math.inf
        for path in range(len(costs)):
            if shaded[path] < least[index]:
                least[index], chosen[index] = shaded[path], path
    return least, chosen
