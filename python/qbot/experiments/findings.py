"""What an experiment reports: estimates over seeds, claims with verdicts, figures and a page."""

import base64
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

from qbot.reports import write_page, write_text
from qbot.reports.plots import Chart, Line, draw
from qbot.rumble.intervals import around, noise_of_mean


class Estimate(NamedTuple):
    """A mean over seeds, and half the width of Student's 95% interval, which is infinite for one seed."""

    mean: float
    margin: float

    @classmethod
    def of(cls, samples: Iterable[float]) -> Self:
        values = [float(sample) for sample in samples]
        return cls(fmean(values), noise_of_mean(values).margin())

    @classmethod
    def of_difference(cls, first: Iterable[float], second: Iterable[float]) -> Self:
        """Paired by seed."""
        return cls.of(one - other for one, other in zip(first, second, strict=True))

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.margin, self.mean + self.margin

    def to_json(self) -> dict[str, Any]:
        return {"mean": self.mean, "ci95": self.interval if math.isfinite(self.margin) else None}

    def __str__(self) -> str:
        return f"{self.mean:.1f} ± {self.margin:.1f}" if math.isfinite(self.margin) else f"{self.mean:.1f}"


class Claim(NamedTuple):
    text: str
    measured: str
    verdict: str
    """One of "holds", "fails" and "unclear"."""

    @classmethod
    def positive(cls, text: str, estimate: Estimate, unit: str) -> Self:
        """A claim that a quantity is above zero. It is unclear while the interval has zero in it."""
        low, high = estimate.interval
        return cls(text, f"{estimate} {unit}", "holds" if low > 0 else "fails" if high < 0 else "unclear")

    @classmethod
    def level(cls, text: str, estimate: Estimate, unit: str) -> Self:
        """A claim of no difference, which stands until the interval shows one."""
        verdict = "holds" if abs(estimate.mean) <= estimate.margin else "fails"
        return cls(text, f"{estimate} {unit}", verdict if math.isfinite(estimate.margin) else "unclear")


class Section(NamedTuple):
    """A figure and its table, whose first row is the heading. `name` is the figure's file name."""

    name: str
    title: str
    text: str
    charts: Sequence[Chart]
    table: Sequence[Sequence[str]]


@dataclass
class Report:
    title: str
    remarks: list[str]
    sections: list[Section] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    """The numbers, for `--json`."""

    def write(self, folder: Path) -> dict[str, Any]:
        """Writes the figures, index.html and results.json, and returns what the last one holds."""
        paths = {section.name: folder / f"{section.name}.png" for section in self.sections}
        for section in self.sections:
            draw(section.charts, paths[section.name])
        figures = {name: base64.b64encode(path.read_bytes()).decode() for name, path in paths.items()}
        write_page(folder / "index.html", "experiment.html", report=self, figures=figures)
        results = self.data | {
            "claims": [claim._asdict() for claim in self.claims],
            "page": str(folder / "index.html"),
            "figures": [str(path) for path in paths.values()],
        }
        write_text(folder / "results.json", json.dumps(results, indent=2))
        return results


def line(
    label: str, x: Sequence[float], estimates: Sequence[Estimate], dashed: bool = False, per_cent: bool = False
) -> Line:
    known = all(math.isfinite(estimate.margin) for estimate in estimates)
    intervals = [around(*estimate) if per_cent else estimate.interval for estimate in estimates] if known else []
    return Line(label, x, [estimate.mean for estimate in estimates], intervals, dashed)
