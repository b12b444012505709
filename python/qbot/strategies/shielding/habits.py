"""Learns the exact heading on which the enemy fires at a robot that stands still.

A guess is a sight, which is one meaning of "straight at it", plus an offset. The offset is none, or that of an
earlier bullet, carried over in one of four units. Each pair of sight and unit is trusted by its record.
"""

import math
from collections import deque

import numpy as np

from qbot.game.geometry import relative_angle
from qbot.jit import kernel
from qbot.perception import Enemy, Wave
from qbot.perception.forecast.layout import Doubles

SIGHTS, UNITS = 5, 4
PLAIN = UNITS
"""The column of the guesses that have no offset."""
REMEMBERED = 12
WEIGHT = SIGHTS + UNITS
"""A remembered bullet is its error by each sight, its wave's units, and then how much it counts."""
PRIOR = np.log(np.outer((0.8, 0.02, 0.03, 0.02, 0.13), (0.02, 0.03, 0.05, 0.01, 0.9)))
"""About how common each is among RoboRumble robots."""
RECENCY, MEMORY = 0.7, 0.9
"""What each new bullet leaves of the weight of the earlier ones, and of each guess's record."""
EXACT, NEAR = 1e-11, 2.5e-3
"""Radians. An error beyond `NEAR` is another aim altogether, which no block could cover."""


def sights(wave: Wave, enemy: Enemy) -> Doubles:
    """The headings that "straight at it" means to different robots, and then the units of an offset."""
    target, fired = wave.target, enemy.at(wave.time)
    aimed, earlier = enemy.at(wave.time - 1), enemy.at(wave.time - 2)
    expected = aimed.x + aimed.velocity * math.sin(aimed.heading), aimed.y + aimed.velocity * math.cos(aimed.heading)
    places = (aimed[1:3], fired[1:3], expected, earlier[1:3])
    headings = [math.atan2(target.x - x, target.y - y) for x, y in places]
    dragged = headings[0] + fired.heading - aimed.heading  # a gun that turns with the body
    pixel = wave.side / max(math.dist(target[1:3], aimed[1:3]), 1.0)
    return np.array((*headings, dragged, 1.0, wave.side, wave.side * wave.escape, pixel))


@kernel
def _guesses(seen: Doubles, straight: Doubles) -> tuple[Doubles, Doubles]:
    """By sight, unit and remembered bullet: the heading, and its share within that sight and unit."""
    headings, shares = np.zeros((SIGHTS, UNITS + 1, REMEMBERED)), np.zeros((SIGHTS, UNITS + 1, REMEMBERED))
    total = seen[:, WEIGHT].sum()
    for sight in range(SIGHTS):
        headings[sight, PLAIN, 0], shares[sight, PLAIN, 0] = straight[sight], 1.0
        for unit in range(UNITS):
            for past in range(REMEMBERED):
                if seen[past, WEIGHT] > 0:
                    offset = seen[past, sight] * straight[SIGHTS + unit] / seen[past, SIGHTS + unit]
                    headings[sight, unit, past] = straight[sight] + offset
                    shares[sight, unit, past] = seen[past, WEIGHT] / total
    return headings, shares


@kernel
def _likeliest(scores: Doubles, seen: Doubles, straight: Doubles, width: float, spent: Doubles) -> tuple[float, float]:
    """The heading with the most trust within `width` of it, and that trust. `spent` are headings that failed."""
    headings, shares = _guesses(seen, straight)
    offsets, weights, count = np.empty(headings.size), np.empty(headings.size), 0
    trust = np.exp(scores + PRIOR - (scores + PRIOR).max())
    for index in np.ndindex(headings.shape):
        weight = trust[index[0], index[1]] * shares[index]
        for low, high in spent:
            weight *= not 0 <= relative_angle(headings[index] - low) <= high - low
        if weight > 1e-4:
            offsets[count], weights[count] = relative_angle(headings[index] - straight[0]), weight
            count += 1
    best, most, total = 0.0, 0.0, 1e-9
    for one in range(count):
        near = moment = 0.0
        for other in range(count):
            part = weights[other] * max(1 - ((offsets[other] - offsets[one]) / width) ** 2, 0.0)
            near, moment = near + part, moment + part * offsets[other]
        total += weights[one]
        if near > most:
            best, most = moment / near, near
        if near > 0.9 * weights[:count].sum():
            return straight[0] + best, 1.0
    return straight[0] + best, most / total


