"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from qbot.engines.engine import DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from qbot.arena import Venue

EngineName = Annotated[
    str, Option("--engine", metavar="robocode|sim", help="The real engine, or the simulator.")
]
RobocodeChoice = Annotated[
    str | None, Option("--robocode", metavar="VERSION|DIR", help="Which Robocode; also ROBOCODE_HOME.")
]
RobotFolders = Annotated[
    list[Path] | None,
    Option("--robots", metavar="DIR", help="A folder of jars; repeatable; also QBOT_ROBOTS."),
]
Timeout = Annotated[
    float,
    Option(
        "--timeout", metavar="SECONDS", help="The most that a robot may take over a turn; 0 for no limit."
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else on standard output.")]
Seed = Annotated[
    int | None, Option("--seed", help="The same seed gives the same starts and the same choices.")
]
Robot = Annotated[
    str | None,
    Option("--robot", help="Our side: a brain, model, jar, source or name. Default: the best brain."),
]


def venue(
    engine: str = "robocode",
    robocode: str | None = None,
    robots: Sequence[Path] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    realtime: bool = False,
    watch: bool = False,
) -> "Venue":
    from qbot.arena import Venue

    folders = tuple(folder.absolute() for folder in robots or ())
    return Venue(engine.lower(), robocode, folders, timeout or None, realtime, watch)
