"""From a robot's name or path to an entrant that can be built, compared and sent to a worker."""

import importlib
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from qbot import brains
from qbot.engines.engine import brain_failure
from qbot.engines.sim.partner_names import PARTNERS
from qbot.errors import InputError
from qbot.files import digest
from qbot.game.brain import Brain
from qbot.library.catalog import Catalog
from qbot.library.jars import JavaRobot
from qbot.library.packaging import package
from qbot.loading import load_module, sources_of

_CLASS_IN_MODULE = re.compile(r"([\w.]+):(\w+)")
_PATH_AND_CLASS = re.compile(r"(.{2,}?)(?::([\w.]+))?")


class Entrant(ABC):
    """One side of a battle. Picklable, and cheap until it is built."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes whenever the robot's code, settings or model do."""

    @abstractmethod
    def build(self) -> Brain | JavaRobot | str:
        """What an engine takes. A brain is new each time."""

    @property
    def files(self) -> tuple[Path, ...]:
        """What another machine needs in order to build it."""
        return ()

    def moved(self, mapping: Mapping[Path, Path]) -> Self:
        """The same entrant with its `files` in other places."""
        return self


@dataclass(frozen=True)
class JavaEntrant(Entrant):
    robot: JavaRobot

    @property
    def name(self) -> str:
        return self.robot.name

    @property
    def fingerprint(self) -> str:
        return digest([self.robot.digest.encode(), self.robot.classname.encode()])

    def build(self) -> JavaRobot:
        return self.robot

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.robot.jar,)

    def moved(self, mapping: Mapping[Path, Path]) -> Self:
        return replace(self, robot=replace(self.robot, jar=mapping[self.robot.jar]))


@dataclass(frozen=True)
class Partner(Entrant):
    """One of the simulator's sparring partners."""

    partner: str

    @property
    def name(self) -> str:
        return self.partner

    @property
    def fingerprint(self) -> str:
        return digest([_qbot_itself(), self.partner.encode()])

    def build(self) -> str:
        return self.partner


@dataclass(frozen=True)
class BuiltIn(Entrant):
    label: str
    brain: str
    settings: tuple[tuple[str, str], ...] = ()
    model: Path | None = None

    @property
    def name(self) -> str:
        return self.label

    @cached_property
    def fingerprint(self) -> str:
        return digest([_qbot_itself(), repr((self.brain, self.settings)).encode(), *map(Path.read_bytes, self.files)])

    def build(self) -> Brain:
        module, _, attribute = brains.BUILT_IN[self.brain].partition(":")
        settings = dict(self.settings) | ({"model": str(self.model)} if self.model else {})
        brain: Brain = getattr(importlib.import_module(module), attribute).from_settings(settings)
        return brain

    @property
    def files(self) -> tuple[Path, ...]:
        return (*([self.model] if self.model else []), *map(Path, self._strategy_files()))

    def moved(self, mapping: Mapping[Path, Path]) -> Self:
        settings = self.settings
        for file in self._strategy_files():
            settings = tuple((key, value.replace(file, str(mapping[Path(file)]))) for key, value in settings)
        return replace(self, settings=settings, model=self.model and mapping[self.model])

    def _strategy_files(self) -> list[str]:
        """A user's own strategies, as in gun=circular+mine.py:MyGun."""
        parts = (part.rpartition(":")[0] for _, value in self.settings for part in value.split("+"))
        return sorted({part for part in parts if part.endswith(".py")})


@dataclass(frozen=True)
class PythonBrain(Entrant):
    """A user's class. `module` is an importable name, or the path of a file."""

    module: str | Path
    attribute: str
    sources: tuple[Path, ...]

    @property
    def name(self) -> str:
        return self.attribute

    @cached_property
    def fingerprint(self) -> str:
        return digest([_qbot_itself(), self.attribute.encode(), *map(Path.read_bytes, self.sources)])

    def build(self) -> Brain:
        factory = getattr(_load(self.module), self.attribute)
        try:
            brain: Brain = factory()
        except Exception as error:
            raise brain_failure(self.attribute, "could not be made.", error) from error
        return brain

    @property
    def files(self) -> tuple[Path, ...]:
        return self.sources if isinstance(self.module, Path) else ()

    def moved(self, mapping: Mapping[Path, Path]) -> Self:
        if not isinstance(self.module, Path):
            return self
        return replace(self, module=mapping[self.module], sources=tuple(mapping[path] for path in self.sources))


