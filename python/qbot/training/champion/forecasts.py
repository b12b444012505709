"""Fits a forecaster's weights to recorded duels, and scores them on duels that were held back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qbot.perception.forecast import layout as at
from qbot.perception.forecast.forecaster import Forecast, Forecaster
from qbot.perception.forecast.layout import BINS, CENTRES, PER_FACTOR, SITUATION, WIDEST, Floats
from qbot.perception.forecast.memory import nearest
from qbot.perception.forecast.mixture import CONTEXT, INPUTS
from qbot.perception.forecast.network import Weights
from qbot.training.champion.descent import fit_network, fit_scales
from qbot.training.champion.recording import Recording

CANDIDATES = (192, 96, 48)
"""How many neighbours in each memory the scales get to choose among."""
SCALE_WAVES = 100
NETWORK_WAVES = 600
"""The most waves taken from one duel, so that long duels do not drown out short ones."""


class Examples(NamedTuple):
    inputs: Floats
    context: Floats
    truth: Floats


def _waves(
    recordings: Sequence[Recording], weights: Weights, most: int, rng: Generator
) -> Iterator[tuple[Forecaster, Forecast, float]]:
    for recording in recordings:
        for wave in recording.replay(weights):
            if rng.random() * len(recording.lines) < most:
                yield wave


def refit_scales(recordings: Sequence[Recording], weights: Weights, steps: int, rng: Generator) -> Weights:
    gaps: list[list[Floats]] = [[], [], []]
    agreements: list[list[Floats]] = [[], [], []]
    for forecaster, forecast, truth in _waves(recordings, weights, SCALE_WAVES, rng):
        situation = forecast.situation
        for which, (memory, size) in enumerate(zip(forecaster.memories, forecaster.sizes(), strict=True)):
            if size < 3:
                continue
            found = memory[:, nearest(memory, size, situation, weights.scales[which], CANDIDATES[which])[0]]
            roomy = found[at.ROOMY] * np.where(found[at.ROOMY] > 0, situation[at.AHEAD], situation[at.BEHIND])
            near = np.exp(-np.abs(np.array([found[at.PLAIN], roomy]) - truth) / 0.07).mean(axis=0)
            apart, agreement = (
                np.zeros((CANDIDATES[which], SITUATION), np.float32),
                np.zeros(CANDIDATES[which], np.float32),
            )
            apart[: len(near)], agreement[: len(near)] = np.abs(found[:SITUATION].T - situation), near + 0.04
            gaps[which].append(apart)
            agreements[which].append(agreement)
    scales = [
        fit_scales(old, np.array(apart), np.array(agreement), steps, rng) if apart else old
        for old, apart, agreement in zip(weights.scales, gaps, agreements, strict=True)
    ]
    return weights._replace(scales=np.array(scales))


def examples(recordings: Sequence[Recording], weights: Weights, rng: Generator) -> Examples:
    room = sum(len(recording.lines) for recording in recordings)
    inputs, context = np.empty((room, BINS, INPUTS), np.float32), np.empty((room, CONTEXT), np.float32)
    truths: list[float] = []
    for forecaster, forecast, truth in _waves(recordings, weights, NETWORK_WAVES, rng):
        inputs[len(truths)], context[len(truths)] = forecaster.inputs(forecast)
        truths.append(truth)
    bells = np.exp(-(((CENTRES - np.clip(truths, -WIDEST, WIDEST)[:, None]) * PER_FACTOR) ** 2) / 1.5)
    bells = np.where(bells > 1e-6, bells, 0) / bells.sum(axis=1, keepdims=True)
    return Examples(inputs[: len(truths)], context[: len(truths)], bells.astype(np.float32))


def refit_network(known: Examples, scales: Floats, steps: int, rng: Generator) -> Weights:
    weights = Weights.blank(rng)._replace(scales=scales)
    fit_network(weights, *known, steps, rng)
    return weights


def gain(weights: Weights, held: Examples) -> float:
    """The mean log-likelihood of the truth over that of a blind guess, in nats."""
    total = 0.0
    for first in range(0, len(held.truth), 256):
        inputs, context, truth = (part[first : first + 256] for part in held)
        total += float((truth * np.log(weights.layers(inputs, context)[3] * BINS + 1e-9)).sum())
    return total / len(held.truth)
