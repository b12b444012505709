"""One battle of a learning brain, as a task for a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Self

from qbot import brains
from qbot.brains.learner import LearningBrain, Mode
from qbot.engines.battle import Battle
from qbot.engines.engine import Engine, Spectator
from qbot.errors import InputError
from qbot.game.results import RoundResult
from qbot.game.spec import BattleSpec
from qbot.learning.models import Model
from qbot.learning.problem import Step
from qbot.roster import BuiltIn, Entrant, PythonBrain, Roster


@dataclass(frozen=True)
class Trainee:
    """A learning brain and the settings that it was given."""

    entrant: Entrant
    settings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def thesis(cls, **settings: str) -> Self:
        return cls(BuiltIn("thesis", "thesis"), settings)

    @classmethod
    def named(cls, roster: Roster, robot: str | None, model: Path, settings: Mapping[str, str]) -> Self:
        """What `--robot` names: by default the brain of `model`, or thesis if that is not there yet."""
        entrant = roster.find(robot or (brains.brain_of_model(model) if model.exists() else "thesis"))
        if not isinstance(entrant, BuiltIn):
            return cls(entrant, dict(settings))
        if entrant.model:
            raise InputError(f"{robot} names a model. Give the brain alone; to start from that file, copy it.")
        if twice := settings.keys() & dict(entrant.settings).keys():
            raise InputError(f"{min(twice)} is given both as an option and in --robot. Give it once.")
        return cls(entrant, dict(entrant.settings) | dict(settings))

    def create(self, model: Model | None, mode: Mode, seed: int = 0) -> LearningBrain:
        kind: type = object
        if isinstance(self.entrant, BuiltIn):
            module, _, attribute = brains.BUILT_IN[self.entrant.brain].partition(":")
            kind = getattr(import_module(module), attribute)
        elif isinstance(self.entrant, PythonBrain):
            kind = type(self.entrant.build())
        if not issubclass(kind, LearningBrain):
            raise InputError(
                f"{self.entrant.name} has no model to train. "
                "Use thesis, or a subclass of qbot.brains.learner.LearningBrain."
            )
        return kind.create(self.settings, model, mode, seed)


class RoundScore(NamedTuple):
    ours: float
    theirs: float
    won: bool


class Outcome(NamedTuple):
    opponent: str
    rounds: list[RoundScore]
    turns: int
    episodes: list[list[Step]]


@dataclass(frozen=True)
class Bout:
    trainee: Trainee
    model: Model | None
    mode: Mode
    opponent: Entrant
    spec: BattleSpec

    def __call__(self, engine: Engine) -> Outcome:
        brain = self.trainee.create(self.model, self.mode)
        # This copy is thrown away after the battle. Replay is for the trainer's, which has the memory.
        brain.agent.settings = replace(brain.agent.settings, replay=0)
        scorer = _Scorer()
        result = engine.fight(brain, self.opponent, spec=self.spec, spectators=[scorer])
        return Outcome(self.opponent.name, scorer.rounds, result.turns, brain.episodes)


class _Scorer(Spectator):
    def __init__(self) -> None:
        self.rounds: list[RoundScore] = []

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        self.rounds.append(RoundScore(result.score, result.scores[1].total, result.won))
