"""The state of a simulated round, as NumPy records that compiled and plain Python both read by name.

The classes below are never instantiated. Each describes the fields of a record.
"""

import math
import re
from typing import Annotated, Any, NamedTuple, get_args

import numpy as np

from qbot.errors import InputError
from qbot.game.spec import MAX_ROBOTS, BattleSpec

SEAT = -1
"""The `partner` of a robot whose commands come from Python."""

GROUP = 32
"""The most neighbouring arenas that can play a turn together."""

MOST_BULLET_BYTES = 8e9
BULLET_EXPLOSION_TURNS = 17
ROBOT_EXPLOSION_TURNS = 71


class Field:
    """The rules, the clock, and the state of `java_random`."""

    seed: int
    drawn: int
    calm: int
    time: int
    decided_at: int
    """The turn on which at most one robot was left; 0 until then."""
    inactive_turns: int
    inactivity_time: int
    lost_energy: float
    """Each 10 of it resets `inactive_turns`."""
    width: float
    height: float
    gun_cooling_rate: float
    bullet_count: int
    """How many of the arena's bullets are in use, the spent ones of this turn included."""
    spent_count: int
    quiet_until: int
    """Before this turn, bullets only fly on and explosions only burn down."""
    event_count: int
    death_count: int
    """Of this turn."""
    alive_count: int
    round_number: int
    round_count: int
    refreshes_boxes: bool
    """From 1.9.4.1, a rammer's box follows it back at once."""
    sees_both_walls: bool
    """From 1.9.4.3, a robot that drives into a corner hits both walls."""


class Robot:
    x: float
    y: float
    heading: float
    sine: float
    """Of `heading`, as is `cosine`."""
    cosine: float
    velocity: float
    energy: float
    gun_heat: float
    gun_heading: float
    radar_heading: float
    last_radar_heading: float
    left: float
    """With `bottom`, the corner of the box that others hit. It has single precision, and can lag behind."""
    bottom: float
    distance_remaining: float
    turn_remaining: float
    gun_turn_remaining: float
    radar_turn_remaining: float
    max_velocity: float
    max_turn_rate: float
    firepower: float
    """Of the shot that is ordered for the next turn; 0 for none."""
    shots: int
    partner: int
    mood: int
    """A sparring partner's memory."""
    alive: bool
    scanning: bool
    rammed: bool
    """It drove into another robot on its last move."""
    overdriving: bool
    adjust_gun_for_body: bool
    adjust_radar_for_gun: bool
    adjust_radar_for_body: bool
    stopped: bool
    saved_distance: float
    saved_turn: float
    saved_gun_turn: float
    saved_radar_turn: float
    died_at: int
    survival: float
    last_survivor_bonus: float
    bullet_damage: float
    bullet_bonus: float
    ram_damage: float
    ram_bonus: float
    rank: int
    """From 1; 0 while it is open."""
    damage_to: Annotated[list[float], ("f8", MAX_ROBOTS)]


class Bullet:
    """A bullet or an explosion. Explosions do nothing, but they take part in the engine's shuffles."""

    x: float
    y: float
    last_x: float
    last_y: float
    step_x: float
    step_y: float
    heading: float
    power: float
    clear_of_walls_until: float
    number: Annotated[int, "i4"]
    owner: Annotated[int, "i2"]
    fuse: Annotated[int, "i2"]
    """`FLYING`, or the turns that its explosion has left. At `SPENT` it is out of the game."""


FLYING, SPENT = -1, 0


class Event:
    """Something that the robot at `to` learns this turn. Its `kind`, from `frames`, says which fields count."""

    to: int
    kind: int
    other: int
    """A robot's place, or for colliding bullets the other bullet's index."""
    bullet: int
    bearing: float
    """A scan has none: it is worked out only for a brain."""
    amount: float
    """The distance of a scan; the other robot's energy after a hit or a ram."""
    my_fault: bool


