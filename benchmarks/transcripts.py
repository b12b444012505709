"""Everything that went into a round and came out of it, so that another engine can be held to it."""

import dataclasses
import json
import lzma
import math
from pathlib import Path
from typing import NamedTuple

from probes import Probe, probe_battle

from qbot import BattleSpec
from qbot.engines.battle import Seat
from qbot.game import events, results, snapshot, turn
from qbot.game.spec import Start

FORMAT = 1
TOLERANCE = 1e-6


class Transcript(NamedTuple):
    """`commands` has a row for each turn. `seen` has the observations of each turn from 0, `pictures` the field."""

    version: str
    spec: BattleSpec
    round: int
    commands: list
    seen: list
    pictures: list
    results: list


def seats(count):
    return [Seat(f"Probe{place}") for place in range(count)]


def probe_rounds(engine, seed, robots, rounds):
    """Plays probes on `engine`, and yields each round's transcript."""
    spec, habits = probe_battle(seed, robots, rounds)
    with engine.start(spec, seats(robots), record=True) as battle:
        for round in range(rounds):
            probes = [Probe(habit, spec, f"{seed}/{round}/{at}") for at, habit in enumerate(habits[round])]
            commands, seen = [], [battle.start_round()]
            while any(seen[-1]):
                commands.append([obs and probe.act(obs) for probe, obs in zip(probes, seen[-1], strict=True)])
                seen.append(battle.step(commands[-1]))
            yield _finish(battle, engine.version, commands, seen)


def replay(engine, transcript):
    """Gives `engine` the same seed and the same commands, and never corrects it."""
    with engine.start(transcript.spec, seats(len(transcript.results)), record=True) as battle:
        battle.round = transcript.round
        seen = [battle.start_round()]
        seen += (battle.step(commands) for commands in transcript.commands)
        return _finish(battle, engine.version, transcript.commands, seen)


def _finish(battle, version, commands, seen):
    results = battle.end_round()
    # Whether a dead robot's last bullet still earns it energy depends on a race between the engine's threads.
    pictures = [
        picture._replace(robots=tuple(r if r.alive else r._replace(energy=0.0) for r in picture.robots))
        for picture in battle.recording()
    ]
    return Transcript(version, battle.spec, results[0].round, commands, seen, pictures, results)


class Mismatch(Exception):
    pass


def largest_gap(expected, actual):
    """The largest difference between two transcripts' numbers. Raises `Mismatch` at the first real difference."""
    gap = 0.0
    for time in range(max(len(expected.pictures), len(actual.pictures))):
        for part in ("pictures", "seen"):
            one, other = getattr(expected, part)[time : time + 1], getattr(actual, part)[time : time + 1]
            try:
                gap = max(gap, _gap(one, other))
            except Mismatch as mismatch:
                raise Mismatch(f"turn {time}, {part}{mismatch}") from None
    return max(gap, _gap(expected.results, actual.results))


def _gap(one, other):
    if one == other:
        return 0.0
    if isinstance(one, float) and isinstance(other, float) and abs(one - other) <= TOLERANCE:
        return abs(one - other)
    if dataclasses.is_dataclass(one) and type(one) is type(other):
        pairs = [(name, getattr(one, name), getattr(other, name)) for name in one.__dataclass_fields__]
    elif isinstance(one, list | tuple) and type(one) is type(other) and len(one) == len(other):
        pairs = zip(getattr(one, "_fields", range(len(one))), one, other, strict=True)
    else:
        raise Mismatch(f": {one!r} became {other!r}")
    gap = 0.0
    for name, first, second in pairs:
        if name == "bearing":  # straight behind is -π or π, as the last bit falls
            second = first + math.remainder(second - first, math.tau)
        try:
            gap = gap if first == second else max(gap, _gap(first, second))
        except Mismatch as mismatch:
            raise Mismatch(f".{name}{mismatch}") from None
    return gap


_CLASSES = {
    kind.__name__: kind
    for module in (events, results, snapshot, turn)
    for kind in (*vars(module).values(), Transcript, BattleSpec, Start)
    if isinstance(kind, type)
}


def save(transcripts, path, digits=None):
    """`digits` rounds what came out of the engine, which makes the file much smaller."""
    rounds = [
        _plain(transcript._replace(seen=_plain(transcript.seen, digits), pictures=_plain(transcript.pictures, digits)))
        for transcript in transcripts
    ]
    Path(path).write_bytes(lzma.compress(json.dumps({"format": FORMAT, "rounds": rounds}).encode()))


def load(path):
    stored = json.loads(lzma.decompress(Path(path).read_bytes()))
    if stored["format"] > FORMAT:
        raise ValueError(f"{path} has format {stored['format']}, and this code reads only up to {FORMAT}.")
    return _typed(stored["rounds"])


def _plain(value, digits=None):
    if isinstance(value, list):
        return [_plain(item, digits) for item in value]
    if dataclasses.is_dataclass(value):
        return {type(value).__name__: _plain([getattr(value, name) for name in value.__dataclass_fields__], digits)}
    if isinstance(value, tuple):
        return {type(value).__name__: _plain(list(value), digits)}
    return round(value, digits) if digits and isinstance(value, float) else value


def _typed(value):
    if isinstance(value, dict):
        ((name, fields),) = value.items()
        return tuple(_typed(fields)) if name == "tuple" else _CLASSES[name](*_typed(fields))
    return list(map(_typed, value)) if isinstance(value, list) else value
