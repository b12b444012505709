"""Weighs the experts by their record in this battle, and prepares the network's inputs."""

import math

import numpy as np

from qbot.jit import kernel
from qbot.perception.forecast.experts import smooth
from qbot.perception.forecast.layout import BATTLE_TIME, BINS, EXPERTS, PER_FACTOR, SITUATION, WIDEST, Floats

REMEMBERED = 128
DECAY = 0.985
PRIOR = 0.06
# Rows of the record.
WEIGHT, EXPOSURE, SCORE, LATE_SCORE = range(4)
MIXTURE = 2 * EXPERTS
"""The input that holds the logarithm of the mixture. Two blurred copies follow it."""
INPUTS = MIXTURE + 3
CONTEXT = SITUATION + 3 * EXPERTS + 3
_BLURS = np.array([0.0, 0.65, 0.87], np.float32)


@kernel
def expose(record: Floats, sheet: Floats, low: float, high: float) -> None:
    """Notes that a bullet between these guess factors would have shown itself.

    An enemy's bullet is seen only when it hits, and we steer clear of where we expect it. An expert that
    is right would look wrong on hits alone, so hits are counted against each expert's exposure.
    """
    low, high = (low + WIDEST) * PER_FACTOR, (high + WIDEST) * PER_FACTOR
    for place in range(int(max(low, 0.0)), int(min(high + 1, BINS))):
        part = max(min(high, place + 1.0) - max(low, place), 0.0) / BINS
        for expert in range(EXPERTS):
            record[EXPOSURE, expert] += part * sheet[place, expert]


@kernel
def credit(record: Floats, likelihoods: Floats, count: int, sheet: Floats, factor: float) -> None:
    """Notes the outcome numbered `count`."""
    place = min(max((factor + WIDEST) * PER_FACTOR - 0.5, 0.0), BINS - 1.001)
    low = int(place)
    for expert in range(EXPERTS):
        likelihood = sheet[low, expert] * (low + 1 - place) + sheet[low + 1, expert] * (place - low)
        likelihoods[count % REMEMBERED, expert] = likelihood + 0.02
        score = math.log(0.2 + 0.8 * likelihood)
        record[SCORE, expert] += (score - record[SCORE, expert]) / min(count + 2, 80)
        record[LATE_SCORE, expert] += (score - record[LATE_SCORE, expert]) / min(count + 2, 8)
        record[EXPOSURE, expert] *= DECAY


@kernel(fastmath=True)
def reweigh(record: Floats, likelihoods: Floats, count: int) -> None:
    """A few steps of expectation-maximisation, from the weights as they were."""
    shares = np.empty(EXPERTS, np.float32)
    for _ in range(3):
        for expert in range(EXPERTS):
            shares[expert] = 0.0
        fade = np.float32(1.0)
        for back in range(min(count, REMEMBERED)):
            row, total = (count - 1 - back) % REMEMBERED, np.float32(0.0)
            for expert in range(EXPERTS):
                total += record[WEIGHT, expert] * likelihoods[row, expert]
            for expert in range(EXPERTS):
                shares[expert] += fade / total * likelihoods[row, expert]
            fade *= np.float32(DECAY)
        for expert in range(EXPERTS):
            explained = PRIOR + shares[expert] * record[WEIGHT, expert]
            record[WEIGHT, expert] = explained / (PRIOR * EXPERTS + record[EXPOSURE, expert])


@kernel(fastmath=True)
def network_inputs(record: Floats, sheet: Floats, situation: Floats, waves: int, seen: int) -> tuple[Floats, Floats]:
    """What the network is told of each bin, and of the wave as a whole."""
    inputs, context = np.empty((BINS, INPUTS), np.float32), np.empty(CONTEXT, np.float32)
    mixtures = np.zeros((BINS, 3), np.float32)
    total = np.float32(0.0)
    for expert in range(EXPERTS):
        total += record[WEIGHT, expert]
    for place in range(BINS):
        mixed = np.float32(0.0)
        for expert in range(EXPERTS):
            part = sheet[place, expert] * record[WEIGHT, expert] / total
            inputs[place, expert] = np.float32(0.5) * math.sqrt(sheet[place, expert])
            inputs[place, EXPERTS + expert] = math.sqrt(part)
            mixed += part
        for blur in range(3):
            mixtures[place, blur] = mixed
    smooth(mixtures, 0, 3, _BLURS)
    for place in range(BINS):
        for blur in range(3):
            inputs[place, MIXTURE + blur] = math.log(mixtures[place, blur] + np.float32(0.01))
    for feature in range(SITUATION):
        context[feature] = situation[feature]
    context[BATTLE_TIME] = min(context[BATTLE_TIME], 1.0)
    for expert in range(EXPERTS):
        context[SITUATION + expert] = 2 * math.sqrt(record[WEIGHT, expert] / total)
        context[SITUATION + EXPERTS + expert] = record[SCORE, expert]
        context[SITUATION + 2 * EXPERTS + expert] = record[LATE_SCORE, expert]
    # Capped, so that a long battle looks like the end of the short ones that the network was fitted to.
    context[CONTEXT - 3] = math.log(1.0 + min(waves, 400)) / 4
    context[CONTEXT - 2] = math.log(1.0 + min(seen, 50)) / 3
    context[CONTEXT - 1] = min(5 * (seen + 1) / (waves + 10), 2.0)
    return inputs, context
