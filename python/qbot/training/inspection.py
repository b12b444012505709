"""Sums up what a learning brain knows. States weigh as often as they were visited."""

from typing import NamedTuple

import numpy as np

from qbot.brains.learner import LearningBrain
from qbot.learning.problem import State, all_digits, digits_of


class SegmentRow(NamedTuple):
    """The visited states in which `feature` is `segment`. Without any, there is no value."""

    feature: str
    segment: str
    visits: int
    value: float | None
    """Of the best action."""
    preferred: str | None
    """The action that is most often the best."""


class ActionRow(NamedTuple):
    action: str
    visits: int
    value: float | None
    preferred: float | None
    """The per cent of visits that were to a state in which it is now the best."""


class Knowledge:
    """A network is asked about the mean of the features that it has seen in each state."""

    def __init__(self, brain: LearningBrain) -> None:
        agent = brain.agent
        self._segments, self._visits = brain.segments, agent.visits
        self._ranks_actions = agent.settings.update != "td0"
        self._names = [
            " + ".join(names[digit] for names, digit in zip(brain.choices.values(), digits, strict=True))
            for digits in all_digits(agent.problem.action_digits)
        ]
        self._seen = seen = np.flatnonzero(agent.visits.sum(axis=1) > 0)
        self._weights = agent.visits[seen].sum(axis=1)
        self._digits = digits_of(seen, agent.problem.state_digits)
        states = [State(int(n), agent.feature_sums[n] / count) for n, count in zip(seen, self._weights, strict=True)]
        self._values = np.array([agent.values(state) for state in states]).reshape(-1, agent.problem.actions)
        self._values[~brain.offered(seen)] = -np.inf
        best = self._values == self._values.max(axis=1, keepdims=True)
        self._votes = best * (self._weights / best.sum(axis=1))[:, None]

    def coverage(self) -> dict[str, int]:
        return {
            "visits": int(self._visits.sum()),
            "states": len(self._visits),
            "states_visited": len(self._weights),
            "pairs": self._visits.size,
            "pairs_visited": int(np.count_nonzero(self._visits)),
        }

    def state_values(self) -> dict[int, float]:
        """The value of the best action in each visited state."""
        return dict(zip(self._seen.tolist(), self._values.max(axis=1).tolist(), strict=True))

    def by_segment(self) -> list[SegmentRow]:
        rows = []
        for column, (feature, names) in enumerate(self._segments.items()):
            for digit, name in enumerate(names):
                inside = self._digits[:, column] == digit
                value = preferred = None
                if inside.any():
                    value = float(np.average(self._values[inside].max(axis=1), weights=self._weights[inside]))
                    if self._ranks_actions:
                        preferred = self._names[self._votes[inside].sum(axis=0).argmax()]
                rows.append(SegmentRow(feature, name, int(self._weights[inside].sum()), value, preferred))
        return rows

    def by_action(self) -> list[ActionRow]:
        """The most preferred first. Actions that are ruled out in every visited state are left out."""
        rows = []
        for action, name in enumerate(self._names):
            values, value, preferred = self._values[:, action], None, None
            offered = np.isfinite(values)
            if offered.any() and self._ranks_actions:
                value = float(np.average(values[offered], weights=self._weights[offered]))
                preferred = float(100 * self._votes[:, action].sum() / self._weights.sum())
            if offered.any() or not len(values):
                rows.append(ActionRow(name, int(self._visits[:, action].sum()), value, preferred))
        return sorted(rows, key=lambda row: (-(row.preferred or 0), -(row.value or 0)))
