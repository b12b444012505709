"""The HTML report of a rumble: one file that needs no network."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from qbot.reports import write_page
from qbot.reports.summaries import summarise_rumble
from qbot.rumble.ratings import expected_share
from qbot.rumble.scores import Standing
from qbot.rumble.tournament import Rumble


class Dot(NamedTuple):
    """A pairing on the chart. Both axes run from 0 to 100."""

    opponent: str
    x: float
    share: float
    share_ci95: tuple[float, float]
    rating: float | None
    weak: bool


def write_report(path: Path, rumble: Rumble, complaints: Sequence[str] = ()) -> None:
    standing = rumble.standing
    estimate = standing.estimate
    curve = [(rating, expected_share(estimate.rating, rating)) for rating in range(101)] if estimate else []
    summary = summarise_rumble(rumble)
    write_page(path, "rumble.html", summary=summary, complaints=complaints, dots=_dots(standing), curve=curve)


def _dots(standing: Standing) -> list[Dot]:
    """By rating, or with none side by side from the hardest opponent to the easiest."""
    if standing.estimate:
        placed = [(p, p.entry.rating) for p in standing.pairings if p.entry.rating is not None]
        weak = {pairing.opponent for pairing in standing.weakest()}
    else:
        ranked = sorted(standing.pairings, key=lambda pairing: pairing.share)
        placed = [(pairing, 100 * (place + 0.5) / len(ranked)) for place, pairing in enumerate(ranked)]
        weak = {pairing.opponent for pairing in ranked if pairing.share <= 50}
    return [Dot(p.opponent, x, p.share, p.share_ci95, p.entry.rating, p.opponent in weak) for p, x in placed]
