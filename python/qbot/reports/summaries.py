"""The wording and tables of a result, shared by the terminal, the Markdown summary and the HTML report."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from qbot.rumble.comparison import Comparison
from qbot.rumble.opposition import Opposition
from qbot.rumble.scores import Pairing, Standing
from qbot.rumble.tournament import Effort, Rumble


class Figure(NamedTuple):
    label: str
    value: str
    note: str = ""


class Table(NamedTuple):
    """The first column is a name. The others are numbers, unless it is `wordy`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    wordy: bool = False


class Summary(NamedTuple):
    title: str
    setting: str
    figures: Sequence[Figure]
    tables: Sequence[Table]
    details: Table
    """A row for every opponent."""


def summarise_rumble(rumble: Rumble) -> Summary:
    standing, panel = rumble.standing, rumble.opposition.panel
    title = f"{standing.robot} in a round robin" if rumble.table else f"{standing.robot} against {panel.name}"
    figures = _figures(standing) if standing.pairings else []
    tables = [_league(rumble.table)]
    if panel.challenge and standing.pairings:
        groups = standing.challenge_groups(panel.challenge.style)
        style = panel.challenge.style.replace("_", " ").lower()
        figures.append(Figure("Challenge", f"{fmean(groups.values()):.2f}", style))
        rows = [(group, f"{score:.2f}") for group, score in groups.items() if group]
        tables.append(Table("Groups", ("Group", "Score"), rows))
    if standing.estimate:
        tables.append(_pairings("Weakest pairings for their rating", standing, standing.weakest()))
    elif len(standing.pairings) > 20:
        tables.append(_pairings("Weakest pairings", standing, standing.weakest()))
    tables.append(_invalid(standing))
    details = _pairings("Pairings", standing, standing.pairings)
    return Summary(title, _setting(rumble.opposition, rumble.effort), figures, _filled(tables), details)


def summarise_comparison(comparison: Comparison) -> Summary:
    a, b, gap = comparison.a, comparison.b, comparison.difference
    early = ", stopped early" if comparison.stopped_early else ""
    figures = [
        Figure("APS of A", f"{a.aps:.2f}", a.robot),
        Figure("APS of B", f"{b.aps:.2f}", b.robot),
        Figure("Difference", f"{gap.mean:+.2f}", f"95% interval {_span(gap.ci95, '+.2f')}{early}"),
    ]
    pairs = sorted(zip(a.pairings, b.pairings, strict=True), key=lambda pair: pair[0].share - pair[1].share)
    rows = [(x.opponent, f"{x.share:.1f}", f"{y.share:.1f}", f"{x.share - y.share:+.1f}") for x, y in pairs]
    details = Table("Pairings", ("Opponent", "A", "B", "Difference"), rows)
    setting = _setting(comparison.opposition, comparison.effort)
    return Summary(comparison.sentence, setting, figures, _filled([_invalid(a)]), details)


def _setting(opposition: Opposition, effort: Effort) -> str:
    rules = opposition.rules
    engine = "Robocode" if effort.engine == "robocode" else "Simulator of Robocode"
    battles = _counted(effort.battles, "melee" if opposition.is_melee else "battle")
    reused = f" ({effort.reused:,} from an earlier run)" if effort.reused else ""
    return (
        f"{engine} {effort.engine_version}, {rules.width}x{rules.height}, {_counted(rules.rounds, 'round')}, "
        f"seed {rules.seed}. {battles}{reused} over {_counted(effort.seasons, 'season')}, "
        f"in {effort.seconds:,.0f} s."
    )


def _figures(standing: Standing) -> list[Figure]:
    won = sum(pairing.share > 50 for pairing in standing.pairings)
    figures = [
        Figure("APS", f"{standing.aps:.2f}", f"95% interval {_span(standing.aps_ci95, '.2f')}"),
        Figure("PWIN", f"{standing.pwin:.1f}", f"{won:,} of {_counted(len(standing.pairings), 'pairing')} won"),
        Figure("Survival", f"{standing.survival:.1f}", "per cent of rounds won"),
    ]
    if estimate := standing.estimate:
        figures += [
            Figure("Estimated rating", f"{estimate.rating:.1f}", f"95% interval {_span(estimate.rating_ci95, '.1f')}"),
            Figure("Estimated rank", f"{estimate.rank:,}", f"95% interval {_span(estimate.rank_ci95, ',')}"),
        ]
    return figures


def _pairings(title: str, standing: Standing, pairings: Iterable[Pairing]) -> Table:
    columns = ["Opponent", "Share", "95% interval", "Survival", "Battles"]
    if standing.estimate:
        columns += ["Rating", "Expected", "Surplus"]
    rows = []
    for pairing in pairings:
        row = [pairing.opponent, f"{pairing.share:.1f}", _span(pairing.share_ci95, ".1f")]
        row += [f"{pairing.survival:.1f}", str(pairing.battles)]
        if (expected := standing.expected(pairing)) is not None:
            row += [f"{pairing.entry.rating:.1f}", f"{expected:.1f}", f"{pairing.share - expected:+z.1f}"]
        rows.append(row + [""] * (len(columns) - len(row)))
    return Table(title, columns, rows)


def _league(table: Sequence[Standing]) -> Table:
    rows = [
        (s.robot, str(place), f"{s.aps:.2f}", _span(s.aps_ci95, ".2f"), f"{s.pwin:.1f}", f"{s.survival:.1f}")
        for place, s in enumerate(table, 1)
    ]
    return Table("Standings", ("Robot", "Place", "APS", "95% interval", "PWIN", "Survival"), rows)


def _invalid(standing: Standing) -> Table:
    return Table("Invalid pairings, left out of every figure", ("Opponent", "Reason"), standing.invalid, True)


def _filled(tables: Iterable[Table]) -> list[Table]:
    return [table for table in tables if table.rows]


def _span(interval: tuple[float, float], style: str) -> str:
    return f"{interval[0]:{style}} to {interval[1]:{style}}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
