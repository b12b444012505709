"""Ways to choose an action from its value, and schedules on which they cool."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from qbot.learning.problem import Floats

Policy: TypeAlias = Callable[[Floats, float], Floats]
"""(values, how much to explore) -> each action's probability. An action of value -inf is never chosen."""


class Schedule(NamedTuple):
    """A number that starts at `start`, and halves its distance from `end` in every half-life."""

    start: float
    end: float

    def at(self, half_lives: float) -> float:
        return float(self.end + (self.start - self.end) * 0.5**half_lives)

    def __str__(self) -> str:
        return repr(self.start) if self.start == self.end else f"{self.start!r}..{self.end!r}"


def boltzmann(values: Floats, tau: float) -> Floats:
    """Probabilities in proportion to exp(value / τ)."""
    weights: Floats = np.exp((values - values.max()) / tau)  # the maximum comes off, or exp would overflow
    return weights / float(weights.sum())


def epsilon_greedy(values: Floats, epsilon: float) -> Floats:
    """Any action with probability ε, else the best. Equally good actions are equally likely."""
    allowed, best = values > -np.inf, values == values.max()
    share_of_any = epsilon / int(np.count_nonzero(allowed))
    share_of_best = (1.0 - epsilon) / max(int(np.count_nonzero(best)), 1)
    return np.asarray(allowed * share_of_any + best * share_of_best)


def draw(probabilities: Floats, rng: np.random.Generator) -> int:
    """One action, at a fifth of the cost of `rng.choice`."""
    cumulative = probabilities.cumsum()
    return int(cumulative.searchsorted(rng.random() * cumulative[-1], side="right"))


POLICIES: dict[str, Policy] = {"boltzmann": boltzmann, "epsilon": epsilon_greedy}
