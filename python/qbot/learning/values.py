"""Value functions: what a learner expects each action to earn. The neural one is in `network`."""

from abc import ABC, abstractmethod
from functools import cache

import numpy as np

from qbot.learning.problem import Floats, Ints, Problem, State, all_digits


class ValueFunction(ABC):
    """All that an update rule needs. Whatever has been learned is in the flat array `weights`."""

    weights: Floats

    @abstractmethod
    def values(self, state: State) -> Floats:
        """A new array with the value of each action."""

    @abstractmethod
    def nudge(self, state: State, action: int, amount: float) -> None:
        """Takes a gradient step on one value. A table's value changes by exactly `amount`."""


class Table(ValueFunction):
    """One number for each state and action, at the perfect hash of the two. It starts at zero."""

    def __init__(self, problem: Problem) -> None:
        self._actions = problem.actions
        self.weights = np.zeros(problem.states * problem.actions)

    def values(self, state: State) -> Floats:
        first = self._actions * state.number
        return self.weights[first : first + self._actions].copy()

    def nudge(self, state: State, action: int, amount: float) -> None:
        self.weights[action + self._actions * state.number] += amount


class SharedTable(ValueFunction):
    """A value is the sum of one cell from each of several tables, from coarse to fine.

    A plain table must try every action in every state. Here a lesson also reaches the states that share
    a segment and the actions that share a part, and the finest table still lets each pair differ.
    """

    def __init__(self, problem: Problem) -> None:
        self._cells, self._shares = _layout(problem)
        self.weights = np.zeros(self._cells.max() + 1)

    def values(self, state: State) -> Floats:
        total: Floats = self.weights[self._cells[state.number]].sum(axis=1)
        return total

    def nudge(self, state: State, action: int, amount: float) -> None:
        self.weights[self._cells[state.number, action]] += amount * self._shares


@cache
def _layout(problem: Problem) -> tuple[Ints, Floats]:
    """For each state and action, its cell in every table; and each table's share of a nudge."""
    state = np.arange(problem.states)[:, None]
    action = np.arange(problem.actions)[None, :]
    segments = [digit[:, None] for digit in all_digits(problem.state_digits).T]
    parts = [digit[None, :] for digit in all_digits(problem.action_digits).T]
    # Each row: its share of every nudge, and the ways in which its tables group states and actions.
    # Most of an error is about the state and not the action, so those tables take most of it.
    layout = [
        (0.20, segments, [0 * action]),
        (0.60, [state], [0 * action]),
        (0.04, [0 * state], [action, *parts]),
        (0.08, segments, parts),
        (0.08, [state], [action]),
    ]
    cells, shares, size = [], [], 0
    for share, state_groups, action_groups in layout:
        for rows in state_groups:
            for columns in action_groups:
                cells.append(size + columns + (columns.max() + 1) * rows)
                shares.append(share / (len(state_groups) * len(action_groups)))
                size = int(cells[-1].max()) + 1
    return np.stack(cells, axis=2), np.array(shares)
