"""What a brain sees on a turn, and what it answers."""

from collections.abc import Mapping
from typing import NamedTuple

from qbot.game.events import Event, ScannedRobot


class Observation(NamedTuple):
    """Our robot's status, and the events since the last observation in the order Robocode delivers them."""

    round: int
    time: int
    x: float
    y: float
    heading: float
    velocity: float
    energy: float
    gun_heading: float
    gun_heat: float
    radar_heading: float
    distance_remaining: float = 0.0
    turn_remaining: float = 0.0
    gun_turn_remaining: float = 0.0
    radar_turn_remaining: float = 0.0
    others: int = 1
    sentries: int = 0
    rounds: int = 1
    events: tuple[Event, ...] = ()
    scans: tuple[ScannedRobot, ...] = ()
    """The `ScannedRobot` events among `events`, nearest first."""


class Colors(NamedTuple):
    """Each is 0xRRGGBB; None leaves the part as it is."""

    body: int | None = None
    gun: int | None = None
    radar: int | None = None
    bullet: int | None = None
    scan: int | None = None


class Command(NamedTuple):
    """`AdvancedRobot`'s setters for one turn. A field that is left out changes nothing.

    Turns are clockwise radians. Distances and turns may be negative or infinite, but not NaN.
    They apply in this order: the adjust flags, `stop`, `resume`, the limits, the motions, `fire`.
    """

    ahead: float | None = None
    turn: float | None = None
    gun: float | None = None
    radar: float | None = None
    fire: float | None = None
    """Firepower; None or 0 holds fire. The bullet leaves along the gun's heading before `gun` turns it."""
    max_velocity: float | None = None
    max_turn_rate: float | None = None
    scan: bool = False
    """Scan even if nothing moves."""
    stop: bool = False
    """Halt all motion and remember what was left of it, unless already stopped."""
    overwrite_stop: bool = False
    """As `stop`, but remember the present motion even if already stopped."""
    resume: bool = False
    adjust_gun_for_body: bool | None = None
    """Whether the gun turns independently of the body. All three adjust flags start each round as True."""
    adjust_radar_for_gun: bool | None = None
    adjust_radar_for_body: bool | None = None
    colors: Colors | None = None
    say: str | None = None
    """A line for the robot's console."""
    debug: Mapping[str, str] | None = None
    """Properties for the robot's dialog in Robocode's window."""
