"""What both engines offer, and the one loop that plays brains through a battle."""

from __future__ import annotations

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from qbot.engines.battle import Battle, Seat
from qbot.engines.watchdog import Hung, Watchdog
from qbot.errors import BrainError, InputError, QbotError
from qbot.game.brain import Brain
from qbot.game.results import BattleResult, RoundResult
from qbot.game.spec import BattleSpec
from qbot.game.turn import Command, Observation

if TYPE_CHECKING:
    from qbot.library.jars import JavaRobot

DEFAULT_TIMEOUT = 20.0

NativeRobot: TypeAlias = "JavaRobot | str"
"""A robot that the engine runs itself: a Java robot, a sparring partner, or the name of one."""


class Spectator:
    """Follows a battle that `Engine.fight` plays. Override what you need."""

    record = False
    """Whether `after_act` is called and `Battle.recording` is kept."""
    console = False
    """Whether `Battle.standings` hold what the robots print."""

    def after_act(self, place: int, brain: Brain, obs: Observation) -> None:
        """The brain at `place` in the battle has just answered `obs`."""

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        """A round is over and every brain has been told. `result` is the first robot's."""


class Engine(ABC):
    """Runs one battle at a time. `timeout` is the seconds that any robot may take over a turn, or None."""

    name: str
    version: str

    def __init__(self, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        if timeout is not None and not timeout > 0:
            raise InputError(f"The timeout must be above 0 seconds, not {timeout}.")
        self.timeout = timeout

    @abstractmethod
    def start(
        self,
        spec: BattleSpec,
        robots: Sequence[Seat | NativeRobot],
        record: bool = False,
        console: bool = False,
    ) -> Battle:
        """Sets up a battle for the caller to drive, abandoning any that is still running."""

    def close(self) -> None:  # noqa: B027
        """Frees whatever the engine holds."""

    def enter(self, robot: Any) -> Brain | NativeRobot:
        """Turns an argument of `fight` into a brain or a native robot."""
        return robot  # type: ignore[no-any-return]

    def fight(
        self,
        *robots: Any,
        spec: BattleSpec | None = None,
        spectators: Sequence[Spectator] = (),
        **settings: Any,
    ) -> BattleResult:
        """Plays a whole battle. `settings` are fields of `BattleSpec`, such as `rounds` and `seed`."""
        settings = {key: value for key, value in settings.items() if value is not None}
        spec = replace(spec or BattleSpec(), **settings)
        spec.rules(len(robots))
        entered = [self.enter(robot) for robot in robots]
        brains = [robot for robot in entered if isinstance(robot, Brain)]
        if len({id(brain) for brain in brains}) < len(brains):
            raise InputError("One brain object cannot steer two robots. Make a second instance.")
        lineup = [Seat(robot.name) if isinstance(robot, Brain) else robot for robot in entered]
        record, console = any(s.record for s in spectators), any(s.console for s in spectators)
        with self.start(spec, lineup, record, console) as battle:
            return _Fight(battle, brains, spectators).play(self.timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def brain_rng(seed: int, place: int) -> Any:
    """The NumPy generator that the brain at `place` gets in a battle with this seed."""
    from numpy.random import default_rng  # a battle of Java robots never needs NumPy

    return default_rng([seed % 2**64, place])


class _Fight:
    def __init__(self, battle: Battle, brains: list[Brain], spectators: Sequence[Spectator]) -> None:
        self.battle = battle
        self.brains = brains
        self.spectators = spectators
        self.recorders = [spectator for spectator in spectators if spectator.record]

    def play(self, timeout: float | None) -> BattleResult:
        battle = self.battle
        seated = list(zip(battle.seats, self.brains, strict=True))
        for place, brain in seated:
            call_hook(brain, brain.start_battle, battle.rules, brain_rng(battle.spec.seed, place))
        with Watchdog(timeout if seated else None) as watchdog:
            for _ in range(battle.spec.rounds):
                for brain in self.brains:
                    call_hook(brain, brain.start_round)
                self._play_turns(watchdog)
                results = battle.end_round()
                for place, brain in seated:
                    call_hook(brain, brain.end_round, results[place])
                for spectator in self.spectators:
                    spectator.after_round(battle, results[0])
        result = battle.result()
        for brain in self.brains:
            call_hook(brain, brain.end_battle, result)
        return result

    def _play_turns(self, watchdog: Watchdog) -> None:
        step, recorders = self.battle.step, self.recorders
        acts = list(enumerate(brain.act for brain in self.brains))
        commands: list[Command | None] = [None] * len(acts)
        observations = self.battle.start_round()
        while any(observations):
            for seat, act in acts:
                obs = observations[seat]
                if obs is None:
                    continue
                try:
                    watchdog.task = obs
                    commands[seat] = act(obs)
                    watchdog.task = None
                except Hung as hung:
                    what = f"took over {watchdog.timeout:g} s on turn {obs.time}. Mend it, or raise the timeout."
                    raise brain_failure(self.brains[seat].name, what, hung) from None
                except (Exception, SystemExit) as error:
                    raise brain_failure(self.brains[seat].name, f"failed on turn {obs.time}.", error) from error
                for recorder in recorders:
                    recorder.after_act(self.battle.seats[seat], self.brains[seat], obs)
                if not obs.others and not self.brains[seat].plays_on:
                    return
            observations = step(commands)


def call_hook(brain: Brain, hook: Callable[..., None], *arguments: object) -> None:
    try:
        hook(*arguments)
    except QbotError:
        raise
    except (Exception, SystemExit) as error:
        raise brain_failure(brain.name, f"failed in {hook.__name__}.", error) from error


def brain_failure(name: str, what: str, error: BaseException) -> BrainError:
    """An error that shows the brain's own traceback, from below the frame that caught `error`."""
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    trace = "".join(traceback.format_exception(type(error), error, frames))
    return BrainError(f"The brain {name} {what}\n{trace.rstrip()}")
