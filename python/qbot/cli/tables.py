"""The tables that `train`, `inspect` and `reproduce` print."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from qbot.cli.output import out, printable

if TYPE_CHECKING:
    from qbot.training.evaluation import Evaluation


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> None:
    """The first `texts` columns are words, and the rest are numbers."""
    from rich import box
    from rich.table import Column, Table

    columns = (
        Column(printable(text), justify="left" if place < texts else "right") for place, text in enumerate(headings)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    out.print(table)
    out.print()


def print_curve(curve: Sequence["Evaluation"]) -> None:
    rows = [
        (
            f"{point.rounds:,}",
            *(f"{point.share:.1f}", "{:.1f} to {:.1f}".format(*point.share_ci95)),
            *(f"{point.score:.1f}", "{:.1f} to {:.1f}".format(*point.score_ci95)),
            f"{point.wins:.0f}",
        )
        for point in curve
    ]
    if rows:
        print_table(("After rounds", "Share %", "95% interval", "Score", "95% interval", "Wins %"), rows, texts=0)
