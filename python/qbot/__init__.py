"""Qbot: Python brains that fight in real Robocode, and a simulator that matches it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from qbot.engines.engine import Spectator
from qbot.errors import BrainError, EngineError, InputError, QbotError, RobotError
from qbot.game import events
from qbot.game.brain import Brain, Thoughts
from qbot.game.results import BattleResult, RobotResult, RoundResult, Score
from qbot.game.spec import BattleSpec, Rules, Start
from qbot.game.turn import Colors, Command, Observation

if TYPE_CHECKING:
    from qbot.arena import Robocode, Simulator

__all__ = [
    "BattleResult",
    "BattleSpec",
    "Brain",
    "BrainError",
    "Colors",
    "Command",
    "EngineError",
    "InputError",
    "Observation",
    "QbotError",
    "Robocode",
    "RobotError",
    "RobotResult",
    "RoundResult",
    "Rules",
    "Score",
    "Simulator",
    "Spectator",
    "Start",
    "Thoughts",
    "events",
]


def __getattr__(name: str) -> Any:
    # The engines load on first use, so that `import qbot` and `qbot --help` stay quick.
    if name in ("Robocode", "Simulator"):
        return getattr(import_module("qbot.arena"), name)
    raise AttributeError(f"module 'qbot' has no attribute {name!r}")
