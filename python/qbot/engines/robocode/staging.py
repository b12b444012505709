"""Puts a battle's jars where the engine looks for robots, with whatever could escape the sandbox removed."""

import shutil
from pathlib import Path
from typing import NamedTuple

from qbot.errors import InputError
from qbot.library.classfile import read_class
from qbot.library.jars import JavaRobot, pack_entries, properties_file, read_entries

# The engine looks over every staged jar before each battle, but reads a new one far more slowly.
_KEPT = 16


class Staged(NamedTuple):
    jar: Path
    needs_kotlin: bool


class Stage:
    """The robots folder of one JVM."""

    def __init__(self, folder: Path, java: int) -> None:
        self._folder = folder
        self._java = java
        self._staged: dict[tuple[str, str], Staged] = {}
        self._count = 0

    def add(self, robot: JavaRobot) -> Staged:
        key = robot.digest, robot.classname
        self._staged[key] = self._staged.pop(key) if key in self._staged else self._repack(robot)
        if len(self._staged) > _KEPT:
            self._staged.pop(next(iter(self._staged))).jar.unlink()
        return self._staged[key]

    def wipe_saved_data(self) -> None:
        """The engine restores the data files that a robot's jar came with."""
        for name in (".data", "_data"):
            shutil.rmtree(self._folder / name, ignore_errors=True)

    def _repack(self, robot: JavaRobot) -> Staged:
        """The engine reads a jar's entries its own way and unpacks some, so it only gets jars written here."""
        entries = {name: data for name, data in read_entries(robot.jar).items() if _is_harmless(name)}
        try:
            needed = read_class(entries.get(f"{robot.entry}.class", b"")).java
        except ValueError as error:
            raise InputError(f"its main class is {error}. Download or build {robot.jar} again.") from error
        if needed > self._java:
            raise InputError(
                f"it was built for Java {needed}, but Robocode 1.9 runs on Java {self._java} here. "
                f"Build it with `javac --release {self._java}`."
            )
        entries.setdefault(f"{robot.entry}.properties", properties_file(robot.classname, robot.version))
        self._count += 1
        jar = self._folder / f"{self._count}.jar"
        jar.write_bytes(pack_entries(entries))
        return Staged(jar, any(b"kotlin/jvm/" in data for name, data in entries.items() if name.endswith(".class")))


def _is_harmless(name: str) -> bool:
    """The engine unpacks nested archives unchecked, follows a manifest's class path, and trusts `kotlin.*`."""
    name = name.lower()
    return not (name.endswith((".jar", ".zip", ".team")) or name.startswith(("meta-inf/", "kotlin/")))
