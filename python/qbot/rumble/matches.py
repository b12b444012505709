"""One battle of a rumble: the task that a worker runs, and what comes back."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from qbot.engines.engine import Engine, Spectator
from qbot.errors import BrainError, InputError, RobotError
from qbot.game.brain import Brain
from qbot.game.results import RobotResult, RoundResult
from qbot.game.spec import BattleSpec

if TYPE_CHECKING:
    from qbot.engines.battle import Battle
    from qbot.roster import Entrant


@dataclass(frozen=True)
class Outcome:
    """A battle's scores, in the order of its robots. One with `faults` has none that count."""

    results: tuple[RobotResult, ...] = ()
    round_scores: tuple[Sequence[float], ...] = ()
    """For each robot, what it scored in each round."""
    turns: int = 0
    seconds: float = 0.0
    faults: Mapping[int, str] = field(default_factory=dict)
    """The place of each robot that spoiled the battle, and how it did."""


@dataclass(frozen=True)
class Match:
    entrants: tuple[Entrant, ...]
    spec: BattleSpec

    def __call__(self, engine: Engine) -> Outcome:
        robots = []
        for place, entrant in enumerate(self.entrants):
            try:
                robots.append(entrant.build())
            except (BrainError, InputError) as error:
                return Outcome(faults={place: str(error)})
        scorer = _Scorer(len(robots))
        try:
            battle = engine.fight(*robots, spec=self.spec, spectators=[scorer])
        except RobotError as error:
            return Outcome(faults={error.index: str(error)})
        except BrainError as error:
            brains = [place for place, robot in enumerate(robots) if isinstance(robot, Brain)]
            if len(brains) > 1:
                raise
            return Outcome(faults={brains[0]: str(error)})
        faults = {
            place: f"Robocode punished {row.name}: {row.violation}"
            for place, row in enumerate(battle.results)
            if row.violation
        }
        if faults:
            return Outcome(faults=faults)
        return Outcome(battle.results, scorer.scores, battle.turns, battle.seconds)


class _Scorer(Spectator):
    def __init__(self, robots: int) -> None:
        self.scores = tuple(array("d") for _ in range(robots))

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        for scores, score in zip(self.scores, result.scores, strict=True):
            scores.append(round(score.total, 2))
