"""RoboRunner's challenge files (.rrc): a title, a scoring style, rounds, a field, then one battle a line."""

import re
from dataclasses import dataclass

from qbot.errors import InputError
from qbot.game.spec import MAX_ROBOTS
from qbot.library.listings import Entry, Line, cells, robot_name

STYLES = ("PERCENT_SCORE", "SURVIVAL_FIRSTS", "SURVIVAL_SCORE", "BULLET_DAMAGE", "MOVEMENT_CHALLENGE")
_STYLE = re.compile(rf"\s*\w*?({'|'.join(STYLES)}|ENERGY_CONSERVED)\w*\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Challenge:
    title: str
    style: str
    rounds: int
    width: int
    height: int
    lineups: tuple[tuple[str, ...], ...]
    """The opponents of each battle."""

    @property
    def melee(self) -> bool:
        return any(len(lineup) > 1 for lineup in self.lineups)


def is_challenge(file_name: str, lines: list[Line]) -> bool:
    return file_name.lower().endswith(".rrc") or _style(lines) is not None


def read_challenge(lines: list[Line]) -> tuple[Challenge, list[Entry]]:
    if not (found := _style(lines)):
        raise InputError(f"A challenge's second line is its scoring style: one of {', '.join(STYLES)}.")
    at, style = found
    title = lines[at - 1].text.strip() if at else ""
    rounds, *rest = lines[at + 1 :] or [Line(lines[at].number + 1, "")]
    if not (count := re.fullmatch(r"\s*(\d{1,9})\s*(rounds?)?\s*", rounds.text, re.IGNORECASE)):
        raise rounds.error(f"expected the number of rounds, such as '35 rounds', not {rounds.text[:80]!r}.")
    sides: list[int] = []
    while rest and len(sides) < 2 and re.fullmatch(r"\s*\d{1,9}\s*", rest[0].text):
        sides.append(int(rest.pop(0).text))
    width, height = [*sides, *(800, 600)[len(sides) :]]
    battles = _battles(rest)
    lineups = tuple(tuple(entry.name for entry in battle) for battle in battles)
    challenge = Challenge(title, style, int(count[1]), width, height, lineups)
    return challenge, [entry for battle in battles for entry in battle]


def _style(lines: list[Line]) -> tuple[int, str] | None:
    for at, line in enumerate(lines[:5]):
        if found := _STYLE.fullmatch(line.text[:100]):
            return at, found[1].upper().replace("ENERGY_CONSERVED", "MOVEMENT_CHALLENGE")
    return None


def _battles(lines: list[Line]) -> list[list[Entry]]:
    battles, group = [], ""
    for line in lines:
        body = line.text
        if "{" in body:
            title, _, body = body.partition("{")
            group = title.strip()
        names = [name for name in cells(line._replace(text=body.replace("}", ""))) if name]
        if len(names) >= MAX_ROBOTS:
            raise line.error(f"a battle takes {MAX_ROBOTS - 1} opponents at most, not {len(names)}.")
        if names:
            battles.append([Entry(robot_name(line, name), group=group) for name in names])
        if "}" in body:
            group = ""
    return battles
