"""A summary in Markdown, for a CI job's page or a pull request."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from qbot.reports import write_text
from qbot.reports.summaries import Summary, Table


def write_markdown(path: Path, summary: Summary, complaints: Sequence[str] = ()) -> None:
    blocks = [f"## {_plain(summary.title)}"]
    blocks += [f"**Failed:** {_plain(complaint)}" for complaint in complaints]
    if summary.figures:
        blocks.append(_table(Table("", ("Measure", "Value", ""), summary.figures, wordy=True)))
    blocks.append(_plain(summary.setting))
    for table in summary.tables:
        blocks += [f"### {table.title}", _table(table)]
    if summary.details.rows:
        blocks += ["<details><summary>All pairings</summary>", _table(summary.details), "</details>"]
    write_text(path, "\n\n".join(blocks) + "\n")


def _table(table: Table) -> str:
    rule = ["---", *["---" if table.wordy else "--:"] * (len(table.columns) - 1)]
    rows = [table.columns, rule, *([_plain(cell) for cell in row] for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _plain(text: str) -> str:
    """On one line, and with nothing that would be read as markup, a link or a mention."""
    escaped = html.escape(" ".join(text.split()), quote=False)
    return re.sub(r"[\\`*_\[\]|~$@]|:(?=//)|(?<=www)\.", lambda found: f"&#{ord(found[0])};", escaped)
