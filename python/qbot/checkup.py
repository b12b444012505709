"""What `qbot doctor` looks at. It downloads nothing."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from qbot.arena import Venue
from qbot.errors import QbotError
from qbot.files import cache_folder
from qbot.library.catalog import library_folder
from qbot.toolchain import java
from qbot.toolchain.robocode import find_robocode

Status = Literal["ok", "missing", "broken"]


@dataclass(frozen=True)
class Finding:
    """What is "missing" is optional, or will be fetched; what is "broken" stops battles."""

    subject: str
    status: Status
    detail: str


def checkup(robocode: str | None, robots: Sequence[Path]) -> list[Finding]:
    findings = [_look("java", _java), _look("robocode", lambda: _robocode(robocode)), _look("cache", _cache)]
    if all(finding.status == "ok" for finding in findings):
        venue = Venue(robocode=robocode, robots=tuple(robots))
        findings += [_look("robots", lambda: _robots(venue)), _look("battle", lambda: _battle(venue))]
    return [*findings, _look("containers", _containers, "missing")]


def _look(subject: str, check: Callable[[], tuple[Status, str]], on_error: Status = "broken") -> Finding:
    try:
        return Finding(subject, *check())
    except (QbotError, OSError) as error:
        return Finding(subject, on_error, str(error))


def _java() -> tuple[Status, str]:
    if java.best_installed_jdk() or os.environ.get("QBOT_JAVA_HOME"):
        jdk = java.find_jdk()
        return "ok", f"JDK {jdk.version} in {jdk.home}"
    others = ", ".join(f"JDK {jdk.version} in {jdk.home}" for jdk in java.installed_jdks()) or "no JDK"
    return "missing", f"Found {others}; Robocode 1.9 needs 11 to 19. The first battle fetches 17. Or: {java.REMEDY}"


def _robocode(choice: str | None) -> tuple[Status, str]:
    installation = find_robocode(choice)
    if not installation.is_ready:
        return "missing", f"The first battle fetches {installation.version} from Maven Central (2 MB)."
    installation.class_path()
    return "ok", f"{installation.version} from {installation.libs or 'Maven Central'}"


def _cache() -> tuple[Status, str]:
    folder = cache_folder()
    if not os.access(next(parent for parent in (folder, *folder.parents) if parent.exists()), os.W_OK):
        return "broken", f"{folder} is read-only. Set QBOT_CACHE to a folder that you can write to."
    return "ok", str(folder)


def _robots(venue: Venue) -> tuple[Status, str]:
    return "ok", f"{len(venue.roster().catalog.names())} known; `qbot robots add` keeps more in {library_folder()}"


def _battle(venue: Venue) -> tuple[Status, str]:
    with venue.open() as engine:
        result = engine.fight("sample.Fire", "sample.SittingDuck", rounds=1, seed=1)
    return "ok", f"A trial round of {result.turns} turns ran with the sandbox on."


def _containers() -> tuple[Status, str]:
    from qbot.containers.client import connect, describe

    return "ok", describe(connect())
