"""The engines as users meet them: they take a robot in any form that the command line does."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qbot.engines.engine import DEFAULT_TIMEOUT, Engine
from qbot.errors import InputError
from qbot.roster import Roster
from qbot.toolchain.robocode import find_robocode

if TYPE_CHECKING:
    from qbot.arena.robocode import Robocode
    from qbot.arena.simulator import Simulator

__all__ = ["Robocode", "Simulator", "Venue"]


def __getattr__(name: str) -> Any:
    # One needs Py4J and the other Numba, and each takes its time to import.
    if name in ("Robocode", "Simulator"):
        return getattr(import_module(f"qbot.arena.{name.lower()}"), name)
    raise AttributeError(f"module 'qbot.arena' has no attribute {name!r}")


@dataclass(frozen=True)
class Venue:
    """Which engine to open and how. Picklable, so that workers can open their own."""

    engine: str = "robocode"
    robocode: str | None = None
    robots: tuple[Path, ...] = ()
    timeout: float | None = DEFAULT_TIMEOUT
    realtime: bool = False
    watch: bool = False

    def __post_init__(self) -> None:
        if self.engine not in ("robocode", "sim"):
            raise InputError(f"There is no engine called {self.engine}. Use robocode or sim.")
        if self.engine == "sim" and (self.realtime or self.watch):
            raise InputError("--realtime and --watch need the real engine. To see a simulated battle, use --replay.")

    def open(self) -> Engine:
        if self.engine == "sim":
            from qbot.arena.simulator import Simulator

            return Simulator(self.version(), self.timeout)
        from qbot.arena.robocode import Robocode

        return Robocode(self.robocode, self.robots, self.timeout, self.realtime, self.watch)

    def roster(self) -> Roster:
        return Roster(self.engine, self.robocode, self.robots)

    def version(self) -> str:
        """The Robocode version that would run, or that the simulator would follow."""
        if self.engine == "sim" and self.robocode and self.robocode.replace(".", "").isdecimal():
            return self.robocode
        return find_robocode(self.robocode).version
