"""The JDK that runs and compiles robots."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from qbot.errors import EngineError, InputError
from qbot.files import cache_folder

# From Java 20 on, Robocode 1.9 cannot stop a robot and drops rounds; from 24 on it has no sandbox.
USABLE = range(11, 20)
PREFERRED = 17
REMEDY = "Install JDK 17 (on Debian: apt-get install openjdk-17-jdk) and set JAVA_HOME if it is not found."

_USUAL_PLACES = {
    "/usr/lib/jvm": "*",
    "/Library/Java/JavaVirtualMachines": "*/Contents/Home",
    "C:/Program Files/Java": "*",
    "C:/Program Files/Eclipse Adoptium": "*",
    "~/.sdkman/candidates/java": "*",
}


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: int

    def tool(self, name: str) -> str:
        return str(self.home / "bin" / name)

    def compile(self, sources: Sequence[Path], class_path: Sequence[Path], out: Path, *options: str) -> str | None:
        """Returns the compiler's complaint, or None if it had none."""
        command = [
            self.tool("javac"),
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:-UsePerfData",
            "-proc:none",
            "-nowarn",
        ]
        command += ["-encoding", "UTF-8", "-d", str(out), "-cp", os.pathsep.join(map(str, class_path))]
        done = subprocess.run(
            [*command, *options, *map(str, sources)],
            capture_output=True,
            text=True,
            errors="replace",
            env=java_environment(),
        )
        return done.stderr.strip() if done.returncode else None


def java_environment() -> dict[str, str]:
    """What a JVM inherits. Robots can read the environment, and JAVA_TOOL_OPTIONS could unlock the sandbox."""
    kept = ("PATH", "SYSTEMROOT", "DISPLAY", "XAUTHORITY")
    return {name: os.environ[name] for name in kept if name in os.environ} | {"LC_ALL": "C.UTF-8"}


def installed_jdks() -> list[Jdk]:
    """Every JDK that can be found, usable or not. `QBOT_JAVA_HOME` allows only that one."""
    named = os.environ.get("QBOT_JAVA_HOME")
    homes = [Path(named)] if named else _likely_homes()
    return [jdk for home in dict.fromkeys(home.resolve() for home in homes) if (jdk := _jdk_at(home))]


def best_installed_jdk() -> Jdk | None:
    usable = [jdk for jdk in installed_jdks() if jdk.version in USABLE]
    return min(usable, key=lambda jdk: jdk.version != PREFERRED, default=None)


@cache
def find_jdk() -> Jdk:
    """An installed JDK from 11 to 19, 17 preferred; otherwise 17, fetched once."""
    if jdk := best_installed_jdk():
        return jdk
    if named := os.environ.get("QBOT_JAVA_HOME"):
        raise InputError(f"QBOT_JAVA_HOME names {named}, which is not a JDK from 11 to 19. {REMEDY}")
    return fetch_jdk()


def fetch_jdk() -> Jdk:
    import cjdk

    print(f"No JDK from 11 to 19 is installed. Fetching JDK {PREFERRED}, once.", file=sys.stderr)
    try:
        home = cjdk.java_home(version=str(PREFERRED), cache_dir=cache_folder() / "jdk", progress=sys.stderr.isatty())
    except cjdk.CjdkError as error:
        raise EngineError(f"No usable Java is installed, and none could be fetched: {error}\n{REMEDY}") from error
    if jdk := _jdk_at(home):
        return jdk
    raise EngineError(f"The Java fetched to {home} is not a whole JDK. Delete it, or: {REMEDY}")


def _likely_homes() -> Iterator[Path]:
    if named := os.environ.get("JAVA_HOME"):
        yield Path(named)
    if compiler := shutil.which("javac"):
        yield Path(compiler).resolve().parents[1]
    for folder, pattern in _USUAL_PLACES.items():
        yield from sorted(Path(os.path.expanduser(folder)).glob(pattern))  # noqa: PTH111 - no error without a home
    for depth in ("", "/*", "/*/Contents/Home"):
        yield from cache_folder().glob(f"jdk/*/jdks/*{depth}")


def _jdk_at(home: Path) -> Jdk | None:
    compiler = shutil.which("javac", path=home / "bin")
    if not compiler:
        return None
    # Asking the compiler costs a JVM's start, so it is only for builds with no `release` file, such as conda's.
    if (home / "release").is_file():
        said = (home / "release").read_text()
    else:
        said = subprocess.run([compiler, "-version"], capture_output=True, text=True, env=java_environment()).stdout
    found = re.search(r'^(?:JAVA_VERSION="|javac )(?:1\.)?(\d+)', said, re.MULTILINE)
    return Jdk(home, int(found[1])) if found else None
