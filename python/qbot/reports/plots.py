"""Line charts with their intervals."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from qbot.errors import InputError
from qbot.files import replacing

FORMATS = ("png", "svg", "pdf")
_COLUMNS = 3
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")


class Line(NamedTuple):
    """`intervals` has the low and high end at each point, if they are known."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    intervals: Sequence[tuple[float, float]] = ()
    dashed: bool = False


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    ticks: Sequence[str] = ()
    """Names for x = 0, 1, 2 and so on."""


def check_figure_path(path: Path) -> None:
    """Refuses now what would otherwise fail after all the work is done."""
    if path.suffix[1:].lower() not in FORMATS:
        raise InputError(f"Cannot draw into {path}. Name a file that ends in .{', .'.join(FORMATS)}.")


def draw(charts: Sequence[Chart], path: Path) -> None:
    """Sets the charts side by side, in the format that `path` ends in."""
    from matplotlib.figure import Figure

    columns = len(charts) if len(charts) <= _COLUMNS else 2
    rows = -(-len(charts) // columns)
    figure = Figure(figsize=(max(4.8 * columns, 7), 4.0 * rows), dpi=110, layout="constrained")
    for place, chart in enumerate(charts, 1):
        axes = figure.add_subplot(rows, columns, place)
        for index, line in enumerate(chart.lines):
            color = _COLORS[index % len(_COLORS)]
            style = "--" if line.dashed else "o-" if len(line.x) <= 12 else "-"
            axes.plot(line.x, line.y, style, color=color, label=line.label, markersize=4)
            if line.intervals:
                low, high = zip(*line.intervals, strict=True)
                if len(line.x) > 1:
                    axes.fill_between(line.x, low, high, color=color, alpha=0.14, linewidth=0)
                else:
                    axes.vlines(line.x, low, high, color=color)
        axes.set_title(chart.title, fontsize=11, parse_math=False)  # it may hold a robot's name
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        if chart.ticks:
            axes.set_xticks(range(len(chart.ticks)), chart.ticks)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        if len(chart.lines) > 1:
            legend = axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2, fontsize=8, frameon=False)
            for label in legend.get_texts():
                label.set_parse_math(False)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
