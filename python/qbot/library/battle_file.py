"""Robocode's `.battle` files, and the results file that its launcher writes."""

import difflib
import math
import random
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import javaproperties

from qbot.errors import InputError
from qbot.game.results import BattleResult
from qbot.game.rules import ROBOT_SIZE
from qbot.game.spec import BattleSpec, Start

MAX_BYTES = 1_000_000


def _truth(text: str) -> bool:
    return bool(("false", "true").index(text.lower()))


_ROBOTS = "robocode.battle.selectedRobots"
_POSITIONS = "robocode.battle.initialPositions"
_SETTINGS: dict[str, tuple[str, Callable[[str], Any], str]] = {
    "robocode.battleField.width": ("width", int, "a whole number"),
    "robocode.battleField.height": ("height", int, "a whole number"),
    "robocode.battle.numRounds": ("rounds", int, "a whole number"),
    "robocode.battle.gunCoolingRate": ("gun_cooling_rate", float, "a number with a decimal point"),
    "robocode.battle.rules.inactivityTime": ("inactivity_time", int, "a whole number"),
    "robocode.battle.hideEnemyNames": ("hide_enemy_names", _truth, "true or false"),
    "robocode.battle.sentryBorderSize": ("sentry_border", int, "a whole number"),
}
_KEYS = {key.lower(): key for key in (*_SETTINGS, _ROBOTS, _POSITIONS)}
# A comma that is followed by key=value belongs to a brain's settings, as in thesis:gun=circular,tau=40.
_BETWEEN_ROBOTS = re.compile(r";|,(?!\s*\w+=)")
_COLUMNS = ("Survival", "Surv Bonus", "Bullet Dmg", "Bullet Bonus", "Ram Dmg * 2", "Ram Bonus")


class BattleFile(NamedTuple):
    robots: list[str]
    spec: BattleSpec


def read_battle_file(path: Path, **overrides: Any) -> BattleFile:
    """`overrides` are fields of `BattleSpec` that take the place of the file's."""
    values = _read_keys(path)
    settings = {}
    for key, (field, parse, expected) in _SETTINGS.items():
        if key in values:
            try:
                settings[field] = parse(values[key])
            except ValueError:
                raise InputError(f"{path}: {key} is {values[key]!r}. Make it {expected}.") from None
    robots = [name.strip() for name in _BETWEEN_ROBOTS.split(values.get(_ROBOTS, "")) if name.strip()]
    if not robots:
        raise InputError(f"{path} selects no robots. Add a line such as {_ROBOTS}=sample.Walls,sample.Fire")
    try:
        spec = BattleSpec(**settings | overrides)
        if "starts" not in overrides:
            # Robocode ignores any positions beyond its robots.
            spec = replace(spec, starts=read_starts(values.get(_POSITIONS, ""), spec)[: len(robots)])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return BattleFile(robots, spec)


def read_starts(text: str, spec: BattleSpec) -> tuple[Start, ...]:
    """Reads "(x,y,degrees),(?,?,?)". As in Robocode, what is `?` or left out is drawn once for the battle."""
    if re.sub(r"\([^()]*\)|[\s,;]", "", text):
        raise InputError(f"Cannot read the positions {text[:80]!r}. Write them as (x,y,degrees),(?,?,?).")
    groups = [re.split("[,;]", group) for group in re.findall(r"\(([^()]*)\)", text)]
    dice = random.Random(spec.seed)
    for _ in range(100):
        starts = tuple(_start(group, spec, dice) for group in groups[:100])
        if all(max(abs(a.x - b.x), abs(a.y - b.y)) >= ROBOT_SIZE for i, a in enumerate(starts) for b in starts[:i]):
            break
    return starts


def _start(parts: list[str], spec: BattleSpec, dice: random.Random) -> Start:
    values = [dice.uniform(ROBOT_SIZE, side - ROBOT_SIZE) for side in (spec.width, spec.height)]
    values.append(dice.uniform(0, 360))
    try:
        for index, part in enumerate(parts):
            values[index] = values[index] if part.strip() in ("?", "") else float(part)
    except (ValueError, IndexError):
        raise InputError(f"Cannot read the start {','.join(parts)!r}. Write it as x,y,degrees.") from None
    return Start(values[0], values[1], math.radians(values[2] % 360))


def _read_keys(path: Path) -> dict[str, str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES:,} characters, so it is no battle file.")
    if "\0" in text:
        raise InputError(f"{path} is not plain text. If it is UTF-16, save it as UTF-8.")
    try:
        pairs = javaproperties.loads(text.replace("\xa0", " "), object_pairs_hook=list)
    except ValueError as error:
        raise InputError(f"{path} has a bad escape ({error}). Write a backslash as \\\\.") from None
    values: dict[str, str] = {}
    for written, value in pairs:
        key = _KEYS.get(written.lower())
        near = [] if key else difflib.get_close_matches(written.lower()[:100], _KEYS, 1, 0.85)
        if near:
            raise InputError(f"{path} has the unknown key {written}. Did you mean {_KEYS[near[0]]}?")
        if key and value.strip():
            values[key] = value.strip()
    return values


def results_file(result: BattleResult) -> str:
    """The text that Robocode's `-results` option writes."""
    lines = [f"Results for {result.rounds} round{'s' * (result.rounds > 1)}"]
    rows: list[tuple[str, ...]] = [("Robot Name", "    Total Score    ", *_COLUMNS, " 1sts ", " 2nds ", " 3rds ")]
    for row in sorted(result.results, key=lambda row: -row.score):
        percent = f" ({row.share:.0f}%)" if any(other.score for other in result.results) else ""
        points = row.survival, row.last_survivor_bonus, row.bullet_damage, row.bullet_bonus
        counts = *points, row.ram_damage, row.ram_bonus, row.firsts, row.seconds, row.thirds
        # Robocode gives robots that tie the lower of their places.
        place = ordinal(sum(other.score >= row.score for other in result.results))
        rows.append((f"{place}: {' '.join(row.name.split())}", f"{row.score}{percent}", *map(str, counts)))
    return "\n".join([*lines, *("\t".join(row) + "\t" for row in rows), ""])


def ordinal(place: int) -> str:
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")
