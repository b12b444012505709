"""The fitted part of a forecaster: feature scales for its memories, and the network that corrects it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qbot.learning.models import Model, load_model, save_model
from qbot.perception.forecast.layout import BINS, SITUATION, Floats
from qbot.perception.forecast.mixture import CONTEXT, INPUTS, MIXTURE

SHIPPED = Path(__file__).parent / "data"
SUMMARY, FIRST, SECOND = 48, 32, 16


class Weights(NamedTuple):
    """The same two layers score every bin. A summary of the context shifts the first."""

    scales: Floats
    summary: Floats
    summary_bias: Floats
    gate: Floats
    first: Floats
    place: Floats
    second: Floats
    second_bias: Floats
    score: Floats

    @classmethod
    def blank(cls, rng: Generator) -> "Weights":
        """Weights that leave the mixture as it is."""

        def drawn(rows: int, columns: int) -> Floats:
            return rng.normal(0, rows**-0.5, (rows, columns)).astype(np.float32)

        return cls(
            np.full((3, SITUATION), 2, np.float32),
            drawn(CONTEXT, SUMMARY),
            np.zeros(SUMMARY, np.float32),
            drawn(SUMMARY, FIRST),
            drawn(INPUTS, FIRST),
            np.outer(np.linspace(-1, 1, BINS), drawn(1, FIRST) / 2).astype(np.float32),
            drawn(FIRST, SECOND),
            np.zeros(SECOND, np.float32),
            np.zeros(SECOND, np.float32),
        )

    def layers(self, inputs: Floats, context: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """For a batch of waves: the summary, the two layers, and each bin's probability."""
        summary = np.maximum(context @ self.summary + self.summary_bias, 0)
        first = (inputs.reshape(-1, INPUTS) @ self.first).reshape(-1, BINS, FIRST)
        first += self.place
        first += (summary @ self.gate)[:, None]
        first = np.maximum(first, 0, out=first).reshape(-1, FIRST)
        second = np.maximum(first @ self.second + self.second_bias, 0)
        scores = (second @ self.score).reshape(-1, BINS) + inputs[..., MIXTURE]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return summary, first, second, odds / odds.sum(axis=1, keepdims=True)


@cache
def shipped(name: str) -> Weights:
    """The weights called "aim" or "dodge"."""
    return Weights(**load_model(SHIPPED / f"{name}.npz").arrays)


def save_weights(weights: Weights, path: Path) -> None:
    save_model(Model("forecaster", {}, weights._asdict()), path)
