"""Options that several commands share."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Exit, Option

from qbot.engines.engine import DEFAULT_TIMEOUT
from qbot.errors import InputError
from qbot.game.spec import BattleSpec
from qbot.library.battle_file import read_starts

if TYPE_CHECKING:
    from qbot.arena import Venue

EngineName = Annotated[str, Option("--engine", metavar="robocode|sim", help="The real engine, or the simulator.")]
RobocodeChoice = Annotated[
    str | None, Option("--robocode", metavar="VERSION|DIR", help="Which Robocode; also ROBOCODE_HOME.")
]
RobotFolders = Annotated[
    list[Path] | None,
    Option("--robots", metavar="DIR", help="A folder of jars; repeatable; also QBOT_ROBOTS."),
]
Timeout = Annotated[
    float,
    Option("--timeout", metavar="SECONDS", help="The most that a robot may take over a turn; 0 for no limit."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else on standard output.")]
Docker = Annotated[bool, Option("--docker", help="Run in a container with no network; the host needs no Java.")]
Seed = Annotated[int | None, Option("--seed", help="The same seed gives the same starts and the same choices.")]
Robot = Annotated[
    str | None,
    Option("--robot", help="Our side: a brain, model, jar, source or name. Default: the best brain."),
]
Field = Annotated[str | None, Option("--field", metavar="WxH", help="Default: 800x600.")]
Starts = Annotated[
    list[str] | None, Option("--start", metavar="X,Y,DEG", help="A fixed start; one a robot, ours first.")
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


def leave_to_docker(outputs: Sequence[Path | None], robocode: str | None, **impossible: object) -> NoReturn:
    """Runs this same command line in a container. `impossible` are the options that cannot work there."""
    from qbot.containers.run import run_in_container

    for name, value in impossible.items():
        if value:
            raise InputError(f"--{name} cannot work with --docker: the container has no display and no network.")
    raise Exit(run_in_container([argument for argument in sys.argv[1:] if argument != "--docker"], outputs, robocode))


def field_size(text: str | None) -> dict[str, int]:
    """What `--field` says, as settings of a `BattleSpec`."""
    if text is None:
        return {}
    if found := re.fullmatch(r"\s*(\d{1,9})\s*[xX×*,]\s*(\d{1,9})\s*", text):
        return {"width": int(found[1]), "height": int(found[2])}
    raise InputError(f"Cannot read the field {text!r}. Write it as 800x600.")


def with_starts(spec: BattleSpec, starts: Sequence[str] | None) -> BattleSpec:
    """Applies the `--start` options, if there are any."""
    if not starts:
        return spec
    return replace(spec, starts=read_starts("".join(f"({text.strip('()')})" for text in starts), spec))
