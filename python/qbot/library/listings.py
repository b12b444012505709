"""Reads lists of robots as people save them: plain names, RoboRumble participants and rankings tables."""

import csv
import re
from typing import NamedTuple

from qbot.errors import InputError

MAX_LINE = 100_000
MAX_NAME = 1000

_NAME_TITLES = ("name", "robotname", "botname", "robot", "bot", "opponent", "competitor", "participant")
_RATING_TITLES = ("aps", "rating")
_RANK_TITLES = ("rank", "ranking", "position", "pos", "place")
_TOTALS = {"aps", "total", "grandtotal", "sum", "mean", "average"}

_COMMENT = re.compile(r"(?:^|(?<=[\s,;]))(?:#|//|```).*")
_URL = re.compile(r"\b[A-Za-z]{3,8}://(?:&amp;|[^\s\",;|])+")
_PACKAGED = re.compile(r"[^\W\d][\w$]*\.[^\W\d]")
_BUILT_IN = re.compile(r"[a-z_]+(:\S+)?")
_NUMBER = re.compile(r"\d+([.,]\d+)?([eE][+-]\d\d)?")
# Words with no package, though not "MyBot 1.0" or a path with a space in it.
_PROSE = re.compile(r"=+ .*|[-=_ ]{3,}|[^\W\d][\w'-]*(:|:? (?!\d+\.\d\S*$|.*\.(jar|java|py|npz)\b).*)")


class Line(NamedTuple):
    number: int
    text: str

    def error(self, complaint: str) -> InputError:
        return InputError(f"Line {self.number}: {complaint}")


class Entry(NamedTuple):
    """One robot of a panel. `rating` is its APS in the whole field."""

    name: str
    rating: float | None = None
    rank: int | None = None
    url: str | None = None
    group: str = ""


def meaningful_lines(text: str) -> list[Line]:
    """The lines that are not blank or comments. Of a wiki page, only those between its <pre> tags."""
    lines = []
    listed = not re.search("<pre>", text, re.IGNORECASE)
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if len(raw) > MAX_LINE:
            raise Line(number, "").error(f"it is over {MAX_LINE:,} characters long. Put one robot on a line.")
        for piece in re.split(r"(</?pre>)", raw.replace("\ufeff", ""), flags=re.IGNORECASE):
            if piece.lower() in ("<pre>", "</pre>"):
                listed = piece.lower() == "<pre>"
            elif listed and (kept := _without_comment(piece)).strip(' \t\xa0,;"\x1a'):
                lines.append(Line(number, kept))
    return lines


def read_listing(lines: list[Line]) -> list[Entry]:
    lines = [line for line in lines if not re.fullmatch(r"sep=.", line.text)]
    for index, line in enumerate(lines):
        if _column(titles := _titles(cells(line)), _NAME_TITLES) is not None:
            return _read_table(titles, _separator(line.text) or ",", lines[index + 1 :])
        if any(_PACKAGED.match(cell) for cell in cells(line)):
            break
    entries: list[Entry] = []
    for line in lines:
        is_title = not entries and _PROSE.fullmatch(next(filter(None, cells(line)), ""))
        if not is_title:
            entries += _read_row(line)
    return entries


def cells(line: Line, separator: str | None = None) -> list[str]:
    """Splits a line, and tidies the white space in each part."""
    separator = separator or _separator(line.text) or ","
    parts: list[str] = []
    for part in next(csv.reader([line.text], delimiter=separator, skipinitialspace=True), []):
        if parts and re.match(r"\w+=", part) and re.match(r"\w+:\w+=", parts[-1]):
            parts[-1] += f",{part}"  # one more of a brain's settings
        else:
            parts.append(" ".join(part.split()))
    return parts


def robot_name(line: Line, text: str) -> str:
    """Drops the star with which Robocode marks a robot under development."""
    if "\ufffd" in text:
        raise line.error(f"the name {text!r} is not in UTF-8. Save the file as UTF-8.")
    if len(text) > MAX_NAME:
        raise line.error(f"a robot's name may have {MAX_NAME} characters at most.")
    return " ".join(re.sub(r"\*(?= |$)", "", text).split()) or text


