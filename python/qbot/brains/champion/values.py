"""A value function that can be learned from the few thousand choices that real battles allow."""

import numpy as np

from qbot.learning.problem import Floats, Ints, Problem, State, digits_of
from qbot.learning.values import ValueFunction

OWN_SHARE = 0.1
"""The part of a lesson that goes to the action taken. The rest is luck, or the opponent, and goes to them all."""


class AdditiveValues(ValueFunction):
    """Each segment of the state adds a number of its own to every value, and another for each action."""

    def __init__(self, problem: Problem) -> None:
        sizes = self._sizes = problem.state_digits
        self._offsets = 1 + np.cumsum((0, *sizes[:-1]))
        self.weights = np.zeros((1 + sum(sizes)) * (problem.actions + 1))
        self.table = self.weights.reshape(-1, problem.actions + 1)
        """A column for each action, then the one that they share."""

    def rows(self, numbers: Ints) -> Ints:
        """For each of these states, the rows of `table` that apply. Row 0 always does."""
        return np.pad(digits_of(numbers, self._sizes) + self._offsets, ((0, 0), (1, 0)))

    def values(self, state: State) -> Floats:
        sums = self.table[self.rows(np.array([state.number]))[0]].sum(axis=0)
        values: Floats = sums[:-1] + sums[-1]
        return values

    def nudge(self, state: State, action: int, amount: float) -> None:
        rows = self.rows(np.array([state.number]))[0]
        self.table[rows, action] += OWN_SHARE * amount / len(rows)
        self.table[rows, -1] += (1 - OWN_SHARE) * amount / len(rows)
