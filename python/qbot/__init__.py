"""Qbot: Python brains that fight in real Robocode, and a simulator that matches it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qbot.arena import Robocode as Robocode
    from qbot.arena import Simulator as Simulator
    from qbot.engines.engine import Spectator as Spectator
    from qbot.errors import BrainError as BrainError
    from qbot.errors import EngineError as EngineError
    from qbot.errors import InputError as InputError
    from qbot.errors import QbotError as QbotError
    from qbot.errors import RobotError as RobotError
    from qbot.game import events as events
    from qbot.game.brain import Brain as Brain
    from qbot.game.brain import Thoughts as Thoughts
    from qbot.game.results import BattleResult as BattleResult
    from qbot.game.results import RobotResult as RobotResult
    from qbot.game.results import RoundResult as RoundResult
    from qbot.game.results import Score as Score
    from qbot.game.spec import BattleSpec as BattleSpec
    from qbot.game.spec import Rules as Rules
    from qbot.game.spec import Start as Start
    from qbot.game.turn import Colors as Colors
    from qbot.game.turn import Command as Command
    from qbot.game.turn import Observation as Observation

__version__ = "0.1.0"

# Each name loads on first use, so that `qbot --help` is quick and the pytest plugin costs nothing.
_HOMES = {
    "arena": ("Robocode", "Simulator"),
    "engines.engine": ("Spectator",),
    "errors": ("BrainError", "EngineError", "InputError", "QbotError", "RobotError"),
    "game.brain": ("Brain", "Thoughts"),
    "game.results": ("BattleResult", "RobotResult", "RoundResult", "Score"),
    "game.spec": ("BattleSpec", "Rules", "Start"),
    "game.turn": ("Colors", "Command", "Observation"),
}


def __getattr__(name: str) -> Any:
    if name == "events":
        globals()[name] = import_module("qbot.game.events")
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"qbot.{home}"), name)
    if name not in globals():
        raise AttributeError(f"module 'qbot' has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return ["events", *(name for names in _HOMES.values() for name in names)]
