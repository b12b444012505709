"""Fills the sheet: for each bin of guess factors, how likely each expert thinks it."""

import math

from qbot.game.rules import MAX_VELOCITY
from qbot.jit import kernel
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.layout import BINS, PER_FACTOR, RING, WIDEST, Doubles, Floats, Frame
from qbot.perception.forecast.memory import TABLES, add, nearest, recall, replay, segment
from qbot.perception.forecast.situation import factor_of, travel
from qbot.perception.steering import Body, Field, advance, along_walls, steer

NEIGHBOURS = (96, 48, 24)
"""How many entries count, in the memories of every visit, of visits under fire, and of seen bullets."""
SEEN_RECENCY = 0.8


@kernel
def escape_factor(body: Body, frame: Frame, way: float, field: Field) -> float:
    """The precise escape angle as a guess factor: how far the robot can get forwards (`way` 1) or back."""
    side = way if frame[3] > 0 else -way
    dx, dy = side * math.cos(frame[2]), -side * math.sin(frame[2])
    for turns in range(1, 120):
        ahead, turn = steer(body[2], along_walls(body[0], body[1], dx, dy, side, 70.0, field))
        body = advance(body, ahead, turn, MAX_VELOCITY, field)
        if (body[0] - frame[0]) ** 2 + (body[1] - frame[1]) ** 2 < ((turns + 0.5) * frame[4]) ** 2:
            break
    return factor_of(frame, body[0], body[1])


@kernel
def from_visits(
    log: Doubles,
    row: int,
    target: int,
    frame: Frame,
    field: Field,
    situation: Floats,
    memory: Floats,
    count: int,
    scales: Floats,
    which: int,
    sheet: Floats,
) -> None:
    entries, weights = nearest(memory, count, situation, scales, NEIGHBOURS[which])
    expert = at.SHOT_VISIT if which else at.EVERY_VISIT
    start = log[row & RING, target + at.X], log[row & RING, target + at.Y], travel(log, row, target)
    recall(memory, entries, weights, situation, sheet, expert)
    replay(memory, entries, weights, start, frame, field, sheet, expert + 2)


@kernel
def from_tables(
    body: Body, frame: Frame, field: Field, situation: Floats, tables: Floats, recent: Floats, sheet: Floats
) -> None:
    for table in range(TABLES):
        counts, cell = tables[table], segment(table, situation)
        most = 1e-9
        for place in range(1, BINS - 1):
            sheet[place, at.TABLE + table] = counts[place - 1, cell] + counts[place, cell] + counts[place + 1, cell]
            most = max(most, sheet[place, at.TABLE + table])
        for place in range(BINS):  # such a gun fires at its peak, and ours is only near to its table
            sheet[place, at.TABLE + table] = (sheet[place, at.TABLE + table] / most) ** 6
    back, forth = escape_factor(body, frame, -1.0, field), escape_factor(body, frame, 1.0, field)
    for place in range(BINS):
        factor = (place + 0.5) / PER_FACTOR - WIDEST
        sheet[place, at.RECENT_VISIT] = recent[place, 0]
        sheet[place, at.REACHABLE] = back - 0.03 < factor < forth + 0.03
        sheet[place, at.ANYWHERE] = 1.0


@kernel
def from_bullets(situation: Floats, memory: Floats, count: int, scales: Floats, sheet: Floats) -> None:
    """The experts that rest on the bullets that the target has seen."""
    for place in range(BINS):
        for expert in range(at.SEEN, at.EXPERTS):
            sheet[place, expert] = 0.0
    entries, weights = nearest(memory, count, situation, scales, NEIGHBOURS[2])
    recall(memory, entries, weights, situation, sheet, at.SEEN)
    for index in range(len(entries)):
        # As if the gun led its target in proportion to lateral velocity.
        lateral = memory[at.LATERAL, entries[index]]
        ratio = (situation[at.LATERAL] + 0.01) / (lateral + 0.01)
        add(
            sheet, at.SEEN + 2, memory[at.PLAIN, entries[index]] * ratio, (weights[index] + 0.05) * min(1, 1 / ratio**2)
        )
    for back in range(min(count, 20)):
        add(sheet, at.RECENT_SEEN, memory[at.PLAIN, (count - 1 - back) % memory.shape[1]], SEEN_RECENCY**back)


@kernel(fastmath=True)
def smooth(sheet: Floats, first: int, last: int, spreads: Floats) -> None:
    """Blurs these columns and scales each to a mean of 1. One that is empty becomes flat."""
    for column in range(first, last):
        keep, total = spreads[column], 0.0
        for place in range(1, BINS):
            sheet[place, column] += keep * sheet[place - 1, column] + 1e-12
        sheet[BINS - 1, column] /= 1 - keep * keep
        for place in range(BINS - 2, -1, -1):
            sheet[place, column] += keep * sheet[place + 1, column]
        for place in range(BINS):
            total += sheet[place, column]
        scale = BINS / total
        for place in range(BINS):
            sheet[place, column] *= scale
