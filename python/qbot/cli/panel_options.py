"""What `qbot rumble` and `qbot compare` share: their options, and the printing of a summary."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from qbot.cli.output import err, out, printable

if TYPE_CHECKING:
    from qbot.reports.summaries import Summary
    from qbot.rumble.opposition import Opposition

PanelFile = Annotated[
    str | None,
    Option(
        "--panel",
        metavar="FILE",
        help="Names, a participants list, a rankings table or an .rrc file; or samples (default) or field40.",
    ),
]
Sample = Annotated[int | None, Option("--sample", metavar="N", help="Draw N robots evenly across the panel.")]
Melee = Annotated[bool, Option("--melee", help="Melee rumble rules: ten robots on 1000x1000.")]
Rounds = Annotated[int | None, Option("--rounds", help="Rounds in a battle. Default: 35, or the challenge's.")]
WorkerCount = Annotated[int | None, Option("--workers", help="Battles at a time. Default: one for each core.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run the battles on this Dask cluster.")
]
Database = Annotated[
    Path | None, Option("--db", metavar="FILE", help="Keep every battle in this SQLite file, and reuse them.")
]
RetryInvalid = Annotated[bool, Option("--retry-invalid", help="Play the stored invalid battles again.")]
Realtime = Annotated[bool, Option("--realtime", help="Apply Robocode's own time limit to each turn.")]
Markdown = Annotated[Path | None, Option("--markdown", metavar="FILE", help="Write a Markdown summary.")]

_MOST_ROWS = 50


def warn_of_missing(opposition: "Opposition") -> None:
    if missing := opposition.missing:
        first = next(iter(missing.values()))
        total = len(opposition.panel.entries)
        err.print(printable(f"{len(missing)} of the panel's {total} robots will be left out as invalid. {first}"))


def show(summary: "Summary") -> None:
    """The headline comes last, where a terminal leaves it in view."""
    from rich import box
    from rich.table import Table

    details = [summary.details] if 0 < len(summary.details.rows) <= _MOST_ROWS else []
    for table in (*details, *summary.tables):
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for at, column in enumerate(table.columns):
            grid.add_column(column, justify="right" if at and not table.wordy else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(printable, row))
        out.print(table.title, style="bold")
        out.print(grid)
        out.print()
    out.print(printable(summary.title), style="bold", soft_wrap=True)
    width = max((len(figure.label) for figure in summary.figures), default=0)
    for label, value, note in summary.figures:
        out.print(printable(f"{label:<{width}} {value:>7}  ({note})"), soft_wrap=True)
    out.print(summary.setting, style="dim", soft_wrap=True)
