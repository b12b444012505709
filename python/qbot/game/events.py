"""What can happen to a robot. `time` is the turn on which it happened; a `bearing` is relative to the body."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Bullet(NamedTuple):
    """A bullet where an event met it. `id` counts our own shots from 1 each round; an enemy's has None."""

    id: int | None
    owner: str
    x: float
    y: float
    heading: float
    power: float


class ScannedRobot(NamedTuple):
    """The radar swept over a robot. A tuple, since one is made nearly every turn."""

    time: int
    name: str
    energy: float
    bearing: float
    distance: float
    heading: float
    velocity: float
    sentry: bool = False


@dataclass(frozen=True, slots=True)
class BulletFired:
    """Our last command fired `bullet`, given here where it left the gun."""

    time: int
    bullet: Bullet


@dataclass(frozen=True, slots=True)
class BulletHit:
    """Our bullet hit the robot `name`, which has `energy` left."""

    time: int
    name: str
    energy: float
    bullet: Bullet


@dataclass(frozen=True, slots=True)
class BulletMissed:
    """Our bullet reached a wall."""

    time: int
    bullet: Bullet


@dataclass(frozen=True, slots=True)
class BulletHitBullet:
    """Our `bullet` and an enemy's destroyed each other."""

    time: int
    bullet: Bullet
    hit_bullet: Bullet


@dataclass(frozen=True, slots=True)
class HitByBullet:
    time: int
    bearing: float
    bullet: Bullet


@dataclass(frozen=True, slots=True)
class HitRobot:
    """We collided with the robot `name`, which has `energy` left."""

    time: int
    name: str
    bearing: float
    energy: float
    my_fault: bool


@dataclass(frozen=True, slots=True)
class HitWall:
    time: int
    bearing: float


@dataclass(frozen=True, slots=True)
class RobotDeath:
    """Another robot died."""

    time: int
    name: str


@dataclass(frozen=True, slots=True)
class Death:
    time: int


@dataclass(frozen=True, slots=True)
class Win:
    time: int


@dataclass(frozen=True, slots=True)
class RoundEnded:
    """The round is decided and its scores are final, though the engine runs on for a while."""

    time: int


@dataclass(frozen=True, slots=True)
class BattleEnded:
    """The last round is decided."""

    time: int


@dataclass(frozen=True, slots=True)
class SkippedTurn:
    """The engine went on without our command for `turn`. Happens only in real time."""

    time: int
    turn: int


Event: TypeAlias = (
    ScannedRobot
    | BulletFired
    | BulletHit
    | BulletMissed
    | BulletHitBullet
    | HitByBullet
    | HitRobot
    | HitWall
    | RobotDeath
    | Death
    | Win
    | RoundEnded
    | BattleEnded
    | SkippedTurn
)
