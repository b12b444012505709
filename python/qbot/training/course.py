"""What a training run consists of: which battles, with which seeds, and when it is evaluated."""

import hashlib
import math
from dataclasses import dataclass, replace

import numpy as np

from qbot.errors import InputError
from qbot.game.spec import BattleSpec
from qbot.roster import Entrant

MAX_BATCH = 256
MAX_EVALUATIONS = 1000
MAX_BATTLE_ROUNDS = 10_000


@dataclass(frozen=True)
class Course:
    """`spec` gives the rounds of the whole run, its seed and the rules."""

    opponents: tuple[Entrant, ...]
    spec: BattleSpec
    battle_rounds: int = 10
    """The strategies, and the opponent, forget each other after this many rounds."""
    batch: int | None = None
    """How many battles start from one model, and so can run at once. By default it grows with experience."""
    evaluations: int | None = None
    """How many to spread over the run, besides one at its start. By default up to five."""
    evaluation_rounds: int | None = None
    """By default a twentieth of the run."""

    def __post_init__(self) -> None:
        if not self.opponents:
            raise InputError("Name an opponent to train against, or give --panel.")
        for what, value, low, high in (
            ("rounds of a battle", self.battle_rounds, 1, MAX_BATTLE_ROUNDS),
            ("battles of a batch", self.batch, 1, MAX_BATCH),
            ("evaluations", self.evaluations, 0, MAX_EVALUATIONS),
            ("rounds of an evaluation", self.evaluation_rounds, 2, 100_000),
        ):
            if value is not None and not low <= value <= high:
                raise InputError(f"The number of {what} must be from {low} to {high:,}, not {value:,}.")
        self.spec.rules(2)

    def next_batch(self, experience: int, done: int) -> list[tuple[Entrant, BattleSpec]]:
        """The battles for a model that has `experience` rounds behind it, `done` of them from this run.

        The number of workers plays no part in this, so one seed gives one model on any machine. No battle
        starts from a model that lacks more than a few battles, or a sixth of what has been learned.
        """
        size = self.batch or min(max(experience // self.battle_rounds // 6, 4), 64)
        starts = range(done, self.spec.rounds, self.battle_rounds)[:size]
        return [
            (
                self._opponent(start // self.battle_rounds),
                self._spec(min(self.battle_rounds, self.spec.rounds - start), "train", experience - done + start),
            )
            for start in starts
        ]

    def evaluation_battles(self) -> list[tuple[Entrant, BattleSpec]]:
        """Always the same ones, so that two models meet the same starts; and none that training uses."""
        usual = min(max(self.spec.rounds // 20, 10 * min(len(self.opponents), 10)), 500)
        rounds = self.evaluation_rounds or usual
        battles = math.ceil(rounds / max(self.battle_rounds, 2))
        each = max(math.ceil(rounds / battles), 2)
        return [(self._opponent(index), self._spec(each, "evaluate", index)) for index in range(battles)]

    def marks(self) -> set[int]:
        """The rounds of the run after which it is evaluated. Each is the end of a battle."""
        count = min(max(self.spec.rounds // 100, 1), 5) if self.evaluations is None else self.evaluations
        if not count:
            return set()
        battles = math.ceil(self.spec.rounds / self.battle_rounds)
        return {min(battles * i // count * self.battle_rounds, self.spec.rounds) for i in range(count + 1)}

    def seed_for(self, purpose: str, number: int) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.spec.seed}/{purpose}/{number}".encode()).digest()[:7])

    def _spec(self, rounds: int, purpose: str, number: int) -> BattleSpec:
        return replace(self.spec, rounds=rounds, seed=self.seed_for(purpose, number))

    def _opponent(self, battle: int) -> Entrant:
        """Each comes once, in a shuffled order, before any comes again."""
        cycle, place = divmod(battle, len(self.opponents))
        order = np.random.default_rng(self.seed_for("order", cycle)).permutation(len(self.opponents))
        return self.opponents[int(order[place])]
