"""The training loop.

Workers fight a batch of battles, each with its own copy of the model, which learns as it goes. The trainer
then studies their rounds in order. With a batch of one, that is exactly one learner fighting on and on.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from qbot.brains.learner import Mode
from qbot.learning.models import Model
from qbot.training.bouts import Bout, Outcome, Trainee
from qbot.training.course import Course
from qbot.training.evaluation import Evaluation

Runner: TypeAlias = Callable[[Sequence[Bout]], Iterable[Outcome]]
"""Fights some battles, and gives their outcomes in the same order."""


class Trainer:
    """`model` is where to begin, or None for a blank start. `done` is how much of `course` it has had."""

    def __init__(
        self, trainee: Trainee, course: Course, run: Runner, model: Model | None = None, done: int = 0
    ) -> None:
        self.trainee, self.course, self._run = trainee, course, run
        self.brain = trainee.create(model, Mode.TRAIN, course.seed_for("weights", 0))
        self.done = done
        self.turns = 0
        self.curve: list[Evaluation] = []
        self.after_battle: Callable[[Outcome], None] = lambda outcome: None

    def batches(self) -> Iterator[None]:
        """Trains, and pauses after each batch. A run that is resumed from there ends with the same model."""
        agent, course, marks = self.brain.agent, self.course, self.course.marks()
        if self.done == 0 and marks:
            self.curve.append(self.evaluate())
        while battles := course.next_batch(agent.episodes, self.done):
            model = self._for_workers()
            for outcome in self._run([Bout(self.trainee, model, Mode.TRAIN, *battle) for battle in battles]):
                agent.rng = np.random.default_rng(course.seed_for("replay", agent.episodes))
                for episode in outcome.episodes:
                    agent.study(episode)
                self.done += len(outcome.rounds)
                self.turns += outcome.turns
                self.after_battle(outcome)
                if self.done in marks:
                    self.curve.append(self.evaluate())
            yield

    def train(self) -> None:
        for _ in self.batches():
            pass

    def evaluate(self) -> Evaluation:
        """Fights without exploring or learning."""
        model = self._for_workers()
        bouts = [Bout(self.trainee, model, Mode.EVALUATE, *battle) for battle in self.course.evaluation_battles()]
        outcomes = list(self._run(bouts))
        self.turns += sum(outcome.turns for outcome in outcomes)
        return Evaluation.of(self.brain.agent.episodes, outcomes)

    def _for_workers(self) -> Model:
        model = self.brain.model()
        return replace(model, arrays=model.arrays | {"memory": model.arrays["memory"][:0]})
