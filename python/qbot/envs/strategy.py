"""`Qbot/Strategy-v0`: the thesis's problem, a choice of a gun and a movement a step."""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from qbot.brains.thesis.states import FEATURES, SIZES
from qbot.brains.thesis.steering import INTERVAL, Steering
from qbot.engines.engine import brain_rng
from qbot.envs.base import MatchEnv
from qbot.envs.match import outcome, require_count
from qbot.errors import InputError

_BOUND = 3.0


class StrategyEnv(MatchEnv):
    """Each choice holds for `interval` turns. `observation` is "state", the thesis's index, or "features"."""

    def __init__(self, *arguments: Any, interval: int = INTERVAL, observation: str = "state", **settings: Any) -> None:
        if observation not in ("state", "features"):
            raise InputError(f"There is no observation {observation!r}. Use 'state' or 'features'.")
        require_count("interval", interval)
        super().__init__(*arguments, **settings)
        self._interval, self._segmented = interval, observation == "state"
        self._steering = Steering(interval=interval)
        self.actions = self._steering.actions
        """The names of each action's gun and movement."""
        self.action_space = Discrete(len(self.actions))
        self.observation_space = (
            Discrete(math.prod(SIZES)) if self._segmented else Box(-_BOUND, _BOUND, (FEATURES,), np.float32)
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        (obs,) = self.match.reset(seed, self.np_random)
        if obs.round == 0:
            battle = self.match.battle
            self._steering = Steering(interval=self._interval)  # the strategies forget when the opponent does
            self._steering.start_battle(battle.rules, brain_rng(battle.spec.seed, 0))
        self._steering.start_round()
        self._steering.observe(obs)
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        match, steering = self.match, self._steering
        if not self.action_space.contains(action):
            raise InputError(f"An action is a whole number from 0 to {len(self.actions) - 1}, not {action!r}.")
        match.require_round()
        steering.choose(int(action))
        while True:
            (obs,) = match.step([steering.command()])
            if match.results:
                return self._observation(), match.results[0].score, True, False, outcome(match.results[0])
            if obs and steering.observe(obs):
                return self._observation(), 0.0, False, False, {}

    def _observation(self) -> Any:
        index, features = self._steering.state()
        return np.int64(index) if self._segmented else features.clip(-_BOUND, _BOUND).astype(np.float32)
