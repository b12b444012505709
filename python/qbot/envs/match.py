"""An endless series of duel rounds on either engine: what all the environments have in common."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from numpy.random import Generator

from qbot.arena import Venue
from qbot.engines.battle import Battle, Seat
from qbot.engines.engine import DEFAULT_TIMEOUT, Engine, brain_failure, brain_rng, call_hook
from qbot.engines.sim.partner_names import PARTNERS
from qbot.envs.picture import draw
from qbot.errors import InputError
from qbot.game.brain import Brain
from qbot.game.results import RoundResult
from qbot.game.snapshot import Snapshot
from qbot.game.spec import BattleSpec, round_seed
from qbot.game.turn import Command, Observation

RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 30}
ROUNDS = 1000
"""Of a battle, by default. A Java opponent forgets all when a battle ends, and may size arrays by this number."""
NO_ROUND = "The environment has no round in progress. Call `reset` first."
_SETTINGS = [field.name for field in fields(BattleSpec) if field.name != "seed"]


def duel_spec(settings: dict[str, Any], render_mode: str | None) -> BattleSpec:
    """Checks an environment's remaining arguments."""
    if render_mode not in (None, *RENDERING["render_modes"]):
        raise InputError(f"There is no render mode {render_mode!r}. Use 'rgb_array' or None.")
    for key in settings.keys() - _SETTINGS:
        raise InputError(f"There is no setting {key!r}. Seeds go to `reset`; a battle has {', '.join(_SETTINGS)}.")
    spec = BattleSpec(**{"rounds": ROUNDS, **settings})
    spec.rules(2)
    return spec


def require_count(name: str, value: object, most: int = 2**31) -> None:
    if not (isinstance(value, Integral) and 1 <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}.")


def choose_sides(engine: str | Engine | None, opponent: Any) -> tuple[str | Engine, Any]:
    """Fills in the defaults. Only a sparring partner, which the default opponent is, implies the simulator."""
    if engine is None:
        engine = "sim" if opponent is None or opponent in PARTNERS else "robocode"
    if opponent is None:
        opponent = "sim.Walls" if getattr(engine, "name", engine) == "sim" else "sample.Walls"
    return engine, opponent


def following_seed(seed: int, round: int) -> int:
    """The seed of the battle that takes over when one ends, or is abandoned, in `round`."""
    return round_seed(seed, round + 1)


def outcome(result: RoundResult) -> dict[str, Any]:
    """The `info` of an episode's last step."""
    return {"score": result.score, "opponent_score": result.scores[1 - result.index].total, "won": result.won}


class Match:
    """Seats one agent against `opponent`, or two agents if that is None. A round ends when it is decided."""

    def __init__(
        self,
        engine: str | Engine,
        opponent: Any,
        render_mode: str | None,
        robocode: str | os.PathLike[str] | None = None,
        robots: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] = (),
        timeout: float | None = DEFAULT_TIMEOUT,
        **settings: Any,
    ) -> None:
        self.spec = duel_spec(settings, render_mode)
        folders = tuple(map(Path, [robots] if isinstance(robots, str | os.PathLike) else robots))
        self._owns_engine = not isinstance(engine, Engine)
        if not isinstance(engine, Engine):
            engine = Venue(engine, os.fspath(robocode) if robocode else None, folders, timeout).open()
        self.engine = engine
        self._opponent = opponent
        self._agents = 2 if opponent is None else 1
        self._renders = render_mode is not None
        self._battle: Battle | None = None
        self._brain: Brain | None = None
        self._brains_view: Observation | None = None
        self._last_picture: Snapshot | None = None
        self.results: list[RoundResult] | None = None
        """Of the round that has just been decided; None while one is in progress."""
        try:
            self._lineup()
        except BaseException:
            self.close()
            raise

    @property
    def battle(self) -> Battle:
        if self._battle is None:
            raise InputError(NO_ROUND)
        return self._battle

    def require_round(self) -> None:
        if self._battle is None or self.results is not None:
            raise InputError(NO_ROUND)

    def reset(self, seed: int | None, rng: Generator) -> list[Observation]:
        """Starts the battle's next round. A seed, or a round that is cut short, starts a new battle."""
        battle = self._battle
        if seed is not None or battle is None:
            self._start_battle(int(rng.integers(2**31)) if seed is None else seed)
        elif self.results is None:
            self._start_battle(following_seed(battle.spec.seed, battle.round))
        elif battle.round == battle.spec.rounds:
            self._start_battle(following_seed(battle.spec.seed, battle.round - 1))
        self.results = self._last_picture = None
        if self._brain:
            call_hook(self._brain, self._brain.start_round)
        seen = self.battle.start_round()
        self._brains_view = seen[-1]
        return [obs for obs in seen[: self._agents] if obs]

    def step(self, commands: list[Command | None]) -> list[Observation | None]:
        """Plays one turn, and sets `results` if it decides the round. A dead agent observes None."""
        self.require_round()
        seen = self._turn(commands)
        if not (seen[0] and seen[0].others):
            self._finish()
        return seen

    def render(self) -> Any:
        if not self._renders:
            return None
        return draw(self._last_picture or self.battle.snapshot(), self.spec.width, self.spec.height)

    def close(self) -> None:
        if self._battle:
            self._battle.close()
            self._battle = None
        if self._owns_engine:
            self.engine.close()

    def _lineup(self) -> list[Any]:
        if self._opponent is None:
            return [Seat("agent"), Seat("agent")]
        entered = self.engine.enter(self._opponent)
        self._brain = entered if isinstance(entered, Brain) else None
        return [Seat("agent"), Seat(entered.name) if isinstance(entered, Brain) else entered]

    def _start_battle(self, seed: int) -> None:
        self._battle = battle = self.engine.start(replace(self.spec, seed=seed), self._lineup())
        if self._brain:
            call_hook(self._brain, self._brain.start_battle, battle.rules, brain_rng(seed, 1))

    def _turn(self, commands: list[Command | None]) -> list[Observation | None]:
        brain, obs = self._brain, self._brains_view
        if brain is None:
            return self.battle.step(commands)
        try:
            answer = brain.act(obs) if obs else None
        except Exception as error:
            raise brain_failure(brain.name, f"failed on turn {obs and obs.time}.", error) from error
        *seen, self._brains_view = self.battle.step([*commands, answer])
        return seen

    def _finish(self) -> None:
        battle, brain = self.battle, self._brain
        if self._renders:
            self._last_picture = battle.snapshot()
        while brain and brain.plays_on and self._brains_view:
            self._turn([Command()])
        self.results = battle.end_round()
        if brain:
            call_hook(brain, brain.end_round, self.results[1])
            if battle.round == battle.spec.rounds:
                call_hook(brain, brain.end_battle, battle.result())
