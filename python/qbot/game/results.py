"""Scores of rounds and battles."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from qbot.game.events import Event


class Score(NamedTuple):
    """Robocode's score columns, unrounded. `firsts`, `seconds` and `thirds` count places."""

    survival: float = 0.0
    last_survivor_bonus: float = 0.0
    bullet_damage: float = 0.0
    bullet_bonus: float = 0.0
    ram_damage: float = 0.0
    ram_bonus: float = 0.0
    firsts: int = 0
    seconds: int = 0
    thirds: int = 0

    @property
    def total(self) -> float:
        # Added in the engine's order, so that a total on a half rounds the same way.
        damage = self.bullet_damage + self.ram_damage
        return damage + self.survival + self.ram_bonus + self.bullet_bonus + self.last_survivor_bonus

    def since(self, earlier: "Score") -> "Score":
        return Score._make(now - then for now, then in zip(self, earlier, strict=True))


@dataclass(frozen=True)
class RoundResult:
    """A round as the robot at `index` in the battle saw it."""

    round: int
    turns: int
    scores: tuple[Score, ...]
    """What each robot gained in this round, in the battle's order."""
    index: int = 0
    events: tuple[Event, ...] = ()
    """Those since the brain's last `act`."""

    @property
    def score(self) -> float:
        return self.scores[self.index].total

    @property
    def share(self) -> float:
        """Our part of all points scored in the round, in per cent."""
        return _share(self.score, [score.total for score in self.scores])

    @property
    def won(self) -> bool:
        """True for a first place, which both robots get when they die on the same turn."""
        return self.scores[self.index].firsts > 0


@dataclass(frozen=True)
class RobotResult:
    """One row of Robocode's score table. `violation` is the engine's reason if it punished the robot."""

    name: str
    score: int
    share: float
    survival: int
    last_survivor_bonus: int
    bullet_damage: int
    bullet_bonus: int
    ram_damage: int
    ram_bonus: int
    firsts: int
    seconds: int
    thirds: int
    skipped_turns: int = 0
    violation: str | None = None

    @classmethod
    def of(
        cls, name: str, score: Score, field: list[Score], skipped_turns: int, violation: str | None
    ) -> "RobotResult":
        """Rounds each column as Robocode does. `field` holds every robot's score, this one's too."""
        total = int(score.total + 0.5)
        share = _share(total, [int(other.total + 0.5) for other in field])
        columns = {column: int(value + 0.5) for column, value in score._asdict().items()}
        return cls(name, total, share, **columns, skipped_turns=skipped_turns, violation=violation)


@dataclass(frozen=True)
class BattleResult:
    """A battle that ran all its rounds. `results` are in the order in which the robots were given."""

    engine: str
    engine_version: str
    seed: int
    rounds: int
    turns: int
    seconds: float
    results: tuple[RobotResult, ...]

    def to_json(self) -> dict[str, Any]:
        """The object that `qbot fight --json` prints."""
        rows = [{key: value for key, value in asdict(row).items() if value is not None} for row in self.results]
        return {**asdict(self), "results": rows}


def _share(score: float, field: list[float]) -> float:
    return 100 * score / sum(field) if sum(field) else 100 / len(field)
