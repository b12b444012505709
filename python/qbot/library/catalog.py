"""Finds a Java robot by its name."""

import difflib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import platformdirs

from qbot.errors import InputError
from qbot.library.jars import JavaRobot, robots_in
from qbot.library.packaging import package_classes
from qbot.toolchain.robocode import Installation, find_robocode, version_order


def library_folder() -> Path:
    """Where `qbot robots add` keeps jars."""
    return Path(os.environ.get("QBOT_LIBRARY") or Path(platformdirs.user_data_dir("qbot"), "robots"))


def default_folders() -> list[Path]:
    """The folders of jars that `QBOT_ROBOTS` names."""
    return [Path(name) for name in os.environ.get("QBOT_ROBOTS", "").split(os.pathsep) if name]


class Catalog:
    """Searches `folders` (by default those in `QBOT_ROBOTS`), the library, and Robocode's own robots.

    A jar named `pkg.Class_version.jar` is found by its name alone, so thousands of them cost next to nothing.
    """

    def __init__(self, folders: Sequence[Path] = (), robocode: Installation | str | None = None) -> None:
        folders = folders or default_folders()
        for folder in folders:
            if not folder.is_dir():
                raise InputError(f"The robots folder {folder} does not exist. Name a folder of jars.")
        self._robocode = robocode if isinstance(robocode, Installation) else find_robocode(robocode)
        own = [self._robocode.robots] if self._robocode.robots else []
        self._folders = [folder for folder in (*folders, library_folder(), *own) if folder.is_dir()]

    def find(self, name: str, others: Iterable[str] = ()) -> JavaRobot:
        """The newest version unless `name` has one. `others` are further names to suggest on a miss."""
        classname, _, version = " ".join(name.split()).removesuffix("*").partition(" ")
        faults: list[InputError] = []
        for source in (self._named_jars(classname, faults), self._loose(classname), self._all_others()):
            found = [r for r in source if r.classname == classname and version in ("", r.version)]
            # Robocode's samples have had no version, and then 1.0.
            found = found or [r for r in self._samples if r.classname == classname and version == "1.0"]
            if found:
                return max(found, key=lambda robot: version_order(robot.version))
        for fault in faults:
            if not version or f"{classname}_{version}.jar" in str(fault):
                raise fault
        near = _near(name, [*self.names(), *others])
        hint = f"Did you mean {' or '.join(near)}? Otherwise add" if near else "Add"
        raise InputError(f"No robot is called {name}. {hint} its jar with `qbot robots add`, or use --robots DIR.")

    def names(self) -> list[str]:
        """Every robot that `find` knows, with its version."""
        named = [" ".join(_split(jar)) for jar in self._jars if _split(jar)[1]]
        return sorted({*named, *(robot.name for robot in self._all_others())})

    @cached_property
    def _jars(self) -> list[str]:
        entries = (entry for folder in self._folders for entry in os.scandir(folder))
        return [entry.path for entry in entries if entry.name.lower().endswith(".jar")]

    def _named_jars(self, classname: str, faults: list[InputError]) -> Iterable[JavaRobot]:
        start = f"{os.sep}{classname}_"
        for jar in self._jars:
            if start in jar or jar.endswith(f"{os.sep}{classname}.jar"):
                try:
                    yield from robots_in(Path(jar))
                except InputError as fault:
                    faults.append(fault)

    def _loose(self, classname: str) -> Iterable[JavaRobot]:
        if all(part.isidentifier() for part in classname.split(".")):
            for folder in self._folders:
                if folder != self._robocode.robots and (folder / f"{classname.replace('.', '/')}.class").is_file():
                    yield from package_classes(folder)
        yield from self._samples

    def _all_others(self) -> Iterable[JavaRobot]:
        yield from self._samples
        yield from self._in_oddly_named_jars

    @cached_property
    def _samples(self) -> list[JavaRobot]:
        samples = self._robocode.samples()
        if samples.is_file():
            return robots_in(samples)
        return package_classes(samples) if any(samples.rglob("*.class")) else []

    @cached_property
    def _in_oddly_named_jars(self) -> list[JavaRobot]:
        robots = []
        for jar in self._jars:
            if not _split(jar)[1]:
                with suppress(InputError):  # a stray jar must not hide the others
                    robots += robots_in(Path(jar))
        return robots


def _split(jar: str) -> tuple[str, str]:
    """The class and version in a jar's file name; the version is empty if it does not follow the custom."""
    classname, _, version = Path(jar).stem.rpartition("_")
    return (classname, version) if "." in classname else ("", "")


def _near(name: str, known: list[str]) -> list[str]:
    """Up to three names, matched with and without their package and version, in any letter case."""
    wanted = name.lower()[:200]
    forms: dict[str, str] = {}
    for full in known:
        classname = full.partition(" ")[0]
        for form in (full, classname, classname.rpartition(".")[2]):
            forms.setdefault(form.lower(), full)
    return list(dict.fromkeys(forms[form] for form in difflib.get_close_matches(wanted, forms, 3, 0.75)))
