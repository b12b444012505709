"""The learner: it chooses actions, and corrects its values by the rewards that follow."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qbot.errors import InputError
from qbot.learning.exploration import POLICIES, draw
from qbot.learning.memory import Memory
from qbot.learning.problem import Floats, Problem, State, Step, Transition
from qbot.learning.settings import Settings
from qbot.learning.updates import RULES, Traces
from qbot.learning.values import SharedTable, Table, ValueFunction

_DIVERGED = 1e9  # an error of this many times the problem's scale


class Agent:
    """Call `act` for each choice of an episode and `finish` at its end. All randomness comes from `rng`."""

    def __init__(self, problem: Problem, settings: Settings, rng: np.random.Generator) -> None:
        self.problem, self.settings, self.rng = problem, settings, rng
        self._by_state = settings.update == "td0"
        valued = problem._replace(action_digits=(1,)) if self._by_state else problem
        self.function = _value_function(valued, settings, rng)
        self.episodes = 0
        self.visits = np.zeros((problem.states, problem.actions), np.int64)
        self.feature_sums = np.zeros((problem.states, problem.features))
        """Over all visits, so that a network can be asked about the typical case of a segmented state."""
        self.memory = Memory(settings.memory if settings.replay else 0, problem.features)
        self.learning = True
        self._traces = Traces(settings.discount * settings.traces)
        self._barred = np.zeros(problem.actions)
        self._steps: list[Step] = []

    def allow(self, actions: Sequence[int]) -> None:
        """Limits the choice, and the maximum in Q-learning, to these actions."""
        self._barred[:] = -np.inf
        self._barred[list(actions)] = 0.0

    def values(self, state: State) -> Floats:
        """Each action's value; -inf if it is not allowed. With state values, all actions are alike."""
        return self.function.values(state) + self._barred

    def act(self, state: State, reward: float = 0.0) -> int:
        """Chooses an action. `reward` is what the previous action of this episode has earned."""
        on_policy = self.settings.update == "sarsa"  # the only rule that has to choose before it can learn
        action = self._choose(state) if on_policy else 0
        self._close_step(reward, state, action)
        if not on_policy:
            action = self._choose(state)
        self._steps.append(Step(state, action, 0.0))
        return action

    def finish(self, reward: float) -> list[Step]:
        """Ends the episode with its last reward. Returns it, so that another agent can `study` it."""
        self._close_step(reward, None, 0)
        episode = self._steps
        self.abandon()
        return episode

    def abandon(self) -> None:
        """Drops an episode that was cut short."""
        self._steps = []
        self._traces.clear()

    def study(self, episode: Sequence[Step]) -> None:
        """Learns from a whole episode just as if it had been played here."""
        for step, following in pairwise(episode):
            self.learn(Transition(*step, following.state, following.action))
        if episode:
            self.learn(Transition(*episode[-1]))

    def learn(self, transition: Transition) -> None:
        """One update, then the replays. Transitions must come in the order in which they happened."""
        settings, (state, action) = self.settings, transition[:2]
        alpha = settings.alpha.at(self.episodes / settings.half_life)
        if settings.update == "q" and settings.traces:
            values = self.values(state)
            if values[action] < values.max():
                self._traces.clear()  # Watkins: what follows an experiment says nothing of the best policy
        self._traces.correct(self.function, state, self._column(action), alpha * self._error(transition))
        if settings.replay:
            self.memory.add(transition)
            for past in self.memory.sample(min(settings.replay, len(self.memory)), self.rng):
                self.function.nudge(past.state, self._column(past.action), alpha * self._error(past))
        self.visits[state.number, action] += 1
        self.feature_sums[state.number] += state.features
        if transition.next_state is None:
            self._traces.clear()
            self.episodes += 1

    def arrays(self) -> dict[str, NDArray[Any]]:
        """A copy of all that has been learned, for a model file."""
        return {
            "weights": self.function.weights.copy(),
            "visits": self.visits.copy(),
            "feature_sums": self.feature_sums.copy(),
            "episodes": np.array(self.episodes),
            "memory": self.memory.oldest_first(),
        }

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Takes over the `arrays` of an agent with the same problem and value function."""
        for name, own in self.arrays().items():
            given = arrays.get(name)
            skip = 1 if name == "memory" else 0  # its length varies
            if given is None or (given.ndim, given.shape[skip:]) != (own.ndim, own.shape[skip:]):
                raise InputError(f"The model's {name!r} does not fit this learner. Train a new model.")
        self.function.weights[:] = arrays["weights"]
        self.visits[:] = arrays["visits"]
        self.feature_sums[:] = arrays["feature_sums"]
        self.episodes = max(int(arrays["episodes"]), 0)
        if self.settings.replay:
            self.memory.refill(arrays["memory"], self.problem)

    def _choose(self, state: State) -> int:
        settings = self.settings
        schedule = settings.tau if settings.explore == "boltzmann" else settings.epsilon
        amount = schedule.at(self.episodes / settings.half_life)
        return draw(POLICIES[settings.explore](self.values(state), amount), self.rng)

    def _close_step(self, reward: float, next_state: State | None, next_action: int) -> None:
        if self._steps:
            step = self._steps[-1] = Step(*self._steps[-1][:2], reward)
            if self.learning:
                self.learn(Transition(*step, next_state, next_action))

    def _column(self, action: int) -> int:
        return 0 if self._by_state else action

    def _error(self, transition: Transition) -> float:
        state, action, target, next_state, next_action = transition
        if next_state is not None and self.settings.discount:
            following = self.function.values(next_state)
            if self.settings.update == "q":
                following += self._barred
            target = RULES[self.settings.update](target, self.settings.discount, following, next_action)
        error = target - float(self.function.values(state)[self._column(action)])
        if not math.fabs(error) < _DIVERGED * self.problem.scale:
            raise InputError("The learner's values have diverged. Lower alpha, traces or the discount.")
        return error


def _value_function(problem: Problem, settings: Settings, rng: np.random.Generator) -> ValueFunction:
    if settings.values == "network":
        from qbot.learning.network import Network  # loads Numba, which the tables do without

        return Network(problem, settings.hidden, rng)
    return SharedTable(problem) if settings.values == "shared" else Table(problem)
