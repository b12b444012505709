"""Experience replay (Lin, 1992): recent transitions, kept so that each can teach more than once."""

import numpy as np

from qbot.errors import InputError
from qbot.learning.problem import Floats, Problem, State, Transition

_HEAD = 5  # state, action, reward, next state (-1 at the end of an episode), next action


class Memory:
    """A ring of transitions. Each is one row of `rows`, so that a model file can hold them."""

    def __init__(self, capacity: int, features: int) -> None:
        self.rows: Floats = np.zeros((capacity, _HEAD + 2 * features))
        self.added = 0
        self._features = features

    def __len__(self) -> int:
        return min(self.added, len(self.rows))

    def add(self, transition: Transition) -> None:
        state, action, reward, next_state, next_action = transition
        after = next_state or State(-1, state.features)
        head = (state.number, action, reward, after.number, next_action)
        self.rows[self.added % len(self.rows)] = np.concatenate((head, state.features, after.features))
        self.added += 1

    def sample(self, count: int, rng: np.random.Generator) -> list[Transition]:
        """Drawn uniformly, with replacement."""
        ages = rng.integers(len(self), size=count)  # by age, so that a refilled memory draws the same
        return [self._transition(row) for row in self.rows[(self.added - 1 - ages) % len(self.rows)]]

    def oldest_first(self) -> Floats:
        """A copy of the rows in use."""
        return np.roll(self.rows[: len(self)], -self.added, axis=0)

    def refill(self, rows: Floats, problem: Problem) -> None:
        """Takes over the newest of another memory's `oldest_first`."""
        rows = rows[-len(self.rows) :]
        numbers, limits = rows[:, [0, 1, 3, 4]], (problem.states, problem.actions) * 2
        if not ((numbers >= (0, 0, -1, 0)) & (numbers < limits)).all():
            raise InputError("The model's 'memory' does not fit this learner. Train a new model.")
        self.rows[: len(rows)] = rows
        self.added = len(rows)

    def _transition(self, row: Floats) -> Transition:
        number, action, reward, next_number, next_action = row[:_HEAD].tolist()
        split = _HEAD + self._features
        next_state = State(int(next_number), row[split:]) if next_number >= 0 else None
        return Transition(State(int(number), row[_HEAD:split]), int(action), reward, next_state, int(next_action))
