"""Describes a moment of the log as a shooter sees it, and finds where the target then went."""

import math

from qbot.game.geometry import relative_angle
from qbot.game.physics import bullet_speed
from qbot.game.rules import HALF_ROBOT, MAX_VELOCITY
from qbot.jit import kernel
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.layout import AGE, FIRED, HEADING, RING, THEM, VELOCITY, Doubles, Floats, Frame, X, Y
from qbot.perception.steering import Field

LOOK_BACK = 60
UNDECIDED, LOST = -1, -2


@kernel
def last_shot(log: Doubles, row: int, shooter: int) -> tuple[int, float]:
    """How many turns before `row` the shooter fired, and with what power."""
    for back in range(min(int(log[row & RING, AGE]), LOOK_BACK) + 1):
        if log[(row - back) & RING, shooter + FIRED] > 0:
            return back, log[(row - back) & RING, shooter + FIRED]
    return LOOK_BACK, 2.0


@kernel
def travel(log: Doubles, row: int, robot: int) -> float:
    """The heading along which the robot last moved."""
    for back in range(min(int(log[row & RING, AGE]), LOOK_BACK) + 1):
        velocity = log[(row - back) & RING, robot + VELOCITY]
        if velocity != 0:
            return float(log[row & RING, robot + HEADING] + (math.pi if velocity < 0 else 0.0))
    return float(log[row & RING, robot + HEADING])


@kernel
def describe(log: Doubles, row: int, target: int, x: float, y: float, power: float, field: Field, out: Floats) -> Frame:
    """Fills `out` with the features, each of about unit range, of a shot from (`x`, `y`) aimed on `row`."""
    now, age = row & RING, int(log[row & RING, AGE])
    before = (row - min(age, 1)) & RING
    at_x, at_y, speed = log[now, target + X], log[now, target + Y], abs(log[now, target + VELOCITY])
    distance = max(math.sqrt((at_x - x) ** 2 + (at_y - y) ** 2), 1.0)
    sine, cosine = (at_x - x) / distance, (at_y - y) / distance
    course = travel(log, row, target)
    step_x, step_y = math.sin(course), math.cos(course)
    across = step_x * cosine - step_y * sine
    side = 1.0 if across >= 0 else -1.0
    bullet = bullet_speed(power)
    flight, escape = distance / bullet, math.asin(MAX_VELOCITY / bullet)

    out[at.FLIGHT] = math.sqrt(flight / 30)
    out[at.LATERAL] = speed * abs(across) / MAX_VELOCITY
    out[at.ADVANCING] = -speed * (step_x * sine + step_y * cosine) / MAX_VELOCITY
    out[at.ACCELERATING] = max(speed - abs(log[before, target + VELOCITY]), -2.0) / 2
    out[at.SPEED] = speed / MAX_VELOCITY
    out[at.TURNING] = 6 * side * relative_angle(log[now, target + HEADING] - log[before, target + HEADING])
    out[at.POWER] = power / 3
    out[at.SINCE_SHOT] = min(last_shot(log, row, THEM - target)[0], 16) / 16
    out[at.ROUND_TIME] = min(log[now, at.TIME], 150.0) / 150
    out[at.BATTLE_TIME] = math.sqrt(row) / 100
    _clocks(log, row, target, flight, out)
    for index, turns in enumerate((8, 20, 40)):
        then = (row - min(age, turns)) & RING
        way = (at_x - log[then, target + X]) * cosine - (at_y - log[then, target + Y]) * sine
        out[at.WAY + index] = side * way / (turns * MAX_VELOCITY)

    run = distance * math.tan(escape)
    for index, way in enumerate((side, -side)):
        end_x = min(max(at_x + way * run * cosine, HALF_ROBOT), field[0] - HALF_ROBOT) - x
        end_y = min(max(at_y - way * run * sine, HALF_ROBOT), field[1] - HALF_ROBOT) - y
        angle = math.atan2(way * (end_x * cosine - end_y * sine), end_x * sine + end_y * cosine)
        out[at.AHEAD + index] = min(max(angle / escape, 0.1), 1.2)
    gap_x = (field[0] - at_x if step_x > 0 else at_x) - HALF_ROBOT
    gap_y = (field[1] - at_y if step_y > 0 else at_y) - HALF_ROBOT
    gap = min((gap_x + 0.1) / (abs(step_x) + 1e-9), (gap_y + 0.1) / (abs(step_y) + 1e-9))
    out[at.WALL] = math.sqrt(min(max(gap, 0.0) / (flight * MAX_VELOCITY), 1.5))
    return x, y, math.atan2(sine, cosine), side * escape, bullet


@kernel
def _clocks(log: Doubles, row: int, target: int, flight: float, out: Floats) -> None:
    longest = min(int(log[row & RING, AGE]), LOOK_BACK)
    reversal = braking = change = longest
    sign = 0.0
    for back in range(longest):
        later, earlier = log[(row - back) & RING, target + VELOCITY], log[(row - back - 1) & RING, target + VELOCITY]
        sign = later if sign == 0 else sign
        if abs(later - earlier) > 0.01:
            change = min(change, back)
            if abs(later) < abs(earlier):
                braking = min(braking, back)
        if earlier * sign < 0:
            reversal = back
            braking = min(braking, back)
            break
    out[at.SINCE_REVERSAL] = reversal / (reversal + 0.6 * flight)
    out[at.SINCE_BRAKING] = braking / (braking + 0.6 * flight)
    out[at.SINCE_CHANGE] = change / (change + 4.0)


@kernel
def arrival(log: Doubles, row: int, now: int, target: int, x: float, y: float, speed: float) -> int:
    """The row on which a bullet aimed on `row` reaches the target; else `UNDECIDED`, or `LOST` in a gap."""
    for later in range(row + 1, now + 1):
        if log[later & RING, AGE] == 0:
            return LOST
        gap = (log[later & RING, target + X] - x) ** 2 + (log[later & RING, target + Y] - y) ** 2
        if gap < ((later - row + 0.5) * speed) ** 2:
            return later
    return UNDECIDED


@kernel
def factor_of(frame: Frame, x: float, y: float) -> float:
    """The guess factor of a point."""
    return relative_angle(math.atan2(x - frame[0], y - frame[1]) - frame[2]) / frame[3]
