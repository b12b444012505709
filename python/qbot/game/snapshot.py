"""The whole field at one moment, for pictures and replays. No brain ever sees it."""

from typing import NamedTuple


class RobotState(NamedTuple):
    x: float
    y: float
    heading: float
    gun_heading: float
    radar_heading: float
    velocity: float
    energy: float
    gun_heat: float
    alive: bool


class BulletState(NamedTuple):
    """A bullet in flight. `owner` is the shooter's place in the battle."""

    owner: int
    x: float
    y: float
    heading: float
    power: float


class Snapshot(NamedTuple):
    """Robots are in the battle's order, bullets in the order in which they were fired."""

    time: int
    robots: tuple[RobotState, ...]
    bullets: tuple[BulletState, ...]
