"""The learner of the thesis's chapters 4 and 5, joined to its strategies."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from qbot.brains.learner import LearningBrain, Mode
from qbot.brains.thesis.menu import menu, strategy
from qbot.brains.thesis.options import STRATEGY_KEYS, Options
from qbot.brains.thesis.rewards import Purse
from qbot.brains.thesis.states import FEATURES, SEGMENTS, SIZES
from qbot.brains.thesis.steering import Steering
from qbot.errors import InputError
from qbot.game.brain import Thoughts
from qbot.game.results import RoundResult
from qbot.game.spec import Rules
from qbot.game.turn import Command, Observation
from qbot.learning.agent import Agent
from qbot.learning.models import Model, load_model
from qbot.learning.problem import Problem, State
from qbot.strategies import Gun, Movement, Radar
from qbot.strategies.guns.neural import NeuralGun
from qbot.strategies.movement.ram import PushMovement
from qbot.strategies.thesis import GUNS, MOVEMENTS, RADARS

SHIPPED_TABLE = Path(__file__).with_name("table.npz")
_EXPLORATION = {Mode.FIGHT: {"epsilon": "0.01"}, Mode.EVALUATE: {"epsilon": "0"}}
_TYPICAL_SCORE = 100.0


class ThesisBrain(LearningBrain):
    """Every 105 turns it chooses a gun and a movement, and it learns from the score of each round.

    `from_settings({})` gives the trained brain; `ThesisBrain()` is blank, with the thesis's own settings.
    """

    name = "thesis"
    plays_on = False
    segments = SEGMENTS
    radars: ClassVar[Mapping[str, type[Radar]]] = RADARS
    guns: ClassVar[Mapping[str, type[Gun]]] = {**GUNS, "neural": NeuralGun}
    movements: ClassVar[Mapping[str, type[Movement]]] = {**MOVEMENTS, "push": PushMovement}

    def __init__(self, options: Options | None = None, mode: Mode = Mode.FIGHT, seed: int = 0) -> None:
        self.options = options = options or Options()
        guns, gun_places = menu("gun", options.guns, options.gun, self.guns, Gun)
        movements, movement_places = menu("movement", options.movements, options.movement, self.movements, Movement)
        radar = strategy("radar", options.radar, self.radars, Radar)
        self.steering = Steering(radar, guns, movements, options.interval)
        self.choices = {"gun": list(guns), "movement": list(movements)}
        problem = Problem(SIZES, (len(guns), len(movements)), FEATURES, _TYPICAL_SCORE)
        self.agent = Agent(problem, options.learner, np.random.default_rng(seed % 2**64))
        self.agent.allow([gun + len(guns) * movement for gun in gun_places for movement in movement_places])
        self.agent.learning = mode is not Mode.EVALUATE
        self.episodes = []
        self._mode = mode
        self._state: State | None = None
        self._purse = Purse(options.caution, options.pay == "early")

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        """The brain for a fight. Without a `model` it has the shipped table, if that fits the settings."""
        if "model" in settings:
            return cls.create(settings, load_model(Path(settings["model"])), Mode.FIGHT)
        shipped = load_model(SHIPPED_TABLE)
        fits = _options(settings, shipped).shape() == _options({}, shipped).shape()
        return cls.create(settings, shipped if fits else None, Mode.FIGHT)

    @classmethod
    def create(cls, settings: Mapping[str, str], model: Model | None, mode: Mode, seed: int = 0) -> Self:
        options = _options(settings, model)
        if model:
            _check_fit(model, settings, options)
        told_to_explore = not {"tau", "epsilon", "explore", "preset"}.isdisjoint(settings)
        if mode is Mode.EVALUATE or (mode is Mode.FIGHT and model and not told_to_explore):
            options = replace(options, learner=options.learner.changed(_EXPLORATION[mode]))
        brain = cls(options, mode, seed)
        if model:
            brain.agent.restore(model.arrays)
        return brain

    def model(self) -> Model:
        return Model(ThesisBrain.name, self.options.text(), self.agent.arrays())

    def start_battle(self, rules: Rules, rng: np.random.Generator) -> None:
        self.agent.rng, for_strategies = rng.spawn(2)
        self.steering.start_battle(rules, for_strategies)
        self.agent.values(State(0, np.zeros(FEATURES)))  # a network's kernels load now, not in mid-turn

    def start_round(self) -> None:
        self.steering.start_round()
        self.agent.abandon()
        self._purse.start_round()

    def act(self, obs: Observation) -> Command:
        steering = self.steering
        if len(obs.events) > len(obs.scans):
            self._purse.note(obs.events)
        if steering.observe(obs):
            self._state = steering.state()
            steering.choose(self.agent.act(self._state, self._purse.pay()))
        return steering.command()

    def end_round(self, result: RoundResult) -> None:
        episode = self.agent.finish(self._purse.settle(result))
        if self._mode is Mode.TRAIN:
            self.episodes.append(episode)

    def thoughts(self) -> Thoughts:
        steering = self.steering
        active = {"radar": steering.radar.name, "gun": steering.gun.name, "movement": steering.movement.name}
        values = {}
        if self._state:
            for pair, value in zip(steering.actions, self.agent.values(self._state).tolist(), strict=True):
                if value > -np.inf:
                    values[" + ".join(pair)] = value
        return Thoughts(active, values, steering.wave_circles())


def _options(settings: Mapping[str, str], model: Model | None) -> Options:
    if model and "preset" not in settings:
        return Options().changed(model.settings).changed(settings)
    return Options.preset(settings.get("preset", "fast"), settings.get("values")).changed(settings)


def _check_fit(model: Model, settings: Mapping[str, str], options: Options) -> None:
    if model.brain != ThesisBrain.name:
        raise InputError(f"The model is for the brain {model.brain!r}, not for thesis. Name another file.")
    trained = _options({}, model).shape()
    for key, value in options.shape().items():
        if value != trained[key]:
            raise InputError(
                f"The model was trained with {key}={trained[key]}, so it cannot be used with {key}={value}. "
                "Keep the model's setting, or train a new file."
            )
    for key in STRATEGY_KEYS:
        # A model may come from anyone, so it never gets to choose what code runs.
        if ":" in getattr(options, key) and key not in settings:
            raise InputError(
                f"The model uses a strategy that is not built in. If you trust it, "
                f"name it yourself: --robot 'thesis:{key}={getattr(options, key)}'."
            )
