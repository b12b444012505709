"""The guns that most robots carry, simulated: each says where it would aim."""

import math

import numpy as np
from numpy.typing import NDArray

from qbot.game.geometry import relative_angle
from qbot.game.rules import HALF_ROBOT, MAX_VELOCITY
from qbot.jit import kernel
from qbot.perception.extrapolation import intercept
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.layout import AGE, HEADING, RING, VELOCITY, Doubles, Floats, Frame, X, Y
from qbot.perception.forecast.memory import add
from qbot.perception.forecast.situation import factor_of, travel
from qbot.perception.steering import Field

Symbols = NDArray[np.int16]
ALPHABETS = 3
LONGEST_MATCH = 30
SEARCHED = 10_000
AVERAGED = 200


@kernel
def _lateral(log: Doubles, row: int, target: int) -> float:
    now, shooter = row & RING, at.THEM - target
    bearing = math.atan2(log[now, target + X] - log[now, shooter + X], log[now, target + Y] - log[now, shooter + Y])
    return float(log[now, target + VELOCITY] * math.sin(log[now, target + HEADING] - bearing))


@kernel
def _turning(log: Doubles, row: int, target: int) -> float:
    if log[row & RING, AGE] == 0:
        return 0.0
    return relative_angle(log[row & RING, target + HEADING] - log[(row - 1) & RING, target + HEADING])


@kernel
def spell(log: Doubles, first: int, last: int, target: int, symbols: Symbols) -> None:
    """Writes each row as the pattern matchers do: lateral velocity rounded or cut short, and velocity with turn."""
    for row in range(max(first, last - RING // 2), last + 1):
        lateral = _lateral(log, row, target)
        symbols[0, row & RING], symbols[1, row & RING] = round(lateral), int(lateral)
        turn = round(_turning(log, row, target) * 30)
        symbols[2, row & RING] = round(log[row & RING, target + VELOCITY]) + 17 * turn


@kernel
def _longest_match(letters: Symbols, row: int, flight: int) -> int:
    """The latest row, at least `flight` ago, whose past is most like that of `row`."""
    best, found = 0, -1
    for then in range(row - flight, max(row - SEARCHED, LONGEST_MATCH), -1):
        if (letters[(then - best) & RING] == letters[(row - best) & RING]) & (
            letters[then & RING] == letters[row & RING]
        ):
            length = 0
            while length < LONGEST_MATCH and letters[(then - length) & RING] == letters[(row - length) & RING]:
                length += 1
            if length > best:
                best, found = length, then
                if best == LONGEST_MATCH:
                    break
    return found


@kernel
def match_patterns(
    log: Doubles, row: int, target: int, frame: Frame, field: Field, symbols: Symbols, sheet: Floats
) -> None:
    x, y, heading = log[row & RING, target + X], log[row & RING, target + Y], log[row & RING, target + HEADING]
    distance = max(math.sqrt((x - frame[0]) ** 2 + (y - frame[1]) ** 2), 1.0)
    flight = int(distance / frame[4]) + 1

    for alphabet, gap in enumerate((flight, max(flight, 64))):  # the second is the usual gun of the smallest robots
        then, angle = _longest_match(symbols[alphabet], row, gap), 0.0
        for later in range(then + 1, then + 1 + flight if then >= 0 else 0):
            angle += symbols[alphabet, later & RING] / distance
        add(sheet, at.PATTERN + alphabet, angle / frame[3], 1.0)

    then = _longest_match(symbols[2], row, flight + 8)
    for later in range(then + 1, row if then >= 0 else 0):
        heading += _turning(log, later, target)
        velocity = log[later & RING, target + VELOCITY]
        x = min(max(x + velocity * math.sin(heading), HALF_ROBOT), field[0] - HALF_ROBOT)
        y = min(max(y + velocity * math.cos(heading), HALF_ROBOT), field[1] - HALF_ROBOT)
        if (x - frame[0]) ** 2 + (y - frame[1]) ** 2 < ((later - then) * frame[4]) ** 2:
            break
    add(sheet, at.PATTERN + 2, factor_of(frame, x, y), 1.0)


@kernel
def extrapolate(
    log: Doubles, row: int, target: int, frame: Frame, field: Field, situation: Floats, sheet: Floats
) -> None:
    x, y, course = log[row & RING, target + X], log[row & RING, target + Y], travel(log, row, target)
    speed = abs(log[row & RING, target + VELOCITY])
    add(sheet, at.HEAD_ON, 0.0, 1.0)
    add(sheet, at.LEAD, math.asin(situation[at.LATERAL] * MAX_VELOCITY / frame[4]) / abs(frame[3]), 1.0)
    add(sheet, at.MEAN_DRIFT, float(situation[at.WAY + 1]), 1.0)
    turns, total = min(row + 1, AVERAGED), 0.0
    for back in range(turns):
        total += abs(log[(row - back) & RING, target + VELOCITY])
    for expert, pace, turning in (
        (at.LINEAR, speed, 0.0),
        (at.CIRCULAR, speed, _turning(log, row, target)),
        (at.MEAN_SPEED, total / turns, 0.0),
    ):
        heading = intercept(frame[0], frame[1], frame[4], (x, y, course, pace), turning, field[0], field[1])
        add(sheet, expert, relative_angle(heading - frame[2]) / frame[3], 1.0)
