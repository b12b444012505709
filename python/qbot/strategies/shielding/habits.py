"""Learns the exact heading on which the enemy fires at a robot that stands still."""

import math

from qbot.perception import Enemy, Wave

EXACT = 2e-5
"""An error, in radians, that a block can stand."""
SIGHTS = 5
MEMORY = 0.9


def sights(wave: Wave, enemy: Enemy) -> list[float]:
    """The headings that "straight at it" means to different robots, the commonest first."""
    target, fired = wave.target, enemy.at(wave.time)
    aimed, earlier = enemy.at(wave.time - 1), enemy.at(wave.time - 2)
    expected = aimed.x + aimed.velocity * math.sin(aimed.heading), aimed.y + aimed.velocity * math.cos(aimed.heading)
    places = (aimed[1:3], fired[1:3], expected, earlier[1:3])
    headings = [math.atan2(target.x - x, target.y - y) for x, y in places]
    return [*headings, headings[0] + fired.heading - aimed.heading]  # a gun that the body drags along


class AimHabit:
    """Each sight is tried as it is, with its last error as a guess factor, and with that error as an angle."""

    def __init__(self) -> None:
        self._scores = [-0.01 * rank for rank in range(3 * SIGHTS)]
        self._errors, self._escape = [0.0] * SIGHTS, 1.0
        self.explained = False
        """Whether any of them foretold the last bullet that was seen."""

    def best(self, wave: Wave, straight: list[float]) -> tuple[int, float]:
        """The number of the most trusted guess, and its heading."""
        guess = self._scores.index(max(self._scores))
        return guess, self._headings(wave, straight)[guess]

    def doubt(self, guess: int) -> None:
        """The bullet was not where this guess put it."""
        self._scores[guess] -= 0.3

    def learn(self, wave: Wave, straight: list[float], heading: float) -> None:
        right = [abs(math.remainder(heading - guess, math.tau)) < EXACT for guess in self._headings(wave, straight)]
        self.explained = any(right)
        for guess, was_right in enumerate(right):
            # With nothing right, the guesses that learn from this very bullet are the best hope.
            hope = 0.2 * (not self.explained and guess >= SIGHTS)
            self._scores[guess] = MEMORY * self._scores[guess] + was_right + hope - 0.001 * guess
        self._errors = [math.remainder(heading - sight, math.tau) for sight in straight]
        self._escape = wave.side * wave.escape

    def _headings(self, wave: Wave, straight: list[float]) -> list[float]:
        parts = 0.0, wave.side * wave.escape / self._escape, 1.0
        pairs = list(zip(straight, self._errors, strict=True))
        return [sight + part * error for part in parts for sight, error in pairs]
