"""A battle in progress, which its caller drives turn by turn."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from qbot.errors import EngineError
from qbot.game.events import Event
from qbot.game.results import BattleResult, RobotResult, RoundResult, Score
from qbot.game.snapshot import Snapshot
from qbot.game.spec import BattleSpec
from qbot.game.turn import Command, Observation


class Seat(NamedTuple):
    """A robot whose commands come from the caller of `Battle.step`."""

    name: str


class Standing(NamedTuple):
    """What an engine knows of one robot at the end of a round."""

    total: Score
    """Over all rounds so far."""
    last_events: tuple[Event, ...] = ()
    """A seat's events since its last observation."""
    skipped_turns: int = 0
    violation: str | None = None
    console: str = ""
    """What the robot printed in this round, if the battle keeps consoles."""


class Battle(ABC):
    """Call `start_round`, then `step` until no seat has an observation, then `end_round`; and so on.

    Observations and commands are lists with one entry for each `Seat`, in the battle's order. A seat's
    observation is None once its robot is dead or halted, and its command is then ignored. Nothing but
    the scores and the robots' own memories carries over from one round to the next.
    """

    def __init__(
        self, engine: str, engine_version: str, spec: BattleSpec, names: Sequence[str], seats: Sequence[int]
    ) -> None:
        self.spec = spec
        self.rules = spec.rules(len(names))
        self.names = _numbered(names)
        self.seats = tuple(seats)
        """Each seat's place among the robots."""
        hidden = tuple(f"#{place}" for place in range(len(names)))
        self.event_names = hidden if spec.hide_enemy_names else self.names
        self.round = 0
        """The round in progress or next to start."""
        self.turns = 0
        self.standings = [Standing(Score()) for _ in names]
        self._engine = engine, engine_version
        self._started = time.perf_counter()

    @abstractmethod
    def start_round(self) -> list[Observation | None]:
        """Places the robots and returns the observations of time 0."""

    @abstractmethod
    def step(self, commands: Sequence[Command | None]) -> list[Observation | None]:
        """Runs one turn."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The field at the time of the latest observations."""

    @abstractmethod
    def recording(self) -> list[Snapshot]:
        """Every turn, from time 0, of the round that just ended, if the battle was started with `record`."""

    @abstractmethod
    def close(self) -> None:
        """Abandons the battle if it is still running, and frees the engine for the next."""

    @abstractmethod
    def _finish_round(self) -> tuple[int, list[Standing]]:
        """Runs the round to its end. Returns its number of turns and every robot's standing."""

    def end_round(self) -> list[RoundResult]:
        """Runs what is left of the round, and returns it as each robot saw it, seat or not."""
        turns, standings = self._finish_round()
        scores = tuple(now.total.since(then.total) for now, then in zip(standings, self.standings, strict=True))
        results = [RoundResult(self.round, turns, scores, i, s.last_events) for i, s in enumerate(standings)]
        self.standings = standings
        self.round += 1
        self.turns += turns
        return results

    def result(self) -> BattleResult:
        """The final scores. A battle that is short of its rounds has none."""
        if self.round != self.spec.rounds:
            raise EngineError(f"The battle ended after {self.round} of {self.spec.rounds} rounds.")
        field = [standing.total for standing in self.standings]
        rows = tuple(
            RobotResult.of(name, standing.total, field, standing.skipped_turns, standing.violation)
            for name, standing in zip(self.names, self.standings, strict=True)
        )
        seconds = time.perf_counter() - self._started
        return BattleResult(*self._engine, self.spec.seed, self.round, self.turns, seconds, rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _numbered(names: Sequence[str]) -> tuple[str, ...]:
    """Tells namesakes apart as Robocode does: "a.B (1)", "a.B (2)"."""
    counts, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} ({seen[name]})" if counts[name] > 1 else name)
    return tuple(numbered)
