"""Update rules. Each gives the target towards which a value moves."""

from collections.abc import Callable
from typing import TypeAlias

from qbot.learning.problem import Floats, State
from qbot.learning.values import ValueFunction

Rule: TypeAlias = Callable[[float, float, Floats, int], float]
"""(reward, discount, the next state's values, the action taken there) -> target. Barred actions are -inf."""

_FAINTEST_TRACE = 0.01


def q_learning(reward: float, discount: float, next_values: Floats, next_action: int) -> float:
    """Watkins's rule values the best action, whichever one was taken."""
    return reward + discount * float(next_values.max())


def sarsa(reward: float, discount: float, next_values: Floats, next_action: int) -> float:
    """Values the action that was taken, and so counts the cost of exploring."""
    return reward + discount * float(next_values[next_action])


def td0(reward: float, discount: float, next_values: Floats, next_action: int) -> float:
    """State values: there is one value for each state, whatever is done there."""
    return reward + discount * float(next_values[0])


RULES: dict[str, Rule] = {"q": q_learning, "sarsa": sarsa, "td0": td0}


class Traces:
    """Accumulating eligibility traces: an error also corrects earlier choices, less the older they are.

    `fade` is the discount times λ. At 0 only the latest choice is corrected, which is the one-step rule.
    """

    def __init__(self, fade: float) -> None:
        self.fade = fade
        self._choices: list[tuple[State, int]] = []

    def correct(self, function: ValueFunction, state: State, action: int, amount: float) -> None:
        """Adds a choice, and nudges its value by `amount` and the earlier ones' by less."""
        self._choices.append((state, action))
        eligibility = 1.0
        for age, choice in enumerate(reversed(self._choices)):
            if eligibility < _FAINTEST_TRACE:
                del self._choices[:-age]
                break
            function.nudge(*choice, amount * eligibility)
            eligibility *= self.fade

    def clear(self) -> None:
        self._choices.clear()
