"""What the two Gymnasium environments share."""

from typing import Any

import gymnasium

from qbot.engines.engine import Engine
from qbot.envs.match import RENDERING, Match, choose_sides


class MatchEnv(gymnasium.Env[Any, Any]):
    """One agent against `opponent`, a round an episode. See docs/environments.md for the arguments."""

    metadata = RENDERING

    def __init__(
        self,
        engine: str | Engine | None = None,
        opponent: Any = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.render_mode = render_mode
        self.match = Match(*choose_sides(engine, opponent), render_mode, **settings)
        self.engine = self.match.engine

    def render(self) -> Any:
        return self.match.render()

    def close(self) -> None:
        self.match.close()
