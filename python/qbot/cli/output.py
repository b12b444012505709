"""What commands print. Results go to standard output; progress and remarks go to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console

# Robots choose their own names, so nothing printed is read as markup.
out = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=not sys.stderr.isatty())

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Without the control characters by which a robot's name or console could steer the terminal."""
    return _CONTROL.sub("", text)


def engine_title(engine: str) -> str:
    """Reads well before a Robocode version."""
    return "Robocode" if engine == "robocode" else "the simulator of Robocode"


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, indent=2))


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[..., None]]:
    """A bar, on a terminal only. Yields `advance(steps=1, note=None)`."""
    if not err.is_terminal:
        yield lambda steps=1, note=None: None
        return
    from rich import progress as bars

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        bars.TextColumn("{task.fields[note]}", markup=False),
        console=err,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = display.add_task(printable(description), total=total, note="")

    def advance(steps: int = 1, note: str | None = None) -> None:
        display.advance(task, steps)
        if note is not None:
            display.update(task, note=printable(note))

    with display:
        yield advance
