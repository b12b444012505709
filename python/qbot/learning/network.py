"""The value network of Scardua, Costa and da Cruz: a perceptron with one hidden layer.

Its inputs are the state's features and one input for each action, of which only the action being valued
is set. The hidden units are tanh, and the one output is linear. It learns by backpropagation.
"""

import math

import numpy as np

from qbot.jit import inlined, kernel
from qbot.learning.problem import Floats, Problem, State
from qbot.learning.values import ValueFunction


class Network(ValueFunction):
    """`weights` holds a row for each hidden unit, and last the output's bias.

    A row is the unit's weights from the features and the actions, its bias, and its weight to the output.
    """

    def __init__(self, problem: Problem, hidden: int, rng: np.random.Generator) -> None:
        self._actions, self._scale = problem.actions, problem.scale
        self._hidden = hidden
        # Only the features, one action and the bias are ever set, and that sum should not saturate a unit.
        units = rng.normal(0.0, 1 / math.sqrt(problem.features + 2), (hidden, problem.features + self._actions + 2))
        units[:, -1] = rng.normal(0.0, 0.1 / math.sqrt(hidden), hidden)
        self.weights = np.append(units, 0.0)

    def order_actions(self, steepness: float) -> None:
        """For actions that are points on a line: starts each hidden unit as a soft step at its own place on it.

        Neighbouring actions then begin with like values, and the features learn to slide the steps along.
        """
        units = self.weights[:-1].reshape(self._hidden, -1)
        places = np.linspace(-1, 1, self._actions) - np.linspace(-1, 1, self._hidden)[:, None]
        units[:, -2 - self._actions : -2] = steepness * places
        units[:, -2] = 0.0

    def values(self, state: State) -> Floats:
        return _forward(self.weights, self._hidden, state.features, self._actions, self._scale)

    def nudge(self, state: State, action: int, amount: float) -> None:
        _backward(self.weights, self._hidden, state.features, action, amount / self._scale, self.weights)

    def gradient(self, state: State, action: int) -> Floats:
        """The derivative of one value by every weight."""
        gradient = np.zeros_like(self.weights)
        _backward(self.weights, self._hidden, state.features, action, self._scale, gradient)
        return gradient

    def fit(self, features: Floats, targets: Floats, alpha: float) -> None:
        """One step for every action, for tasks that reveal what each would have earned."""
        _fit(self.weights, self._hidden, features, targets, alpha, self._scale)


def gradient_error(network: Network, state: State, action: int, step: float = 1e-6) -> float:
    """The gradient check: the largest gap between backpropagation and central differences."""
    numeric = np.zeros_like(network.weights)
    for index, weight in enumerate(network.weights.copy()):
        for sign in (1, -1):
            network.weights[index] = weight + sign * step
            numeric[index] += sign * network.values(state)[action] / (2 * step)
        network.weights[index] = weight
    return float(np.abs(network.gradient(state, action) - numeric).max())


@inlined
def _tanh(x: float) -> float:
    return 1.0 - 2.0 / (math.exp(min(2.0 * x, 60.0)) + 1.0)  # a third of the time of math.tanh


@inlined
def _drive(weights: Floats, row: int, width: int, features: Floats) -> float:
    """What the features and the bias feed into the unit whose weights begin at `row`."""
    total: float = weights[row + width - 2]
    for index in range(len(features)):
        total += weights[row + index] * features[index]
    return total


@kernel
def _forward(weights: Floats, hidden: int, features: Floats, actions: int, scale: float) -> Floats:
    width = len(weights[:-1]) // hidden
    outputs = np.full(actions, scale * weights[-1])
    for row in range(0, hidden * width, width):
        drive = _drive(weights, row, width, features)
        for action in range(actions):
            activation = _tanh(drive + weights[row + len(features) + action])
            outputs[action] += scale * weights[row + width - 1] * activation
    return outputs


@kernel
def _backward(weights: Floats, hidden: int, features: Floats, action: int, error: float, into: Floats) -> None:
    """Adds `error` times the output's gradient to `into`, which may be `weights` itself."""
    width = len(weights[:-1]) // hidden
    for row in range(0, hidden * width, width):
        activation = _tanh(_drive(weights, row, width, features) + weights[row + len(features) + action])
        blame = error * weights[row + width - 1] * (1.0 - activation * activation)
        for index in range(len(features)):
            into[row + index] += blame * features[index]
        into[row + len(features) + action] += blame
        into[row + width - 2] += blame
        into[row + width - 1] += error * activation
    into[-1] += error


@kernel
def _fit(weights: Floats, hidden: int, features: Floats, targets: Floats, alpha: float, scale: float) -> None:
    outputs = _forward(weights, hidden, features, len(targets), scale)
    before = weights.copy()
    for action in range(len(targets)):
        _backward(before, hidden, features, action, alpha * (targets[action] - outputs[action]) / scale, weights)
