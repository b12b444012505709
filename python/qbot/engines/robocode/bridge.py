"""Compiles the Java side into the cache: the trusted host, and the thin robot that lives in the sandbox."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from py4j.java_gateway import find_jar_path

from qbot.errors import EngineError
from qbot.files import bundled, cache_folder, digest, made_once
from qbot.library.jars import JavaRobot, pack_entries
from qbot.toolchain.java import USABLE, Jdk
from qbot.toolchain.robocode import Installation


class Bridge(NamedTuple):
    class_path: list[Path]
    robot: JavaRobot


def build_bridge(jdk: Jdk, robocode: Installation) -> Bridge:
    roots = bundled("java-bridge"), bundled("robots")
    files = sorted(file for root in roots for file in root.glob("qbot/*/*.*"))
    key = digest(file.read_bytes() for file in files)
    py4j = Path(find_jar_path())
    if not py4j.is_file():
        raise EngineError("Py4J's jar is missing. Reinstall it: pip install --force-reinstall py4j")

    def make(folder: Path) -> None:
        print("Compiling the Java bridge, once.", file=sys.stderr)
        out = folder / "classes"
        sources = [file for file in files if file.suffix == ".java"]
        class_path = [robocode.class_path()[0], py4j]
        if complaint := jdk.compile(sources, class_path, out, "--release", str(USABLE[0]), "-XDstringConcat=inline"):
            raise EngineError(f"The bridge does not compile against Robocode {robocode.version}:\n{complaint}")
        shutil.copy(roots[1] / "qbot/robot/Qbot.properties", out / "qbot/robot")
        # Jars, since a folder on the class path would be read on a robot's thread and get the robot banned.
        for part in ("host", "robot"):
            entries = {f"qbot/{part}/{file.name}": file.read_bytes() for file in (out / "qbot" / part).iterdir()}
            (folder / f"{part}.jar").write_bytes(pack_entries(entries))
        shutil.rmtree(out)

    folder = made_once(cache_folder() / "bridge" / f"{key}-{robocode.version}", make)
    return Bridge([folder / "host.jar", py4j], JavaRobot("qbot.robot.Qbot", "1", folder / "robot.jar", key))