@kernel
def _likelihood(error: float) -> float:
    """Guns are inexact on every scale, so this has a long tail."""
    return 1 / math.sqrt(1 + min(error, 0.01) / 1e-6)


@kernel
def _learn(scores: Doubles, seen: Doubles, straight: Doubles, heading: float, slot: int) -> None:
    headings, shares = _guesses(seen, straight)
    for sight in range(SIGHTS):
        for unit in range(UNITS + 1):
            likelihood = 0.0
            for past in range(REMEMBERED):
                error = abs(relative_angle(heading - headings[sight, unit, past]))
                likelihood += shares[sight, unit, past] * _likelihood(error)
            if likelihood == 0:  # an offset is taken for none until one has been seen
                likelihood = _likelihood(abs(relative_angle(heading - straight[sight])))
            scores[sight, unit] = MEMORY * scores[sight, unit] + math.log(likelihood)
    for past in range(REMEMBERED):
        seen[past, WEIGHT] *= RECENCY
    for column in range(WEIGHT):
        seen[slot, column] = relative_angle(heading - straight[column]) if column < SIGHTS else straight[column]
    seen[slot, WEIGHT] = 1.0


@kernel
def _doubt(scores: Doubles, seen: Doubles, straight: Doubles, low: float, high: float, weight: float) -> None:
    headings, shares = _guesses(seen, straight)
    for sight in range(SIGHTS):
        for unit in range(UNITS + 1):
            wrong = 0.0
            for past in range(REMEMBERED):
                if 0 <= relative_angle(headings[sight, unit, past] - low) <= high - low:
                    wrong += shares[sight, unit, past]
            scores[sight, unit] += math.log(1 - weight * wrong)


class AimHabit:
    """`straight` is what `sights` gave for the wave."""

    def __init__(self) -> None:
        self._scores, self._seen = np.zeros((SIGHTS, UNITS + 1)), np.zeros((REMEMBERED, WEIGHT + 1))
        self._count = 0
        self._errors = deque([EXACT], 10)
        self.spread = EXACT
        """How far off a guess that is right in kind tends to be, in radians."""
        self.riddle = False
        """Whether no guess came near the last bullet that was seen."""
        self.echoes = False
        """Whether its aim has ever been off by no more than our own steps could explain."""

    @staticmethod
    def warm_up() -> None:
        habit, straight = AimHabit(), np.ones(WEIGHT)
        habit.learn(straight, 0.0, habit.best(straight, [])[0], 0.0)
        habit.doubt(straight, 0.0, 0.0)

    def best(self, straight: Doubles, spent: list[tuple[float, float]]) -> tuple[float, float]:
        """The likeliest heading outside the `spent` ranges, and how likely it is among those that we can think of."""
        width = max(2 * self.spread, 1e-9)
        return _likeliest(self._scores, self._seen, straight, width, np.array(spent).reshape(-1, 2))

    def doubt(self, straight: Doubles, low: float, high: float) -> None:
        """The bullet's heading was not between these."""
        _doubt(self._scores, self._seen, straight, low, high, 0.8)

    def learn(self, straight: Doubles, heading: float, guess: float, echo: float) -> None:
        """An error of under `echo` may be the mark of one of our own steps, and says nothing of the gun."""
        headings, shares = _guesses(self._seen, straight)
        errors = np.abs((headings[shares > 0] - heading + math.pi) % math.tau - math.pi)
        error = abs(math.remainder(heading - guess, math.tau))
        self.riddle = bool(errors.min() > 1e-4)
        self.echoes |= EXACT < error < echo
        if error < EXACT or (echo < error < NEAR and (error < 1e-4 or errors.min() > error / 100)):
            self._errors.append(max(error, EXACT))
            self.spread = 2 * sorted(self._errors)[len(self._errors) * 2 // 3]
        _learn(self._scores, self._seen, straight, heading, self._count % REMEMBERED)
        self._count += 1
