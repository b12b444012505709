"""`qbot.Robocode`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qbot.engines.engine import DEFAULT_TIMEOUT
from qbot.engines.robocode.engine import RobocodeEngine
from qbot.roster import Roster


class Robocode(RobocodeEngine):
    """Real Robocode with its sandbox on, in one JVM that serves battle after battle until it is closed.

    `robocode` is a version or a folder, and `robots` is one or more folders of jars. `timeout` is the
    seconds that a robot may take over a turn. `realtime` applies Robocode's own limit to each turn in
    place of lock-step. `watch` shows the battles in Robocode's window.
    """

    def __init__(
        self,
        robocode: str | os.PathLike[str] | None = None,
        robots: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        realtime: bool = False,
        watch: bool = False,
    ) -> None:
        choice = os.fspath(robocode) if robocode else None
        listed = [robots] if isinstance(robots, str | os.PathLike) else robots or ()
        folders = [Path(folder) for folder in listed]
        super().__init__(choice, folders, timeout, realtime, watch)
        self.roster = Roster(self.name, choice, folders)

    def enter(self, robot: Any) -> Any:
        return self.roster.enter(robot)
