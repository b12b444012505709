"""A duel of two agents, as a PettingZoo parallel environment."""

from typing import Any

from gymnasium.spaces import Box
from numpy.random import default_rng
from pettingzoo import ParallelEnv

from qbot.engines.engine import Engine
from qbot.envs.duel import step_for
from qbot.envs.match import NO_ROUND, RENDERING, Match, require_count
from qbot.envs.senses import Senses, action_space, observation_space
from qbot.errors import InputError

AGENTS = ("blue", "red")


class SelfPlayEnv(ParallelEnv):  # type: ignore[misc]
    """Each agent has the observations, actions and rewards of `Qbot/Duel-v0`. `max_cycles` truncates a round."""

    metadata = RENDERING | {"name": "qbot_duel_v0"}

    def __init__(
        self,
        engine: str | Engine = "robocode",
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **settings: Any,
    ) -> None:
        if max_cycles is not None:
            require_count("max_cycles", max_cycles)
        self.render_mode, self.max_cycles = render_mode, max_cycles
        self.match = Match(engine, None, render_mode, **settings)
        self.engine = self.match.engine
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space() for agent in AGENTS}
        self.action_spaces = {agent: action_space() for agent in AGENTS}
        self._senses = [Senses(self.match.spec.width, self.match.spec.height) for _ in AGENTS]

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], dict[str, Any]]:
        seen = self.match.reset(seed, default_rng())
        self.agents = list(AGENTS)
        features = (senses.observe(obs)[0] for senses, obs in zip(self._senses, seen, strict=True))
        return dict(zip(AGENTS, features, strict=True)), {agent: {} for agent in AGENTS}

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise InputError(NO_ROUND)
        if set(actions) != set(AGENTS):
            raise InputError(f"Give one action each for {' and '.join(AGENTS)}, not for {list(actions)}.")
        seen = self.match.step([Senses.command(actions[agent]) for agent in AGENTS])
        steps = map(step_for, self._senses, seen, self.match.results or (None, None))
        features, rewards, terminated, truncated, infos = (
            dict(zip(AGENTS, column, strict=True)) for column in zip(*steps, strict=True)
        )
        if self.match.results:
            self.agents = []
        elif seen[0] and seen[0].time == self.max_cycles:
            self.agents, truncated = [], dict.fromkeys(AGENTS, True)
        return features, rewards, terminated, truncated, infos

    def render(self) -> Any:
        return self.match.render()

    def close(self) -> None:
        self.match.close()


parallel_env = SelfPlayEnv
