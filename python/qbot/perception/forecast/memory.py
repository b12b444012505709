"""Remembers situations with their outcomes, and recalls those most like the present."""

import math

import numpy as np
from numpy.typing import NDArray

from qbot.game.physics import bullet_speed
from qbot.game.rules import HALF_ROBOT
from qbot.jit import kernel
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.layout import BINS, PER_FACTOR, RING, SITUATION, WIDEST, Doubles, Floats, Frame, X, Y
from qbot.perception.forecast.situation import LOST, UNDECIDED, arrival, describe, factor_of, last_shot, travel
from qbot.perception.steering import Field

Counts = NDArray[np.int64]
CURSOR, VISITS, SHOTS = range(3)
TABLES, SEGMENTS = 3, 180
RECENCY = 0.75


@kernel
def add(sheet: Floats, expert: int, factor: float, weight: float) -> None:
    """Shares `weight` between the two bins nearest to the guess factor."""
    place = min(max((factor + WIDEST) * PER_FACTOR - 0.5, 0.0), BINS - 1.001)
    low = int(place)
    sheet[low, expert] += weight * (low + 1 - place)
    sheet[low + 1, expert] += weight * (place - low)


@kernel
def store(memory: Floats, count: int, situation: Floats, factor: float, forward: float, sideways: float) -> None:
    """A full memory forgets its oldest entry."""
    slot = count % memory.shape[1]
    for feature in range(SITUATION):
        memory[feature, slot] = situation[feature]
    memory[at.PLAIN, slot] = factor
    memory[at.ROOMY, slot] = factor / situation[at.AHEAD if factor > 0 else at.BEHIND]
    memory[at.FORWARD, slot] = forward
    memory[at.SIDEWAYS, slot] = sideways


@kernel
def segment(table: int, situation: Floats) -> int:
    """The cell of the situation in one of three tables such as GuessFactor guns keep."""
    lateral, flight = int(situation[at.LATERAL] * 4 + 0.5), min(int(situation[at.FLIGHT] ** 2 * 2.5), 3)
    if table == 0:
        return 0
    if table == 1:
        return lateral * 4 + flight
    change = 1 + (situation[at.ACCELERATING] > 0.01) - (situation[at.ACCELERATING] < -0.01)
    wall = int(situation[at.AHEAD] < 0.85) + int(situation[at.AHEAD] < 0.5)
    return int(((lateral * 4 + flight) * 3 + change) * 3 + wall)


@kernel
def catch_up(
    log: Doubles,
    now: int,
    target: int,
    field: Field,
    counts: Counts,
    visits: Floats,
    shots: Floats,
    tables: Floats,
    recent: Floats,
) -> None:
    """Learns from the wave of every turn, fired or not, that has reached the target by row `now`."""
    shooter = at.THEM - target
    situation = np.empty(SITUATION, np.float32)
    counts[CURSOR] = max(counts[CURSOR], now - RING // 2)
    while counts[CURSOR] < now - 1:
        row = counts[CURSOR]
        # We aim from where the bullet will leave. Most robots aim from where they stand.
        origin = (row + (shooter == at.US)) & RING
        x, y = log[origin, shooter + X], log[origin, shooter + Y]
        since, power = last_shot(log, row + 1, shooter)
        end = arrival(log, row, now, target, x, y, bullet_speed(power))
        if end == UNDECIDED:
            return
        counts[CURSOR] += 1
        if end == LOST:
            continue
        end_x, end_y = log[end & RING, target + X], log[end & RING, target + Y]
        factor = factor_of(describe(log, row, target, x, y, power, field, situation), end_x, end_y)
        course = travel(log, row, target)
        dx, dy = (
            (end_x - log[row & RING, target + X]) / (end - row),
            (end_y - log[row & RING, target + Y]) / (end - row),
        )
        forward, sideways = dx * math.sin(course) + dy * math.cos(course), dx * math.cos(course) - dy * math.sin(course)
        store(visits, counts[VISITS], situation, factor, forward, sideways)
        counts[VISITS] += 1
        for table in range(TABLES):
            add(tables[table], segment(table, situation), factor, 1.0 if since == 0 else 0.4)
        if since == 0:
            store(shots, counts[SHOTS], situation, factor, forward, sideways)
            counts[SHOTS] += 1
            for place in range(BINS):
                recent[place, 0] *= RECENCY
            add(recent, 0, factor, 1.0)


@kernel(fastmath=True)
def nearest(memory: Floats, count: int, situation: Floats, scales: Floats, most: int) -> tuple[Counts, Floats]:
    """Up to `most` entries and their weights, which fall exponentially with scaled Manhattan distance."""
    count = min(count, memory.shape[1])
    gaps = np.zeros(count, np.float32)
    for feature in range(SITUATION):
        values, value, scale = memory[feature], situation[feature], scales[feature]
        for entry in range(count):
            gaps[entry] += scale * abs(values[entry] - value)
    most = min(most, count)
    entries, found = np.zeros(most, np.int64), np.empty(most, np.float32)
    for place in range(most):
        found[place] = 1e30
    # A heap with the furthest at its root. Newer entries tend to be nearer, so they go first.
    for entry in range(count - 1, -1, -1):
        gap = gaps[entry]
        if gap < found[0]:
            place = 0
            while 2 * place + 1 < most:
                child = 2 * place + 1
                child += child + 1 < most and found[child + 1] > found[child]
                if found[child] <= gap:
                    break
                found[place], entries[place] = found[child], entries[child]
                place = child
            found[place], entries[place] = gap, entry
    least = np.float32(1e30)
    for place in range(most):
        least = min(least, found[place])
    for place in range(most):
        found[place] = math.exp(least - found[place])
    return entries, found


@kernel
def recall(memory: Floats, entries: Counts, weights: Floats, situation: Floats, sheet: Floats, expert: int) -> None:
    """Carries guess factors over: as they were, and in proportion to the room that the walls leave."""
    for index in range(len(entries)):
        roomy = memory[at.ROOMY, entries[index]]
        add(sheet, expert, memory[at.PLAIN, entries[index]], weights[index])
        add(sheet, expert + 1, roomy * situation[at.AHEAD if roomy > 0 else at.BEHIND], weights[index])


@kernel
def replay(
    memory: Floats,
    entries: Counts,
    weights: Floats,
    start: tuple[float, float, float],
    frame: Frame,
    field: Field,
    sheet: Floats,
    expert: int,
) -> None:
    """Carries movements over, to a target whose x, y and course are `start`."""
    x, y, sine, cosine = start[0] - frame[0], start[1] - frame[1], math.sin(start[2]), math.cos(start[2])
    for index in range(len(entries)):
        forward, sideways = memory[at.FORWARD, entries[index]], memory[at.SIDEWAYS, entries[index]]
        dx, dy = forward * sine + sideways * cosine, forward * cosine - sideways * sine
        closing, outward = frame[4] ** 2 - dx * dx - dy * dy, x * dx + y * dy
        turns = (outward + math.sqrt(outward * outward + closing * (x * x + y * y))) / closing
        end_x, end_y = start[0] + turns * dx, start[1] + turns * dy
        inside = min(end_x, end_y, field[0] - end_x, field[1] - end_y) > HALF_ROBOT - 8
        add(sheet, expert, factor_of(frame, end_x, end_y), weights[index] * (1.0 if inside else 0.02))
