"""Gradient descent for the fitted parts of a forecaster."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from qbot.perception.forecast.layout import BINS, SITUATION, Floats
from qbot.perception.forecast.mixture import CONTEXT, INPUTS
from qbot.perception.forecast.network import FIRST, Weights

BATCH = 64


class Adam:
    """Kingma and Ba's method, with weight decay and a step size that falls in a line to zero. Works in place."""

    def __init__(self, arrays: Sequence[Floats], rate: float, steps: int, decay: float = 0.0) -> None:
        self._arrays, self._rate, self._steps, self._decay = arrays, rate, steps, decay
        self._moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]
        self._step = 0

    def descend(self, gradients: Sequence[Floats]) -> None:
        self._step += 1
        rate = self._rate * (1 - (self._step - 1) / self._steps)
        unbiased = rate * (1 - 0.995**self._step) ** 0.5 / (1 - 0.9**self._step)
        for array, (mean, square), gradient in zip(self._arrays, self._moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient * gradient + 1e-20 - square)
            array -= unbiased * mean / (np.sqrt(square) + 1e-8) + rate * self._decay * array


def batches(count: int, steps: int, rng: Generator) -> Iterator[NDArray[np.int64]]:
    for _ in range(steps):
        yield rng.integers(count, size=BATCH)


def fit_scales(scales: Floats, gaps: Floats, agreement: Floats, steps: int, rng: Generator) -> Floats:
    """The feature scales under which a wave's nearest neighbours agree most with its outcome.

    `gaps` is by wave, neighbour and feature, and `agreement` by wave and neighbour, 0 for an empty place.
    """
    logs = np.log(scales)
    adam = Adam([logs], 0.04, steps)
    for batch in batches(len(gaps), steps, rng):
        apart, agrees = gaps[batch].astype(np.float32), agreement[batch]
        distances = apart @ np.exp(logs) + 1e4 * (agrees == 0)
        weights = np.exp(np.maximum(distances.min(axis=1, keepdims=True) - distances, -40))
        weights /= weights.sum(axis=1, keepdims=True)
        likelihood = (weights * agrees).sum(axis=1, keepdims=True)
        pull = weights * (agrees - likelihood) / likelihood
        adam.descend([pull.reshape(-1) @ apart.reshape(-1, len(logs)) * np.exp(logs) / BATCH])
    return np.exp(logs).clip(0.05, 40)


def gradients(weights: Weights, inputs: Floats, context: Floats, truth: Floats) -> list[Floats]:
    """Of the mean cross-entropy, for every field of `weights` after the scales."""
    summary, first, second, chances = weights.layers(inputs, context)
    by_score = (chances - truth) / len(truth)
    by_second = by_score.reshape(-1, 1) * weights.score * (second > 0)
    by_first = (by_second @ weights.second.T) * (first > 0)
    by_place = by_first.reshape(-1, BINS, FIRST)
    by_gate = by_place.sum(axis=1)
    by_summary = (by_gate @ weights.gate.T) * (summary > 0)
    return [
        context.T @ by_summary,
        by_summary.sum(axis=0),
        summary.T @ by_gate,
        inputs.reshape(-1, INPUTS).T @ by_first,
        by_place.sum(axis=0),
        first.T @ by_second,
        by_second.sum(axis=0),
        by_score.reshape(-1) @ second,
    ]


def fit_network(weights: Weights, inputs: Floats, context: Floats, truth: Floats, steps: int, rng: Generator) -> None:
    adam = Adam(weights[1:], 0.004, steps, 0.6)
    for batch in batches(len(truth), steps, rng):
        # A robot can be told from others by its experts' record. Noise keeps the network from learning it by heart.
        blurred = context[batch] + 0.4 * rng.standard_normal(context[batch].shape, np.float32) * _NOISY
        adam.descend(gradients(weights, inputs[batch], blurred, truth[batch]))


_NOISY = np.where(np.arange(CONTEXT) < SITUATION, 0.2, 1.0).astype(np.float32)
