"""Q-learning over the champion's modes."""

from collections.abc import Mapping
from inspect import unwrap
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from qbot.brains.champion.migration import from_format_1
from qbot.brains.champion.modes import (
    MIRROR,
    MIRRORS,
    MODES,
    SEGMENTS,
    SHIELD,
    SIZES,
    SURF,
    UNTRIED,
    make_modes,
    state_of,
)
from qbot.brains.champion.values import AdditiveValues
from qbot.brains.learner import LearningBrain, Mode
from qbot.errors import InputError
from qbot.game import physics
from qbot.game.brain import Thoughts
from qbot.game.events import BulletHit, HitByBullet
from qbot.game.results import RoundResult
from qbot.game.spec import Rules
from qbot.game.turn import Command, Observation
from qbot.learning.agent import Agent
from qbot.learning.exploration import Schedule
from qbot.learning.models import Model, load_model
from qbot.learning.problem import Ints, Problem, State, digits_of
from qbot.learning.settings import Settings, check_keys, read_choice, read_number
from qbot.perception import View
from qbot.strategies import Crew, Gun, Movement, Radar
from qbot.strategies.disabled import DisabledGun
from qbot.strategies.guns.circular import CircularGun
from qbot.strategies.movement.minimum_risk import MinimumRisk
from qbot.strategies.movement.ram import RamMovement
from qbot.strategies.radar.gun_heat import GunHeatLock
from qbot.strategies.radar.lock import PerfectLock
from qbot.strategies.shielding.shield import Shield

SHIPPED_MODEL = Path(__file__).with_name("modes.npz")
PROBLEM = Problem(SIZES, (len(MODES),))
INTERVAL = 210
RAMMING_ENERGY = 4.0
_EPSILON = {Mode.FIGHT: 0.0, Mode.TRAIN: 0.5, Mode.EVALUATE: 0.0}
_damage = unwrap(physics.bullet_damage)


