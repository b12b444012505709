"""Runs one `qbot` command line in a container with no network, and passes on its output and exit status."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from qbot.containers.client import connect
from qbot.containers.image import ensure_image
from qbot.containers.mounts import inputs_named, output_trays
from qbot.errors import EngineError
from qbot.files import require_writable
from qbot.library.catalog import default_folders, library_folder
from qbot.toolchain.robocode import DEBIAN_VERSION, MAVEN_VERSION, find_robocode

_GIGABYTES_A_CORE = 2
_PROCESSES_A_CORE = 256
_SECONDS_TO_STOP = 20


def run_in_container(arguments: Sequence[str], outputs: Sequence[Path | None], robocode: str | None) -> int:
    """`outputs` are the files that the command writes. All else that it names is mounted read-only."""
    require_writable(*outputs)
    client = connect()
    version, home = _robocode(robocode)
    written = [Path(os.path.normpath(path.absolute())) for path in outputs if path]
    folders = [folder.absolute() for folder in default_folders()]
    library = library_folder().absolute()
    implied = [str(path) for path in (*folders, library, home) if path]
    inputs = inputs_named([*arguments[1:], *implied]) - set(written)
    environment = {
        "QBOT_ROBOTS": os.pathsep.join(map(str, folders)),
        "QBOT_LIBRARY": str(library),
        "ROBOCODE_HOME": str(home or version),
        "PYTHONUNBUFFERED": "1",
    }
    # A terminal in the container would merge the two streams, so the progress bar is asked for instead.
    if sys.stderr.isatty() and (sys.stdout.isatty() or "--json" in arguments):
        environment |= {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": str(shutil.get_terminal_size().columns)}
    from docker.errors import APIError

    try:
        image = ensure_image(client, version)
        # An output in a folder that the command names anyway needs no tray.
        writable = {folder for folder in inputs for path in written if folder in path.parents}
        with output_trays([path for path in written if not writable.intersection(path.parents)], inputs) as trays:
            mounts = [_bind(tray, folder, False) for folder, tray in trays.items()]
            mounts += [_bind(path, path, path not in writable) for path in sorted(inputs)]
            settings = {"environment": environment, "mounts": mounts, "working_dir": str(Path.cwd())}
            return _run(client.containers.create(image, list(arguments), **settings, **_confinement(client)))
    except APIError as error:
        raise EngineError(f"The container engine refused: {error.explanation or error}") from error


def _robocode(choice: str | None) -> tuple[str, Path | None]:
    """The version to build in, and the user's own Robocode folder to mount if one is named."""
    choice = choice or os.environ.get("ROBOCODE_HOME")
    if choice in (DEBIAN_VERSION, MAVEN_VERSION):
        return choice, None
    installation = find_robocode(choice)
    if installation.libs and installation.libs.name == "libs":
        return MAVEN_VERSION, installation.libs.parent
    return installation.version, None


def _bind(source: Path, target: Path, read_only: bool) -> Any:
    from docker.types import Mount

    return Mount(str(target), str(source), "bind", read_only)


def _confinement(client: Any) -> dict[str, Any]:
    engine = client.info()
    # In a rootless engine, the container's root is the caller.
    rootless = any("rootless" in option for option in engine.get("SecurityOptions") or ())
    return {
        "user": "0:0" if rootless else f"{os.getuid()}:{os.getgid()}",
        "network_mode": "none",
        "read_only": True,
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "mem_limit": f"{_GIGABYTES_A_CORE * engine['NCPU']}g",
        "pids_limit": _PROCESSES_A_CORE * engine["NCPU"],
        "labels": {"qbot.pid": str(os.getpid())},
    }


def _run(container: Any) -> int:
    try:
        # Closed at once on an interruption, since output that nobody reads would hold the container up.
        with closing(container.attach(stream=True, logs=True, demux=True)) as output:
            container.start()
            for pair in output:
                for data, stream in zip(pair, (sys.stdout, sys.stderr), strict=True):
                    stream.buffer.write(data or b"")
                    stream.flush()
        status: int = container.wait()["StatusCode"]
    except KeyboardInterrupt:
        # Asked first, so that a model or a database is left in good order.
        with suppress(OSError):
            container.stop(timeout=_SECONDS_TO_STOP)
        raise
    finally:
        container.remove(force=True, v=True)
    if status > 3:
        raise EngineError(f"The container was stopped from outside, or ran out of memory (status {status}).")
    return status