def _without_comment(text: str) -> str:
    # "#" is also a common title for the column of ranks.
    if re.match(r"#[\t,;]", text) and _column(_titles(re.split(r"[\t,;]", text)), _NAME_TITLES):
        return "rank" + text[1:]
    return _COMMENT.sub("", text).strip(" ")


def _separator(text: str) -> str | None:
    bare = _URL.sub("", text.strip())
    return next((separator for separator in "\t;,|" if separator in bare), None)


def _titles(row: list[str]) -> list[str]:
    return [re.sub(r"[^a-z]", "", cell.lower()) if not _PACKAGED.match(cell) else "" for cell in row]


def _column(titles: list[str], wanted: tuple[str, ...]) -> int | None:
    singular = {title.removesuffix("s"): index for index, title in reversed(list(enumerate(titles)))}
    return next((singular[key] for title in wanted if (key := title.removesuffix("s")) in singular), None)


def _read_table(titles: list[str], separator: str, lines: list[Line]) -> list[Entry]:
    if sum(map(bool, titles)) == 1 == len(titles):
        return [entry for line in lines for entry in _read_row(line)]
    columns = [_column(titles, wanted) for wanted in (_NAME_TITLES, _RATING_TITLES, _RANK_TITLES)]
    entries = []
    for line in lines:
        row = cells(line, separator)
        name, rating, rank = (row[at] if at is not None and at < len(row) else "" for at in columns)
        if _titles(row) == titles or _TOTALS.intersection(_titles([row[0], name])):
            continue
        if not name:
            if any(_PACKAGED.match(cell) for cell in re.split(r"[\s,;|]+", line.text)):
                raise line.error("its columns do not match the header's. Separate them all in one way.")
            continue
        if any(_NUMBER.fullmatch(cell) for cell in row[len(titles) :]):
            raise line.error("it has more columns than the header. Write numbers with a decimal point.")
        entries.append(Entry(robot_name(line, name), _rating(line, rating), _rank(line, rank), _url(line)))
    return entries


def _read_row(line: Line) -> list[Entry]:
    """A line with no header over it: names, or one name with a link, or with its rank and rating."""
    row = [cell for cell in cells(line._replace(text=_URL.sub("", line.text))) if cell]
    words = [cell for cell in row if not _NUMBER.fullmatch(cell)]
    if not words:
        raise line.error(f"expected a robot's name, such as sample.Walls, not {line.text[:80]!r}.")
    # Other words beside the first name are remarks, such as its author.
    names = [words[0], *(w for w in words[1:] if _PACKAGED.match(w) or _BUILT_IN.fullmatch(w))]
    if len(names) > 1 and not _url(line):
        return [Entry(robot_name(line, name)) for name in names]
    at = row.index(words[0])
    rank = _rank(line, row[0]) if at else None
    # A whole number straight after a lone name is an id in the old robot repository, not a rating.
    rating = next((c for c in row[at + 1 :] if _NUMBER.fullmatch(c) and (rank or not c.isdigit())), "")
    return [Entry(robot_name(line, words[0]), _rating(line, rating), rank, _url(line))]


def _url(line: Line) -> str | None:
    found = _URL.search(line.text)
    return found[0].replace("&amp;", "&") if found else None


def _rating(line: Line, text: str) -> float | None:
    if text.lower() in ("", "-", "n/a", "na"):
        return None
    number = text.rstrip("% ")
    if not _NUMBER.fullmatch(number) or (rating := float(number.replace(",", "."))) > 100:
        raise line.error(f"a rating is an APS from 0 to 100, not {text[:40]!r}.")
    return rating


def _rank(line: Line, text: str) -> int | None:
    if not text:
        return None
    found = re.fullmatch(r"(\d{1,3}(?:[,.' ]\d{3})?|\d{1,6})(?:[.,]0{0,2}|st|nd|rd|th)?", text)
    if not found:
        raise line.error(f"a rank is a whole number, not {text[:40]!r}.")
    return int(re.sub(r"\D", "", found[1]))
