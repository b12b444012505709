"""Panels: the lists of opponents that a rumble is fought against."""

from dataclasses import dataclass, replace
from pathlib import Path

from qbot.errors import InputError
from qbot.files import bundled
from qbot.library.challenges import Challenge, is_challenge, read_challenge
from qbot.library.listings import Entry, Line, meaningful_lines, read_listing

SHIPPED = {"samples": "samples.txt", "field40": "field40.tsv"}
DEFAULT_PANEL = "samples"
MAX_BYTES = 5_000_000
MAX_ENTRIES = 20_000


@dataclass(frozen=True)
class Panel:
    name: str
    entries: tuple[Entry, ...]
    ladder: tuple[tuple[float, int], ...] = ()
    """The rating and rank of every rated robot in the file, best first. A sample keeps all of it."""
    challenge: Challenge | None = None
    folder: Path = Path()
    """Where the paths in it start from."""

    def sample(self, count: int) -> "Panel":
        """Cuts the panel, by rating if it has them, into `count` equal bands and takes the middle of each."""
        if self.challenge and self.challenge.melee:
            raise InputError(f"{self.name} fixes its own melee line-ups, so it cannot be sampled.")
        if not 1 <= count <= len(self.entries):
            raise InputError(f"A sample of {self.name} takes 1 to {len(self.entries):,} robots, not {count:,}.")
        ranked = sorted(self.entries, key=lambda entry: -(entry.rating or 0))
        middles = (len(ranked) * (2 * band + 1) // (2 * count) for band in range(count))
        return replace(self, entries=tuple(ranked[middle] for middle in middles))

    def unrated(self) -> "Panel":
        entries = tuple(entry._replace(rating=None, rank=None) for entry in self.entries)
        return replace(self, entries=entries, ladder=())


def load_panel(source: str | Path) -> Panel:
    """Reads a shipped panel, or a list of names, participants list, rankings table or RoboRunner challenge."""
    path = Path(source)
    name = path.name
    if str(source) in SHIPPED and not path.is_file():
        path = bundled("robots") / "panels" / SHIPPED[name]
    try:
        return replace(parse_panel(name, _read(path)), folder=path.parent)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def parse_panel(name: str, data: bytes) -> Panel:
    if len(data) > MAX_BYTES:
        raise InputError(f"A panel may be {MAX_BYTES // 10**6} MB at most.")
    if b"\0" in data:
        raise InputError("It is UTF-16, or not text at all. Save the panel as UTF-8 text or CSV.")
    lines = meaningful_lines(data.decode("utf-8-sig", errors="replace"))
    if len(lines) > MAX_ENTRIES:
        raise InputError(f"A panel may have {MAX_ENTRIES:,} lines at most.")
    challenge, listed = _entries(name, lines)
    firsts: dict[str, Entry] = {}
    for entry in listed:
        firsts.setdefault(entry.name, entry)
    entries = tuple(firsts.values())
    if not 0 < len(entries) <= MAX_ENTRIES:
        raise InputError(
            f"It names {len(entries):,} robots. List 1 to {MAX_ENTRIES:,}, one a line, such as sample.Walls."
        )
    return Panel(name, entries, _ladder(entries), challenge)


def _entries(name: str, lines: list[Line]) -> tuple[Challenge | None, list[Entry]]:
    if is_challenge(name, lines):
        return read_challenge(lines)
    return None, read_listing(lines)


def _read(path: Path) -> bytes:
    if path.is_dir() or not path.exists():
        raise InputError(f"There is no such panel file. Give a file, or one of: {', '.join(SHIPPED)}.")
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _ladder(entries: tuple[Entry, ...]) -> tuple[tuple[float, int], ...]:
    rated = [(entry.rating, entry.rank) for entry in entries if entry.rating is not None]
    rated.sort(key=lambda row: -row[0])
    return tuple((rating, rank or place) for place, (rating, rank) in enumerate(rated, 1))
