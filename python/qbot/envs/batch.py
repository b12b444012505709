"""`gymnasium.make_vec("Qbot/Duel-v0")`: many simulated duels in one compiled loop."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from qbot.arena import Venue
from qbot.engines.engine import Engine
from qbot.engines.sim.compiling import bind
from qbot.engines.sim.engine import snapshot_of
from qbot.engines.sim.partner_names import PARTNERS, partner_number
from qbot.engines.sim.state import GROUP, SEAT, Arenas, fixed_starts, new_arenas, new_scratch, records
from qbot.envs.batch_kernel import PLAYING, has_nan, step_duels
from qbot.envs.match import NO_ROUND, RENDERING, choose_sides, duel_spec, following_seed, require_count
from qbot.envs.picture import draw
from qbot.envs.senses import ACTIONS, FEATURES, NAN_ACTION, Memory, action_space, checked_actions, observation_space
from qbot.errors import InputError
from qbot.game.brain import Brain
from qbot.game.spec import round_seed

MAX_ENVS = 2_000_000
_NO_ACTIONS = np.empty((0, len(ACTIONS)), np.float32)
_MODES = [mode.value for mode in AutoresetMode]
_Vector = VectorEnv[Any, Any, Any]


def make_duels(
    num_envs: int = 1,
    engine: Any = None,
    opponent: Any = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int = 1,
    **settings: Any,
) -> _Vector:
    """A `DuelBatch` against a sparring partner; against any other opponent, ordinary environments side by side."""
    require_count("num_envs", num_envs, MAX_ENVS)
    require_count("threads", threads, 1024)
    if autoreset_mode not in (*AutoresetMode, *_MODES):
        raise InputError(f"There is no autoreset mode {autoreset_mode!r}. Use one of {', '.join(_MODES)}.")
    engine, opponent = choose_sides(engine, opponent)
    if engine == "sim" and opponent in PARTNERS:
        return DuelBatch(num_envs, opponent, AutoresetMode(autoreset_mode), threads, **settings)
    if num_envs > 1 and (isinstance(engine, Engine) or isinstance(opponent, Brain)):
        raise InputError("Environments cannot share an engine or a brain. Give the engine and the opponent by name.")
    make = partial(gymnasium.make, "Qbot/Duel-v0", engine=engine, opponent=opponent, **settings)
    return SyncVectorEnv([make] * num_envs, autoreset_mode=autoreset_mode)


class DuelBatch(_Vector):
    """Gives what `num_envs` separate `Qbot/Duel-v0` would, seed for seed. `threads` share each step's work."""

    def __init__(
        self,
        num_envs: int,
        opponent: str,
        autoreset_mode: AutoresetMode = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        robocode: str | os.PathLike[str] | None = None,
        robots: object = (),
        timeout: object = None,
        **settings: Any,
    ) -> None:
        """`robots` and `timeout` mean nothing here, and are taken so that one call serves both engines."""
        if max_episode_steps is not None:
            require_count("max_episode_steps", max_episode_steps)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = RENDERING | {"autoreset_mode": autoreset_mode}
        self._mode = autoreset_mode
        self._spec = spec = duel_spec(settings, render_mode)
        version = Venue("sim", os.fspath(robocode) if robocode else None).version()
        self._arenas = arenas = new_arenas(num_envs, spec, [SEAT, partner_number(opponent)], version)
        self.single_observation_space, self.single_action_space = observation_space(), action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._seeds = np.full(num_envs, PLAYING)
        self._outcomes = np.zeros((num_envs, 3))
        self._places: list[tuple[int, int]] = []
        """Each duel's battle seed and round; for one that has ended, those of its next episode."""
        self._features = np.zeros((num_envs, len(FEATURES)), np.float32)
        shared = records(Memory, num_envs), self._seeds, fixed_starts(spec, 2), self._outcomes
        bounds = np.linspace(0, num_envs, min(threads, num_envs) + 1).astype(int).tolist()
        self._parts = [
            bind(
                step_duels,
                Arenas(*arenas[:3], *new_scratch(num_envs, 2, arenas.bullets.shape[1])),
                np.zeros(GROUP, np.int64),
                *shared,
                max_episode_steps or -1,
                *rows,
                later=(_NO_ACTIONS, *self._new_results()),
            )
            for rows in pairwise(bounds)
        ]
        self._has_nan = bind(has_nan, later=(_NO_ACTIONS.ravel(),))
        self._pool = ThreadPoolExecutor(max(1, threads - 1), "qbot-duels")

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """One seed stands for seed, seed + 1 and so on. `options["reset_mask"]` picks the duels to reset."""
        seeds = self._one_seed_each(seed)
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool or not (self._places or mask.all()):
            raise InputError(f"reset_mask must be {self.num_envs} booleans, and the first reset must cover all.")
        if not self._places:
            self._places = [(drawn, 0) for drawn in self.np_random.integers(2**31, size=self.num_envs).tolist()]
            self._seeds[:] = 0
        waiting = (self._seeds != PLAYING).tolist()
        for row in np.flatnonzero(mask).tolist():
            given = seeds[row]
            if given is not None:
                self._schedule(row, given, 0)
            elif waiting[row]:
                self._schedule(row, *self._places[row])
            else:
                self._schedule(row, following_seed(*self._places[row]), 0)
        held_back = self._seeds[~mask]
        self._seeds[~mask] = PLAYING
        self._features = self._restart(self._features.copy())
        self._seeds[~mask] = held_back
        return self._features, {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        actions = checked_actions(actions, self.num_envs)
        if not self._places or (self._mode is AutoresetMode.DISABLED and (self._seeds != PLAYING).any()):
            raise InputError(NO_ROUND)
        if self._has_nan(actions.ravel()):
            raise InputError(NAN_ACTION)
        features, rewards, terminated, truncated = results = self._new_results()
        infos = self._end_episodes(features, terminated, truncated) if self._run(actions, *results) else {}
        self._features = features
        return features, rewards, terminated, truncated, infos

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        width, height = self._spec.width, self._spec.height
        return tuple(draw(snapshot_of(self._arenas, row), width, height) for row in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        self._pool.shutdown()

    def _new_results(self) -> tuple[Any, Any, Any, Any]:
        count = self.num_envs
        return (
            np.empty((count, len(FEATURES)), np.float32),
            np.empty(count),
            np.empty(count, bool),
            np.empty(count, bool),
        )

    def _run(self, *arrays: Any) -> int:
        if len(self._parts) == 1:
            return int(self._parts[0](*arrays))
        others = [self._pool.submit(part, *arrays) for part in self._parts[1:]]
        return int(self._parts[0](*arrays) + sum(other.result() for other in others))

    def _restart(self, features: Any) -> Any:
        self._run(_NO_ACTIONS, features, *self._new_results()[1:])
        return features

    def _schedule(self, row: int, seed: int, round: int) -> None:
        self._places[row] = seed, round
        self._seeds[row] = round_seed(seed, round)

    def _end_episodes(self, features: Any, terminated: Any, truncated: Any) -> dict[str, Any]:
        ended = terminated | truncated
        rows = ended.nonzero()[0].tolist()
        infos: dict[str, Any] = {}
        if terminated.any():
            score, opponent_score, won = np.zeros(self.num_envs), np.zeros(self.num_envs), np.zeros_like(ended)
            infos = {"score": score, "opponent_score": opponent_score, "won": won}
            infos |= {f"_{key}": terminated.copy() for key in infos}
        for row in rows:
            seed, round = self._places[row]
            if terminated[row]:
                score[row], opponent_score[row], won[row] = self._outcomes[row].tolist()
            if terminated[row] and round + 1 < self._spec.rounds:
                self._schedule(row, seed, round + 1)
            else:
                self._schedule(row, following_seed(seed, round), 0)
        if self._mode is not AutoresetMode.SAME_STEP:
            return infos
        final = np.full(self.num_envs, None)
        for row in rows:
            final[row] = features[row].copy()
        self._restart(features)
        return {"final_obs": final, "_final_obs": ended, "final_info": infos, "_final_info": ended.copy()}

    def _one_seed_each(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = list(seed) if isinstance(seed, Iterable) else range(seed, seed + self.num_envs)
        if len(seeds) != self.num_envs:
            raise InputError(f"There are {len(seeds)} seeds for {self.num_envs} duels. Give one, or one each.")
        for given in [seeds[0], seeds[-1]] if isinstance(seeds, range) else seeds:
            replace(self._spec, seed=given or 0)
        return seeds
