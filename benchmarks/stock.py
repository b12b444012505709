"""Robocode's own launcher, as its users run it: the yardstick of every benchmark."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from qbot.engines.robocode.jvm import java_options
from qbot.files import cache_folder, made_once
from qbot.library.catalog import Catalog
from qbot.toolchain.java import find_jdk
from qbot.toolchain.robocode import find_robocode


def stock_command(home, robots, rounds, robocode=None, folders=()):
    """Fills the folder `home`, and returns the `robocode -battle -nodisplay` command that fights there.

    The home holds only these robots and an already measured CPU constant, so the launcher is at its best.
    Its scores go to `home / "results.txt"`. One home serves many battles, but only one at a time.
    """
    home = Path(home)
    installation, jdk = find_robocode(robocode), find_jdk()
    catalog = Catalog(list(map(Path, folders)), installation)
    entrants = [catalog.find(name) for name in robots]
    (home / "robots").mkdir(parents=True, exist_ok=True)
    for robot in entrants:
        if not (home / "robots" / robot.jar.name).exists():
            shutil.copy(robot.jar, home / "robots")
    handle, battle = tempfile.mkstemp(".battle", dir=home)
    with os.fdopen(handle, "w") as file:
        file.write(f"robocode.battle.numRounds={rounds}\n")
        file.write(f"robocode.battle.selectedRobots={','.join(robot.name for robot in entrants)}\n")
    class_path = os.pathsep.join(map(str, installation.class_path(window=True)))
    java = [jdk.tool("java"), "-Xmx512M", *java_options(jdk), "-cp", class_path]
    launcher = ["robocode.Robocode", "-nodisplay", "-battle", battle, "-results", str(home / "results.txt")]
    command = [*java, f"-DWORKINGDIRECTORY={home}", *launcher]

    def first_run(folder):
        subprocess.run(command, check=True, capture_output=True, cwd=home)
        shutil.copy(home / "config" / "robocode.properties", folder)

    settings = made_once(cache_folder() / "stock" / installation.version, first_run) / "robocode.properties"
    (home / "config").mkdir(exist_ok=True)
    shutil.copy(settings, home / "config")
    return command


def stock_turns_per_second(rounds=500, robocode=None):
    """Walls against SpinBot over the whole command.

    The launcher does not print its turns, so they are counted in an untimed Qbot battle of the same
    length. Two such counts differ by about 2%.
    """
    import qbot
    from qbot.engines.cores import own_core

    pair = ["sample.Walls", "sample.SpinBot"]
    with own_core(), qbot.Robocode(robocode) as engine:
        turns = engine.fight(*pair, rounds=rounds, seed=1).turns
    with tempfile.TemporaryDirectory() as home:
        command = stock_command(home, pair, rounds, robocode)
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, cwd=home)
        seconds = time.perf_counter() - started
        results = Path(home, "results.txt").read_text()
        if f"Results for {rounds} round" not in results or not all(name in results for name in pair):
            raise RuntimeError(f"The stock launcher did not fight the battle:\n{results}")
    return turns / seconds


if __name__ == "__main__":
    print(f"{stock_turns_per_second():,.0f} turns a second")
