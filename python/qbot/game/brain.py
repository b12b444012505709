"""The base class of every Python robot."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from qbot.game.results import BattleResult, RoundResult
from qbot.game.spec import Rules
from qbot.game.turn import Command, Observation

if TYPE_CHECKING:
    from numpy.random import Generator


class Thoughts(NamedTuple):
    """What a replay shows of a brain's mind on one turn."""

    strategies: Mapping[str, str]
    """The active strategy of each part, such as {"gun": "circular"}."""
    action_values: Mapping[str, float]
    """The learner's value of each action in the state in which it last chose."""
    waves: Sequence[tuple[float, float, float]] = ()
    """The centre's x and y, and the radius, of each enemy wave that the brain is watching."""


class Brain(ABC):
    """Decides a robot's commands. Only `act` is required; the same brain runs on either engine."""

    plays_on = True
    """Set it to False to sit out the 121 turns that follow a victory, when the scores are already final."""

    @property
    def name(self) -> str:
        """Shown in results. Override it with a property or a class attribute."""
        return type(self).__name__

    @abstractmethod
    def act(self, obs: Observation) -> Command:
        """Runs every turn from time 0 while the robot lives, until the engine halts it after a victory."""

    def start_battle(self, rules: Rules, rng: Generator) -> None:  # noqa: B027
        """Draw all randomness from `rng`, and a seed repeats the battle. Slow preparation belongs here."""

    def start_round(self) -> None:  # noqa: B027
        """Comes before each round's first `act`."""

    def end_round(self, result: RoundResult) -> None:  # noqa: B027
        """Comes exactly once a round, won, lost or tied."""

    def end_battle(self, result: BattleResult) -> None:  # noqa: B027
        """Comes after the last round."""

    def thoughts(self) -> Thoughts | None:
        """Called after `act`, only while a replay is being recorded."""
        return None
