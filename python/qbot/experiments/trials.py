"""Whole training runs as tasks for the workers, each kept on disk so that a long experiment can be resumed."""

import json
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import as_completed
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

from qbot.arena import Venue
from qbot.engines.engine import Engine
from qbot.errors import InputError
from qbot.files import digest
from qbot.reports import write_text
from qbot.roster import Entrant
from qbot.rumble.workers import Workers
from qbot.training.bouts import Outcome, Trainee
from qbot.training.course import Course
from qbot.training.evaluation import Evaluation
from qbot.training.inspection import Knowledge
from qbot.training.trainer import Trainer

K = TypeVar("K", bound=Hashable)

_FORMAT = 1


class Record(NamedTuple):
    ours: list[float]
    """The mean score of a round in each battle of the training, exploration and all."""
    theirs: list[float]
    curve: list[Evaluation]
    state_values: dict[str, float]
    """The value of each visited state, by its number."""

    def tenth(self, which: int) -> tuple[float, float]:
        """Our mean score and theirs in the first (0) or the last (-1) tenth of the training."""
        size = max(len(self.ours) // 10, 1)
        part = slice(-size, None) if which else slice(size)
        return fmean(self.ours[part]), fmean(self.theirs[part])


@dataclass(frozen=True)
class Trial:
    """A blank `thesis` brain with these settings, trained by the loop of `qbot train`."""

    settings: dict[str, str]
    course: Course
    train: bool = True
    """Otherwise it is only evaluated."""

    def __call__(self, engine: Engine) -> Record:
        trainer = Trainer(Trainee.thesis(**self.settings), self.course, lambda bouts: [b(engine) for b in bouts])
        record = Record([], [], trainer.curve, {})

        def note(outcome: Outcome) -> None:
            record.ours.append(sum(score.ours for score in outcome.rounds) / len(outcome.rounds))
            record.theirs.append(sum(score.theirs for score in outcome.rounds) / len(outcome.rounds))

        trainer.after_battle = note
        if self.train:
            trainer.train()
        else:
            trainer.curve.append(trainer.evaluate())
        values = Knowledge(trainer.brain).state_values()
        return record._replace(state_values={str(number): value for number, value in values.items()})

    def key(self, venue: Venue) -> str:
        """Changes with anything that could change the record, Qbot's own code included."""
        robots = [entrant.fingerprint for entrant in (Trainee.thesis().entrant, *self.course.opponents)]
        course = {**vars(self.course), "opponents": robots}
        return digest([repr((_FORMAT, venue.engine, venue.version(), self.settings, course, self.train)).encode()])

    def with_seed(self, seed: int) -> "Trial":
        return replace(self, course=replace(self.course, spec=replace(self.course.spec, seed=seed)))


@dataclass(frozen=True)
class Laboratory:
    """Where trials run. `on_progress` gets the stage, the rounds done and the rounds in all."""

    venue: Venue
    folder: Path
    workers: int | None = None
    on_progress: Callable[[str, int, int], None] = lambda stage, done, total: None

    def installed(self, name: str, missing: list[str]) -> Entrant | None:
        """The opponent of that name; or None, with the name added to `missing`."""
        if self.venue.engine == "robocode":
            self.venue.roster().find("sample.Walls")  # a missing Robocode is an error, not a missing opponent
        try:
            return self.venue.roster().find(name)
        except InputError:
            missing.append(name)
            return None

    def run(self, stage: str, trials: Mapping[K, Trial], seeds: range) -> dict[K, list[Record]]:
        """Each trial's records, one for each seed. Those that an earlier command finished are only read."""
        store = self.folder / "trials"
        store.mkdir(parents=True, exist_ok=True)
        seeded = {(name, seed): trial.with_seed(seed) for seed in seeds for name, trial in trials.items()}
        paths = {key: store / f"{trial.key(self.venue)}.json" for key, trial in seeded.items()}
        records = {key: record for key, path in paths.items() if (record := _read(path))}
        total = sum(trial.course.spec.rounds for trial in seeded.values())
        with Workers(self.venue, self.workers) as pool:
            futures = {pool.submit(trial): key for key, trial in seeded.items() if key not in records}
            self.on_progress(stage, sum(seeded[key].course.spec.rounds for key in records), total)
            for future in as_completed(futures):
                key = futures[future]
                records[key] = future.result()
                write_text(paths[key], json.dumps(records[key]))
                self.on_progress(stage, sum(seeded[key].course.spec.rounds for key in records), total)
        return {name: [records[name, seed] for seed in seeds] for name in trials}


def _read(path: Path) -> Record | None:
    """None if the trial has to be run, or run again."""
    try:
        ours, theirs, curve, state_values = json.loads(path.read_bytes())
        return Record(ours, theirs, [Evaluation(*point) for point in curve], state_values)
    except (FileNotFoundError, ValueError, TypeError):
        return None
