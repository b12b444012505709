"""How a model came about: its runs and its learning curve. They are kept in the model's notes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from qbot.errors import InputError
from qbot.learning.models import Model
from qbot.reports import plots
from qbot.training.evaluation import Evaluation


class Run(NamedTuple):
    """One `qbot train` command."""

    opponents: list[str]
    engine: str
    engine_version: str
    seed: int
    rounds: int
    done: int
    request: str
    """A digest of the command, by which the same one is known again."""


@dataclass
class History:
    runs: list[Run]
    curve: list[Evaluation]

    @classmethod
    def of(cls, model: Model | None) -> Self:
        notes = model.notes if model else {}
        try:
            runs = [_run(**run) for run in notes.get("runs", [])]
            return cls(runs, [_evaluation(**point) for point in notes.get("curve", [])])
        except (TypeError, ValueError, OverflowError):
            raise InputError("The model's record of its training is damaged. Restore the file.") from None

    @property
    def rounds(self) -> int:
        return sum(run.done for run in self.runs)

    def notes(self) -> dict[str, Any]:
        return {"runs": [run._asdict() for run in self.runs], "curve": [point._asdict() for point in self.curve]}

    def draw(self, path: Path, title: str) -> bool:
        """Draws the learning curve, if there is one."""
        if not self.curve:
            return False
        x, score, score_ci95, share, share_ci95, *_ = zip(*self.curve, strict=True)
        label = "Rounds of training (bands: 95% intervals)"
        charts = [
            plots.Chart(title, label, "Share of the score, %", [plots.Line("", x, share, share_ci95)]),
            plots.Chart("Without exploration", label, "Score in a round", [plots.Line("", x, score, score_ci95)]),
        ]
        plots.draw(charts, path)
        return True


def _run(**fields: Any) -> Run:
    opponents, engine, version, seed, rounds, done, request = Run(**fields)
    return Run([str(name) for name in opponents], engine, version, int(seed), int(rounds), int(done), request)


def _evaluation(**fields: Any) -> Evaluation:
    rounds, score, (least, most), share, (low, high), wins, count = Evaluation(**fields)
    intervals = (float(least), float(most)), (float(low), float(high))
    return Evaluation(int(rounds), float(score), intervals[0], float(share), intervals[1], float(wins), int(count))
