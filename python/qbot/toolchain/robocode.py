"""Which Robocode to use, and its jars."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from qbot.errors import InputError
from qbot.files import cache_folder, digest, made_once
from qbot.toolchain.maven import fetch_jars

DEBIAN_VERSION = "1.9.3.9"
MAVEN_VERSION = "1.9.4.7"
_MAVEN_JARS = {
    "net.sf.robocode:robocode.api:1.9.4.7": "083a7a4373ae159904b498e476827d3671f820aadfd6fefbe1a8a096f13d7fa8",
    "net.sf.robocode:robocode.core:1.9.4.7": "82323e384d93bb8c400f9755cddf19ad46af26ae26d3fe3fc75b7c9179a21d82",
    "net.sf.robocode:robocode.host:1.9.4.7": "7b5c018668bd2829ddceaa03064e3fc8913b229d11f9a01f641c18059d66fe45",
    "net.sf.robocode:robocode.battle:1.9.4.7": "c4bf6dba27380cbdb56cfabb38c9222e1ab0302c9d5ea555bcb4ec6acfca0aa1",
    "net.sf.robocode:robocode.repository:1.9.4.7": "78cab891ff19968f9723fb8f745d5413d4d625f37bd5bad5fbf36bf581703404",
    "net.sf.robocode:robocode.ui:1.9.4.7": "7816485d090d2fff5f2ca7251fa2d638e538ecc2d446d683c19e281e779c3808",
    "net.sf.robocode:robocode.samples:1.9.4.7": "531d3c5f4bc3084c55ef37f1c407f034a6cf8aa570faafb9fca8fda179439b3b",
    "org.picocontainer:picocontainer:2.14.2": "75e6debe41384656e563ab8f658e1890e65469f135e90f2d9a57cdc5f5810ce7",
}
_KOTLIN_JAR = {
    "org.jetbrains.kotlin:kotlin-stdlib:2.2.21": "6558a3d233da56a20934b32159f9db5f86ed5816ef098f78a2c223dc6abb79dd",
}
_MODULES = ("core", "host", "battle", "repository")
_DEBIAN_LIBS = Path("/usr/share/java")
_DEBIAN_HOME = Path("/usr/share/games/robocode")


@dataclass(frozen=True)
class Installation:
    """A Robocode that is only ever read. `libs` is None for Maven's, which is fetched when first needed."""

    version: str
    libs: Path | None = None
    robots: Path | None = None

    @property
    def is_ready(self) -> bool:
        """Whether it can be used without a download."""
        return self.libs is not None or self._folder().exists()

    def class_path(self, window: bool = False) -> list[Path]:
        """The API jar first. All are copies under Maven's file names, which the engine needs to find them."""
        jars = self._jars()
        modules = ("api", *_MODULES, "ui") if window else ("api", *_MODULES)
        return [
            *(jars / f"robocode.{module}-{self.version}.jar" for module in modules),
            *jars.glob("pico*.jar"),
        ]

    def samples(self) -> Path:
        """The jar or folder with its sample robots, and with the user's own if it is the user's."""
        return self.robots or self._jars() / f"robocode.samples-{self.version}.jar"

    def _jars(self) -> Path:
        return made_once(self._folder(), self._gather)

    def _folder(self) -> Path:
        stamps = [f"{jar} {jar.stat().st_size} {int(jar.stat().st_mtime)}" for jar in self._originals().values()]
        return cache_folder() / "engines" / f"{self.version}-{digest(map(os.fsencode, stamps))[:8]}"

    def _originals(self) -> dict[str, Path]:
        if self.libs is None:
            return {}
        names = [f"robocode.{module}-{self.version}.jar" for module in (*_MODULES, "ui")]
        jars = {name: self.libs / name for name in names}
        jars[f"robocode.api-{self.version}.jar"] = self.libs / "robocode.jar"
        jars["picocontainer.jar"] = max(self.libs.glob("picocontainer*.jar"), default=self.libs / "picocontainer.jar")
        if missing := [jar.name for jar in jars.values() if not jar.is_file()]:
            raise InputError(f"The Robocode in {self.libs} lacks {', '.join(missing)}. Install it again.")
        return jars

    def _gather(self, folder: Path) -> None:
        if self.libs is None:
            fetch_jars(_MAVEN_JARS, folder, "Or install Robocode 1.9 and name its folder with --robocode.")
        for name, jar in self._originals().items():
            shutil.copyfile(jar, folder / name)


def find_robocode(choice: str | os.PathLike[str] | None = None) -> Installation:
    """The version or folder in `choice` or `ROBOCODE_HOME`; else Debian's if it is installed; else Maven's."""
    choice = os.fspath(choice or os.environ.get("ROBOCODE_HOME", ""))
    debian = _installed(_DEBIAN_LIBS, _DEBIAN_HOME)
    if not choice:
        return debian or Installation(MAVEN_VERSION)
    if choice == MAVEN_VERSION:
        return Installation(MAVEN_VERSION)
    home = Path(choice).expanduser().absolute()
    if debian and (choice == debian.version or home == _DEBIAN_HOME):
        return debian
    found = _installed(home / "libs", home)
    if found is None:
        raise InputError(
            f"{choice} is not a Robocode that Qbot can use. Name a folder that holds libs/robocode.jar, "
            f"or the version {MAVEN_VERSION}, or {DEBIAN_VERSION} after `apt-get install robocode`."
        )
    if not found.version.startswith("1.9."):
        raise InputError(f"{home} holds Robocode {found.version}. Qbot needs 1.9: later ones may run with no sandbox.")
    return found


def default_version() -> str:
    return find_robocode().version


def kotlin_jar() -> Path:
    """Kotlin's library, which a few robots need. Fetched when the first of them fights."""
    remedy = "A robot in this battle is written in Kotlin and cannot run without it."
    folder = made_once(cache_folder() / "engines" / "kotlin-2.2.21", lambda to: fetch_jars(_KOTLIN_JAR, to, remedy))
    return next(folder.glob("*.jar"))


def _installed(libs: Path, home: Path) -> Installation | None:
    versions = [jar.stem.split("-", 1)[1] for jar in libs.glob("robocode.core-*.jar")]
    if not versions:
        return None
    return Installation(max(versions, key=version_order), libs, home / "robots")


def version_order(version: str) -> list[tuple[int, str]]:
    """Sorts 1.10 after 1.9, and 3.83c after 3.83."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.findall(r"\d+|[^\d.]+", version)]