class Arena(NamedTuple):
    """One round in progress. `events` and the two scratch lists mean nothing once the next turn begins."""

    field: Field
    robots: Any
    bullets: Any
    events: Any
    order: Any
    """Scratch: who goes when."""
    picks: Any
    """Scratch: the order of an inner loop."""


class Arenas(NamedTuple):
    """The arrays behind any number of arenas: the first three have a row for each, and the rest are reused."""

    fields: Any
    robots: Any
    bullets: Any
    events: Any
    order: Any
    picks: Any


def records(layout: type, *shape: int) -> Any:
    """An array of zeroed records with the fields that the class `layout` declares."""
    if taken := set(layout.__annotations__) & set(dir(np.record)):
        raise TypeError(f"Uncompiled, NumPy's own attributes would hide the fields {taken}.")
    plain = {float: "f8", int: "i8", bool: "?"}
    fields = [(name, plain.get(hint) or get_args(hint)[1]) for name, hint in layout.__annotations__.items()]
    return np.zeros(shape, np.dtype((np.record, np.dtype(fields, align=True))))


def new_arenas(count: int, spec: BattleSpec, partners: list[int], version: str) -> Arenas:
    """Room for `count` battles under the physics of Robocode `version`. `partners` has `SEAT` for a seat."""
    release = release_of(version)
    bullets = len(partners) * _most_bullets_of_a_robot(spec)
    size = count * bullets * records(Bullet).itemsize
    if size > MOST_BULLET_BYTES:
        raise InputError(
            f"{count:,} battles on this field would need {size / 1e9:.0f} GB for their bullets; the limit is "
            f"{MOST_BULLET_BYTES / 1e9:.0f}. Use fewer, a smaller field or a lower gun cooling rate."
        )
    fields = records(Field, count)
    fields["width"], fields["height"] = spec.width, spec.height
    fields["gun_cooling_rate"] = spec.gun_cooling_rate
    fields["inactivity_time"] = spec.inactivity_time
    fields["round_count"] = spec.rounds
    fields["refreshes_boxes"] = release >= (1, 9, 4, 1)
    fields["sees_both_walls"] = release >= (1, 9, 4, 3)
    robots = records(Robot, count, len(partners))
    robots["partner"] = partners
    return Arenas(fields, robots, records(Bullet, count, bullets), *new_scratch(count, len(partners), bullets))


def new_scratch(count: int, robots: int, bullets: int) -> tuple[Any, Any, Any]:
    """The shared arrays of `Arenas`. Each thread needs its own."""
    # A bullet causes two events at most. A robot hears of each other's death and scans it, and has a few more.
    most_events = 2 * bullets + robots * (2 * robots + 8)
    return (
        records(Event, min(count, GROUP), most_events),
        np.zeros(most_events, np.int64),
        np.zeros(most_events, np.int64),
    )


def fixed_starts(spec: BattleSpec, robots: int) -> Any:
    """A row of x, y and heading for each robot. One that starts at random has NaN."""
    starts = np.full((robots, 3), math.nan)
    for place, start in enumerate(spec.starts):
        if start:
            starts[place] = start
    return starts


def _most_bullets_of_a_robot(spec: BattleSpec) -> int:
    slowest_speed, least_heat = 11.0, 1.0
    lifetime = math.hypot(spec.width, spec.height) / slowest_speed + BULLET_EXPLOSION_TURNS + 2
    reload = max(1.0, least_heat / spec.gun_cooling_rate)
    return math.ceil(lifetime / reload) + 2  # one for rounding, and one for the robot's own explosion


def release_of(version: str) -> tuple[int, ...]:
    if not re.fullmatch(r"1\.9(\.\d{1,3}){1,2}", version):
        raise InputError(f"The simulator follows Robocode 1.9, not {version!r}. Give a version such as 1.9.4.7.")
    return tuple(int(part) for part in version.split("."))
