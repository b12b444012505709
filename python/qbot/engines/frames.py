"""The flat layout, all doubles, in which both engines take commands and give observations.

A command is `COMMAND_SIZE` doubles: ahead, turn, gun, radar, fire, max_velocity, max_turn_rate, each NaN
if left out, then a sum of the flags below.

A frame is `Observation`'s first `STATUS_SIZE` fields, the number of events, then the events. An event is
its kind, its time, then its fields in the order of its class. A name is the robot's place in the battle;
a bullet is id (0 for an enemy's), owner, x, y, heading, power.
"""

import math
import struct
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from qbot.errors import BrainError
from qbot.game import events as ev
from qbot.game.turn import Command, Observation

COMMAND_SIZE = 8
STATUS_SIZE = 17

SCAN, STOP, OVERWRITE_STOP, RESUME = 1, 2, 4, 8
# Each adjust flag has a bit that switches it on, and the next bit switches it off.
ADJUST_GUN_FOR_BODY, ADJUST_RADAR_FOR_GUN, ADJUST_RADAR_FOR_BODY = 16, 64, 256

(
    SCANNED_ROBOT,
    BULLET_FIRED,
    BULLET_HIT,
    BULLET_MISSED,
    BULLET_HIT_BULLET,
    HIT_BY_BULLET,
    HIT_ROBOT,
    HIT_WALL,
    ROBOT_DEATH,
    DEATH,
    WIN,
    ROUND_ENDED,
    BATTLE_ENDED,
    SKIPPED_TURN,
) = range(14)

_pack = struct.Struct(f"{COMMAND_SIZE}d").pack
_new = tuple.__new__
_NAN = math.nan
_NUMBERS = 7
PLAIN = Command()[_NUMBERS:]
"""`command[7:]` of a command that has only numbers, as nearly all do."""


def pack_command(command: Any) -> bytes:
    """Raises `BrainError` for anything but a `Command` of numbers."""
    try:
        ahead, turn, gun, radar, fire, velocity, rate = command[:_NUMBERS]
        # NaN alone differs from itself. Unrolled, because this runs every turn.
        if (
            type(command) is Command
            and ahead == ahead
            and turn == turn
            and gun == gun
            and radar == radar
            and fire == fire
            and velocity == velocity
            and rate == rate
        ):
            return _pack(
                _NAN if ahead is None else ahead,
                _NAN if turn is None else turn,
                _NAN if gun is None else gun,
                _NAN if radar is None else radar,
                _NAN if fire is None or fire == 0 else fire,
                _NAN if velocity is None else velocity,
                _NAN if rate is None else rate,
                0 if command[_NUMBERS:] == PLAIN else _flags(command),
            )
    except (TypeError, ValueError, KeyError, IndexError, OverflowError, struct.error):
        pass
    raise BrainError(_complaint(command))


def _flags(command: Command) -> int:
    switches = (
        (SCAN, command.scan),
        (STOP, command.stop),
        (OVERWRITE_STOP, command.overwrite_stop),
        (RESUME, command.resume),
    )
    adjusts = (
        (ADJUST_GUN_FOR_BODY, command.adjust_gun_for_body),
        (ADJUST_RADAR_FOR_GUN, command.adjust_radar_for_gun),
        (ADJUST_RADAR_FOR_BODY, command.adjust_radar_for_body),
    )
    flags = sum(bit for bit, on in switches if on)
    return flags + sum(bit if on else 2 * bit for bit, on in adjusts if on is not None)


def _complaint(command: object) -> str:
    if type(command) is not Command:
        return f"`act` must return a qbot.Command, not {type(command).__name__}. Use Command() to do nothing."
    for name, value in zip(Command._fields[:_NUMBERS], command, strict=False):
        if value is not None and not (isinstance(value, Real) and value == value):
            return f"Command.{name} is {value!r}. Give a number other than NaN, or leave it out."
    return f"{command!r} has a field of the wrong type. See the fields of qbot.Command."


def _bullet(v: Sequence[float], at: int, names: Sequence[str]) -> ev.Bullet:
    return ev.Bullet(int(v[at]) or None, names[int(v[at + 1])], v[at + 2], v[at + 3], v[at + 4], v[at + 5])


# By kind: the number of fields after the time, and how to build the event from the fields at `i`.
_EVENTS: dict[int, tuple[int, Callable[[int, Sequence[float], int, Sequence[str]], ev.Event]]] = {
    BULLET_FIRED: (6, lambda t, v, i, n: ev.BulletFired(t, _bullet(v, i, n))),
    BULLET_HIT: (8, lambda t, v, i, n: ev.BulletHit(t, n[int(v[i])], v[i + 1], _bullet(v, i + 2, n))),
    BULLET_MISSED: (6, lambda t, v, i, n: ev.BulletMissed(t, _bullet(v, i, n))),
    BULLET_HIT_BULLET: (12, lambda t, v, i, n: ev.BulletHitBullet(t, _bullet(v, i, n), _bullet(v, i + 6, n))),
    HIT_BY_BULLET: (7, lambda t, v, i, n: ev.HitByBullet(t, v[i], _bullet(v, i + 1, n))),
    HIT_ROBOT: (4, lambda t, v, i, n: ev.HitRobot(t, n[int(v[i])], v[i + 1], v[i + 2], bool(v[i + 3]))),
    HIT_WALL: (1, lambda t, v, i, n: ev.HitWall(t, v[i])),
    ROBOT_DEATH: (1, lambda t, v, i, n: ev.RobotDeath(t, n[int(v[i])])),
    DEATH: (0, lambda t, v, i, n: ev.Death(t)),
    WIN: (0, lambda t, v, i, n: ev.Win(t)),
    ROUND_ENDED: (0, lambda t, v, i, n: ev.RoundEnded(t)),
    BATTLE_ENDED: (0, lambda t, v, i, n: ev.BattleEnded(t)),
    SKIPPED_TURN: (1, lambda t, v, i, n: ev.SkippedTurn(t, int(v[i]))),
}


def read_frame(v: list[float], names: Sequence[str]) -> Observation:
    """The observation in a frame. `names` are the robots' names as events give them."""
    fields: list[Any] = v[:STATUS_SIZE]
    fields[0], fields[1], fields[14], fields[15], fields[16] = (
        int(v[0]),
        int(v[1]),
        int(v[14]),
        int(v[15]),
        int(v[16]),
    )
    if not v[STATUS_SIZE]:
        fields += ((), ())
        return _new(Observation, fields)
    events: list[ev.Event] = []
    scans = []
    at = STATUS_SIZE + 1
    for _ in range(int(v[STATUS_SIZE])):
        if v[at] == SCANNED_ROBOT:
            _, time, robot, energy, bearing, distance, heading, velocity, sentry = v[at : at + 9]
            seen = (int(time), names[int(robot)], energy, bearing, distance, heading, velocity, sentry > 0)
            scan = _new(ev.ScannedRobot, seen)
            scans.append(scan)
            events.append(scan)
            at += 9
        else:
            size, build = _EVENTS[int(v[at])]
            events.append(build(int(v[at + 1]), v, at + 2, names))
            at += 2 + size
    fields += (tuple(events), tuple(scans))
    return _new(Observation, fields)
