"""Finds strategies by name: the built-in ones, and a user's own as `file.py:Class` or `module:Class`."""

import re
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from qbot.brains.thesis.options import ANY
from qbot.errors import BrainError, InputError
from qbot.loading import load_module
from qbot.strategies import Strategy

S = TypeVar("S", bound=Strategy)

MAX_MENU = 16


def strategy(part: str, name: str, known: Mapping[str, type[S]], base: type) -> S:
    """`part` is the setting that named it. Case and hyphens do not matter in a built-in name."""
    if re.fullmatch(r".+:\w+", name):
        own: S = _own_strategy(name, base)
        return own
    for known_name, kind in known.items():
        if _plain(known_name) == _plain(name):
            return kind()
    raise InputError(f"There is no {part} {name!r}. Use one of {', '.join(known)}, or file.py:Class.")


def menu(part: str, names: str, fixed: str, known: Mapping[str, type[S]], base: type) -> tuple[dict[str, S], list[int]]:
    """The strategies that `names` joins with "+", and the places in it that the learner may choose.

    One that is fixed by hand leaves only its own place. If it has none, it stands in at every place, so
    that what a model knows about the other parts still applies.
    """
    listed = [name.strip() for name in names.split("+")]
    plain = [_plain(name) for name in listed]
    if len(set(plain)) < len(plain) or len(plain) > MAX_MENU:
        raise InputError(f"{part}s must list at most {MAX_MENU} strategies, each once, not {names!r}.")
    strategies = {name: strategy(part, name, known, base) for name in listed}
    if _plain(fixed) in plain:
        return strategies, [plain.index(_plain(fixed))]
    if _plain(fixed) != ANY:
        strategies = dict.fromkeys(listed, strategy(part, fixed, known, base))
    return strategies, list(range(len(listed)))


def _own_strategy(name: str, base: type) -> Any:
    source, _, attribute = name.rpartition(":")
    is_file = source.lower().endswith(".py")
    if is_file and not Path(source).is_file():
        raise InputError(f"{source} does not exist.")
    try:
        kind = getattr(load_module(Path(source).absolute() if is_file else source), attribute, None)
        if isinstance(kind, type) and issubclass(kind, base):
            return kind()
    except ModuleNotFoundError as error:
        raise InputError(f"The strategy {name} needs the module {error.name}, which is not there.") from error
    except (Exception, SystemExit) as error:
        raise BrainError(f"The strategy {name} could not be made.\n{traceback.format_exc().rstrip()}") from error
    raise InputError(f"{source} has no subclass of qbot.strategies.{base.__name__} called {attribute}.")


def _plain(name: str) -> str:
    return name if ":" in name else re.sub(r"[-_ ]", "", name.lower())