class Champion(LearningBrain):
    """Chooses a mode at each round's start, every 210 turns, and when its shield fails.

    `from_settings({})` gives the trained brain. `mode` fixes one of `MODES`, or is "random" or "learned".
    """

    name = "champion"
    plays_on = False
    segments = SEGMENTS
    choices: ClassVar = {"mode": MODES}  # type: ignore[misc]

    def __init__(self, mode: str = "learned", epsilon: float = 0.0, alpha: float = 0.05, seed: int = 0) -> None:
        epsilon = 1.0 if mode == "random" else epsilon
        settings = Settings(explore="epsilon", epsilon=Schedule(epsilon, epsilon), alpha=Schedule(alpha, alpha))
        self.agent = Agent(PROBLEM, settings, np.random.default_rng(seed % 2**64))
        self.agent.function = AdditiveValues(PROBLEM)
        self.episodes = []
        self._keeps_episodes = False
        self._policy = mode
        radar = PerfectLock()
        self._duels: list[tuple[Radar, Gun, Movement]] = [(radar, *parts) for parts in make_modes()]
        self._melee = GunHeatLock(), CircularGun(), MinimumRisk()
        self._waiting, self._ramming = (
            (radar, DisabledGun(), self._duels[SURF][2]),
            (radar, DisabledGun(), RamMovement()),
        )
        self.crew = Crew(part for parts in (*self._duels, self._melee, self._waiting, self._ramming) for part in parts)

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        return cls.create(settings, load_model(Path(settings.get("model", SHIPPED_MODEL))), Mode.FIGHT)

    @classmethod
    def create(cls, settings: Mapping[str, str], model: Model | None, mode: Mode, seed: int = 0) -> Self:
        check_keys(settings, ("mode", "epsilon", "alpha", "model"))
        epsilon = read_number("epsilon", settings.get("epsilon", str(_EPSILON[mode])), 0, 1)
        brain = cls(
            read_choice("mode", settings.get("mode", "learned"), ("learned", "random", *MODES)),
            0.0 if mode is Mode.EVALUATE else epsilon,
            read_number("alpha", settings.get("alpha", "0.05"), 0, 1),
            seed,
        )
        if model and model.brain != cls.name:
            raise InputError(f"The model is for the brain {model.brain!r}, not for champion. Name another file.")
        if model:
            brain.agent.restore(
                from_format_1(model.arrays, brain.agent.arrays()) if model.format == 1 else model.arrays
            )
        brain.agent.learning, brain._keeps_episodes = mode is not Mode.EVALUATE, mode is Mode.TRAIN
        return brain

    def model(self) -> Model:
        return Model(Champion.name, {}, self.agent.arrays())

    def offered(self, states: Ints) -> NDArray[np.bool_]:
        record, style = digits_of(states, SIZES).T[:2]
        offered = np.tile([self._policy in (name, "learned", "random") for name in MODES], (len(states), 1))
        if self._policy not in MODES:
            offered[:, MIRROR] = style == MIRRORS
        # What has never been tried is tried first, and against the shield that has to be before we have moved.
        if self._policy == "learned":
            offered[record == UNTRIED] = np.arange(len(MODES)) == SHIELD
        return offered

    def start_battle(self, rules: Rules, rng: np.random.Generator) -> None:
        self.agent.rng, for_strategies = rng.spawn(2)
        self.crew.start_battle(rules, for_strategies)
        self._shield = self.crew.view.tracker(Shield)
        # Both scores so far, as if a typical round had been played already.
        self._ours, self._theirs, self._rounds = 130.0, 15.0, 1

    def start_round(self) -> None:
        self.crew.start_round()
        self.agent.abandon()
        self._active, self._mode, self._choose_at = self._duels[SURF], SURF, 0
        self._missed = 0
        self._state: State | None = None
        self._earned = self._paid = 0.0

    def act(self, obs: Observation) -> Command:
        view = self.crew.observe(obs)
        if obs.others > 1:
            self._active = self._melee
        elif obs.others:
            if len(obs.events) > 1:
                self._count_damage(obs)
            if obs.time >= self._choose_at or (self._shield.record.missed > self._missed and not self._shield.up):
                self._choose(view)
            # Ramming a disabled robot earns a larger bonus than shooting it. But a gun that has never seen
            # us move is the easiest to shield against.
            if view.enemy and view.enemy.pose.energy == 0 and obs.energy > RAMMING_ENERGY and self._mode != SHIELD:
                return self.crew.command(*(self._waiting if view.waves else self._ramming))
        return self.crew.command(*self._active)

    def end_round(self, result: RoundResult) -> None:
        theirs = max(score.total for place, score in enumerate(result.scores) if place != result.index)
        episode = self.agent.finish(self._reward(result.score, theirs) - self._paid)
        self._ours, self._theirs, self._rounds = self._ours + result.score, self._theirs + theirs, self._rounds + 1
        if self._keeps_episodes:
            self.episodes.append(episode)

    def thoughts(self) -> Thoughts:
        active = dict(zip(("radar", "gun", "movement"), (part.name for part in self._active), strict=True))
        values = dict(zip(MODES, self.agent.function.values(self._state).tolist(), strict=True)) if self._state else {}
        return Thoughts({**active, "mode": MODES[self._mode]}, values, self.crew.wave_circles())

    def _reward(self, ours: float, theirs: float) -> float:
        """What these points would do to our share of the score, in per cent, if every round had them."""
        total = self._ours + self._theirs
        return 100 * self._rounds * (ours * self._theirs - theirs * self._ours) / total**2

    def _count_damage(self, obs: Observation) -> None:
        """Pays points as they are scored. The round's end settles the difference from the engine's count."""
        for event in obs.events:
            if type(event) is BulletHit:
                self._earned += self._reward(_damage(event.bullet.power), 0.0)
            elif type(event) is HitByBullet:
                self._earned += self._reward(0.0, _damage(event.bullet.power))

    def _choose(self, view: View) -> None:
        self._state, self._missed = state_of(view), self._shield.record.missed
        self.agent.allow(np.flatnonzero(self.offered(np.array([self._state.number]))).tolist())
        self._mode = self.agent.act(self._state, self._earned - self._paid)
        self._active, self._paid, self._choose_at = self._duels[self._mode], self._earned, view.obs.time + INTERVAL
