"""`Qbot/Duel-v0`: a turn a step, with the tank's own controls."""

from typing import Any

from qbot.envs.base import MatchEnv
from qbot.envs.match import outcome
from qbot.envs.senses import Senses, action_space, observation_space
from qbot.game.results import RoundResult
from qbot.game.turn import Observation

Step = tuple[Any, float, bool, bool, dict[str, Any]]


class DuelEnv(MatchEnv):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.observation_space, self.action_space = observation_space(), action_space()
        self._senses = Senses(self.match.spec.width, self.match.spec.height)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        (obs,) = self.match.reset(seed, self.np_random)
        return self._senses.observe(obs)[0], {}

    def step(self, action: Any) -> Step:
        (obs,) = self.match.step([self._senses.command(action)])
        return step_for(self._senses, obs, self.match.results[0] if self.match.results else None)


def step_for(senses: Senses, obs: Observation | None, result: RoundResult | None) -> Step:
    """What one agent is told of a turn. `result` is None until the round is decided."""
    if result:
        return *senses.observe_last(obs, result), True, False, outcome(result)
    assert obs is not None  # a duel is decided by the first death
    return *senses.observe(obs), False, False, {}
