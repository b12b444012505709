"""A learner's settings, and how they are read from text such as `tau=40..5`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from qbot.errors import InputError
from qbot.learning.exploration import POLICIES, Schedule
from qbot.learning.updates import RULES

VALUE_FUNCTIONS = ("table", "shared", "network")


@dataclass(frozen=True)
class Settings:
    """Any value function goes with any update rule and any exploration. The defaults are van Run's."""

    values: str = "table"
    hidden: int = 10
    """The network's hidden units."""
    update: str = "q"
    alpha: Schedule = Schedule(0.1, 0.1)  # noqa: RUF009 (immutable)
    """The step size."""
    discount: float = 1.0
    traces: float = 0.0
    """λ of the eligibility traces; 0 gives the one-step rule."""
    replay: int = 0
    """How many remembered transitions are learned again after each new one."""
    memory: int = 10_000
    """How many transitions are remembered for that."""
    explore: str = "boltzmann"
    tau: Schedule = Schedule(20.0, 20.0)  # noqa: RUF009
    epsilon: Schedule = Schedule(0.1, 0.1)  # noqa: RUF009
    half_life: float = 200.0
    """The episodes in which a decaying `alpha`, `tau` or `epsilon` goes half of its remaining way."""

    def changed(self, text: Mapping[str, str]) -> Self:
        """These settings with some replaced. Giving only `tau` or only `epsilon` also selects its policy."""
        check_keys(text, KEYS)
        changes = {key: _READERS[key](key, value.strip()) for key, value in text.items()}
        if "explore" not in text and ("tau" in text or "epsilon" in text):
            if "tau" in text and "epsilon" in text:
                raise InputError("tau is for Boltzmann choice and epsilon for ε-greedy. Give one of them.")
            changes["explore"] = "boltzmann" if "tau" in text else "epsilon"
        return replace(self, **changes)

    def text(self) -> dict[str, str]:
        """What `changed` reads back to the same settings."""
        return {key: str(getattr(self, key)) for key in KEYS}


KEYS = tuple(field.name for field in fields(Settings))


def check_keys(text: Collection[str], known: Collection[str]) -> None:
    for key in text:
        if key not in known:
            raise InputError(f"There is no setting {key!r}. The settings are: {', '.join(known)}.")


def read_choice(key: str, text: str, choices: Collection[str]) -> str:
    if text.lower() not in choices:
        raise InputError(f"{key} must be one of {', '.join(choices)}, not {text!r}.")
    return text.lower()


def read_number(key: str, text: str, low: float, high: float, kind: Callable[[str], Any] = float) -> Any:
    try:
        if low <= (number := kind(text)) <= high:
            return number
    except ValueError:
        pass
    what = "a whole number" if kind is int else "a number"
    raise InputError(f"{key} must be {what} from {low:,.10g} to {high:,.10g}, not {text!r}.")


def _read_schedule(key: str, text: str, low: float, high: float) -> Schedule:
    start, decays, end = text.partition("..")
    return Schedule(read_number(key, start, low, high), read_number(key, end if decays else start, low, high))


_READERS: dict[str, Callable[[str, str], Any]] = {
    "values": lambda key, text: read_choice(key, text, VALUE_FUNCTIONS),
    "hidden": lambda key, text: read_number(key, text, 1, 4096, int),
    "update": lambda key, text: read_choice(key, text, RULES),
    "alpha": lambda key, text: _read_schedule(key, text, 0, 1),
    "discount": lambda key, text: read_number(key, text, 0, 1),
    "traces": lambda key, text: read_number(key, text, 0, 1),
    "replay": lambda key, text: read_number(key, text, 0, 1000, int),
    "memory": lambda key, text: read_number(key, text, 1, 500_000, int),
    "explore": lambda key, text: read_choice(key, text, POLICIES),
    "tau": lambda key, text: _read_schedule(key, text, 0.001, 1e9),
    "epsilon": lambda key, text: _read_schedule(key, text, 0, 1),
    "half_life": lambda key, text: read_number(key, text, 1, 1e9),
}
