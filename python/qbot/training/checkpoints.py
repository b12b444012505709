"""Trains into a model file, so that a run can be stopped in any way and taken up again."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from qbot.arena import Venue
from qbot.files import digest
from qbot.learning.models import Model, load_model, save_model, sole_writer
from qbot.rumble.workers import Pool, Workers
from qbot.training.bouts import Bout, Outcome, Trainee
from qbot.training.course import Course
from qbot.training.evaluation import Evaluation
from qbot.training.history import History, Run
from qbot.training.trainer import Trainer

SECONDS_BETWEEN_SAVES = 1.0


class Training(NamedTuple):
    """What `train` did. `resumed_at` is the rounds of an unfinished run that were not fought again."""

    model: Model
    history: History
    resumed_at: int
    turns: int


def train(
    trainee: Trainee,
    course: Course,
    venue: Venue,
    path: Path,
    workers: int | None = None,
    keep_seed: bool = True,
    on_progress: Callable[[int, Evaluation | None], None] = lambda done, latest: None,
) -> Training:
    """Adds a run to the model at `path`, or finishes it if the same run was cut short.

    Without `keep_seed`, the course's seed is only a proposal, and an unfinished run keeps its own.
    `on_progress` gets the rounds done and the latest evaluation.
    """
    with sole_writer(path), Workers(venue, workers) as pool:
        model = load_model(path) if path.exists() else None
        history = History.of(model)
        names = [opponent.name for opponent in course.opponents]
        asked = (names, venue.engine, replace(course.spec, seed=0), course.battle_rounds, course.batch)
        request = digest([repr(asked).encode()])
        run = Run(names, venue.engine, venue.version(), course.spec.seed, course.spec.rounds, 0, request)
        last = history.runs[-1] if history.runs else None
        if last and last.done < last.rounds and last.request == request and (not keep_seed or last.seed == run.seed):
            run = history.runs.pop()
            course = replace(course, spec=replace(course.spec, seed=run.seed))
        trainer = Trainer(trainee, course, lambda bouts: _in_order(pool, bouts), model, run.done)
        trainer.curve = history.curve
        history.runs.append(run)

        def report(_: object = None) -> None:
            on_progress(trainer.done, trainer.curve[-1] if trainer.curve else None)

        trainer.after_battle = report
        report()
        saved_at = -SECONDS_BETWEEN_SAVES
        for _ in trainer.batches():
            if trainer.done == run.rounds or time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
                history.runs[-1] = run._replace(done=trainer.done)
                model = replace(trainer.brain.model(), notes=history.notes())
                save_model(model, path)
                saved_at = time.monotonic()
        report()
        assert model
        return Training(model, history, run.done, trainer.turns)


def _in_order(pool: Pool, bouts: Sequence[Bout]) -> Iterator[Outcome]:
    futures = [pool.submit(bout) for bout in bouts]
    return (future.result() for future in futures)