class Roster:
    """Understands every form in which a robot can be named. `engine` is "robocode" or "sim"."""

    def __init__(self, engine: str = "robocode", robocode: str | None = None, robots: Sequence[Path] = ()) -> None:
        self._engine, self._robocode, self._robots = engine, robocode, robots

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self._robots, self._robocode)

    def find(self, text: str | os.PathLike[str], model: Path | None = None) -> Entrant:
        """`model` gives a built-in brain its model file."""
        text = os.fspath(text).strip()
        if not text:
            raise InputError("A robot's name is empty. Name one, such as sample.Walls.")
        if text.partition(":")[0] in brains.BUILT_IN:
            return _built_in(text, model)
        if model:
            raise InputError(f"{text} takes no model file. Only {' and '.join(brains.BUILT_IN)} do.")
        if text.lower().endswith(".npz"):
            return self.our_side(None, Path(text))
        if text in PARTNERS:
            if self._engine != "sim":
                raise InputError(f"{text} lives in the simulator. Add --engine sim, or fight a sample robot.")
            return Partner(text)
        split = _PATH_AND_CLASS.fullmatch(text)
        path, attribute = (Path(split[1]), split[2]) if split else (Path(text), None)
        if path.suffix.lower() == ".py":
            return _python_brain(path.absolute(), attribute)
        is_java_path = path.suffix.lower() in (".jar", ".java") or os.path.isdir(path) or "/" in path.as_posix()  # noqa: PTH112
        if not is_java_path and (named := _CLASS_IN_MODULE.fullmatch(text)):
            return _python_brain(named[1], named[2])
        if self._engine == "sim":
            raise InputError(
                f"The simulator cannot run {text}. It takes Python brains ({', '.join(brains.BUILT_IN)}, "
                f"file.py:Class) and its sparring partners: {', '.join(PARTNERS)}."
            )
        if is_java_path:
            return JavaEntrant(_choose(package(path, self._robocode), path, attribute))
        return JavaEntrant(self.catalog.find(text, brains.BUILT_IN))

    def enter(self, robot: object) -> Brain | JavaRobot | str:
        """What an engine takes, from a brain, an entrant, a name or a path."""
        if isinstance(robot, str | os.PathLike):
            robot = self.find(robot)
        if isinstance(robot, Entrant):
            return robot.build()
        if isinstance(robot, Brain | JavaRobot):
            return robot
        raise InputError(f"{robot!r} is not a robot. Give an instance of a qbot.Brain, a name or a path.")

    def our_side(self, robot: str | None, model: Path | None = None) -> Entrant:
        """What `--robot` and `--model` name: by default the model's brain, else the best built-in one."""
        if robot is None and model:
            return replace(_built_in(brains.brain_of_model(_existing(model)), model), label=model.name)
        return self.find(robot or brains.DEFAULT, model)


def _built_in(text: str, model: Path | None) -> BuiltIn:
    brain, _, listed = text.partition(":")
    settings = {}
    for setting in filter(str.strip, listed.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in settings:
            raise InputError(f"Cannot read {setting!r} in {text}. Write each setting once, as in {brain}:key=value.")
        settings[key] = value
    if "model" in settings:
        if model:
            raise InputError(f"{text} names a model, and so does --model. Give one of them.")
        model = Path(settings.pop("model"))
    return BuiltIn(text, brain, tuple(sorted(settings.items())), model and _existing(model))


def _existing(model: Path) -> Path:
    if not model.is_file():
        raise InputError(f"The model {model} does not exist. Make it with `qbot train`.")
    return model.absolute()


def _choose(robots: list[JavaRobot], path: Path, classname: str | None) -> JavaRobot:
    if classname:
        chosen = [robot for robot in robots if classname in (robot.classname, robot.classname.split(".")[-1])]
    else:
        chosen = [robot for robot in robots if path.name.startswith(f"{robot.classname}_")] or robots
    if len(chosen) != 1:
        names = ", ".join(robot.classname for robot in robots)
        raise InputError(f"{path} holds {names}. Pick one, as in {path}:{robots[0].classname}")
    return chosen[0]


def _python_brain(source: str | Path, attribute: str | None) -> PythonBrain:
    module = _load(source)
    classes = {name: value for name, value in vars(module).items() if _is_brain(value)}
    own = [name for name, value in classes.items() if value.__module__ == module.__name__]
    if attribute is None and len(own) == 1:
        attribute = own[0]
    if attribute is None or attribute not in classes:
        remedy = f"Name one of {', '.join(own)}, as in {source}:{own[0]}" if own else "Define one there."
        problem = f"has no brain called {attribute}" if attribute else f"has {len(own)} subclasses of qbot.Brain"
        raise InputError(f"{source} {problem}. {remedy}")
    return PythonBrain(source, attribute, sources_of(module))


def _is_brain(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Brain) and value is not Brain


def _load(source: str | Path) -> ModuleType:
    if isinstance(source, Path) and not source.is_file():
        raise InputError(f"{source} does not exist.")
    try:
        return load_module(source)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            built_in = " and ".join(brains.BUILT_IN)
            raise InputError(f"There is no Python module {source}. The built-in brains are {built_in}.") from error
        raise brain_failure(f"in {source}", "could not be imported.", error) from error


@cache
def _qbot_itself() -> bytes:
    package_folder = Path(__file__).parent
    parts = ("brains", "strategies", "perception", "learning", "game", "engines/sim")
    files = (file for part in parts for file in sorted((package_folder / part).rglob("*.*")))
    return digest(file.read_bytes() for file in files if "__pycache__" not in file.parts).encode()
