"""How a task presents itself to a learner."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]


class Problem(NamedTuple):
    """The sizes of a task. States and actions are numbered by the `perfect_hash` of their digits."""

    state_digits: tuple[int, ...]
    """How many segments each feature of the state has."""
    action_digits: tuple[int, ...]
    """How many choices each part of an action has."""
    features: int = 0
    """The length of `State.features`."""
    scale: float = 1.0
    """The rough size of a value. A network works in these units."""

    @property
    def states(self) -> int:
        return math.prod(self.state_digits)

    @property
    def actions(self) -> int:
        return math.prod(self.action_digits)


class State(NamedTuple):
    """One situation, seen in two ways: tables read `number`, and the network reads `features`."""

    number: int
    features: Floats = np.zeros(0)
    """Unsegmented, and scaled to about -1 to 1."""


class Step(NamedTuple):
    """A choice, and the reward that came before the next one. An episode is a list of these."""

    state: State
    action: int
    reward: float


class Transition(NamedTuple):
    """A step and what followed it. `next_state` is None at the end of an episode."""

    state: State
    action: int
    reward: float
    next_state: State | None = None
    next_action: int = 0


def perfect_hash(digits: Sequence[int], sizes: Sequence[int]) -> int:
    """a + A(b + B(c + ...)), for digits a, b, c that have A, B, C values: no gaps and no collisions."""
    number = 0
    for digit, size in zip(reversed(digits), reversed(sizes), strict=True):
        number = digit + size * number
    return number


def digits_of(numbers: Ints, sizes: Sequence[int]) -> Ints:
    """The inverse of `perfect_hash`: a row of digits for each of these numbers."""
    return np.stack(np.unravel_index(numbers, sizes, order="F"), axis=1)


def all_digits(sizes: Sequence[int]) -> Ints:
    """Row n holds the digits of the number n."""
    return digits_of(np.arange(math.prod(sizes)), sizes)
