"""The base class of the brains that `qbot train` can train."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qbot.game.brain import Brain
from qbot.learning.agent import Agent
from qbot.learning.models import Model
from qbot.learning.problem import Ints, Step


class Mode(Enum):
    FIGHT = auto()
    """Mostly exploits, and goes on learning in memory."""
    TRAIN = auto()
    """Explores, learns, and keeps its `episodes` for the trainer."""
    EVALUATE = auto()
    """Takes the best action always, and learns nothing."""


class LearningBrain(Brain):
    """A brain whose choices come from one `agent`, with a round as an episode."""

    agent: Agent
    episodes: list[list[Step]]
    """In `Mode.TRAIN`, what `agent.finish` returned in each round so far."""
    segments: Mapping[str, Sequence[str]]
    """The name of each digit of a state, lowest first, and the names of its values."""
    choices: Mapping[str, Sequence[str]]
    """The same for an action."""

    @classmethod
    @abstractmethod
    def create(cls, settings: Mapping[str, str], model: Model | None, mode: Mode, seed: int = 0) -> Self:
        """A brain that knows what `model` holds, or is blank. `settings` override the model's own."""

    @abstractmethod
    def model(self) -> Model:
        """What it has learned, with its settings."""

    def offered(self, states: Ints) -> NDArray[np.bool_]:
        """For each of these state numbers and each action, whether the agent may take it there."""
        return np.ones((len(states), self.agent.problem.actions), bool)
