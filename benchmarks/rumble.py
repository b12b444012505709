"""Battles an hour in `qbot rumble`, against loops of the stock launcher that run side by side, one to a core.

    python benchmarks/rumble.py [--robots DIR] [--opponents 40]

Both are timed as whole commands, start-up included. The second half needs the jars of `field40` and of
RaikoMX, in DIR or the library. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stock import stock_command

from qbot.library.catalog import Catalog
from qbot.library.panels import load_panel
from qbot.rumble.workers import usable_cores

SAMPLE_ENTRANT = "sample.Walls"
FIELD_ENTRANT = "jam.RaikoMX 0.32"


def stock_rate(robot, opponents, settings):
    """One season. Each battle has a new JVM, so more seasons would give the same rate."""

    def timed(home, command):
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, cwd=home)
        seconds = time.perf_counter() - started
        results = (home / "results.txt").read_text()
        if f"Results for {settings.rounds} round" not in results or "2nd: " not in results:
            raise RuntimeError(f"The stock launcher did not fight the battle:\n{results}")
        return seconds

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(settings.cores) as loops:
        homes = [Path(scratch, str(number)) for number in range(len(opponents))]
        commands = [
            stock_command(home, [robot, opponent], settings.rounds, folders=settings.robots)
            for home, opponent in zip(homes, opponents, strict=True)
        ]
        # Busy time, so that a loop left idle at the end does not count against the launcher.
        seconds = sum(loops.map(timed, homes, commands)) / settings.cores
    return 3600 * len(opponents) / seconds


def qbot_rate(robot, opponents, seasons, workers, settings):
    with tempfile.TemporaryDirectory() as scratch:
        panel = Path(scratch, "panel.txt")
        panel.write_text("\n".join(opponents))
        options = {"robot": robot, "panel": panel, "seasons": seasons, "workers": workers, "rounds": settings.rounds}
        command = [sys.executable, "-m", "qbot", "rumble", "--json", f"--db={Path(scratch, 'results.db')}"]
        command += [f"--{name}={value}" for name, value in options.items()]
        command += [f"--robots={folder}" for folder in settings.robots]
        started = time.perf_counter()
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        seconds = time.perf_counter() - started
    if result["battles"] != seasons * len(opponents):
        raise RuntimeError(f"Not every battle counted: {result['invalid']}")
    return 3600 * result["battles"] / seconds


def judge(what, rate, yardstick, target):
    ratio = rate / yardstick
    verdict = "met" if ratio >= target else "MISSED"
    print(f"{what}: {rate:,.0f} against {yardstick:,.0f} battles an hour, {ratio:.2f}x; target {target}x {verdict}")
    sys.stdout.flush()
    return ratio >= target


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--robots", type=Path, action="append", default=[], help="a folder of jars")
    parser.add_argument("--opponents", type=int, default=20, help="how many of field40, drawn evenly")
    parser.add_argument("--seasons", type=int, default=8, help="Qbot's seasons on the sample panel")
    parser.add_argument("--samples", type=int, default=13, help="how many of the sample panel")
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--cores", type=int, default=usable_cores())
    settings = parser.parse_args()
    print(f"{settings.cores} cores, {settings.rounds} rounds a battle, load {os.getloadavg()[0]:.1f} at the start")

    samples = [entry.name for entry in load_panel("samples").sample(settings.samples).entries]
    qbot_rate(SAMPLE_ENTRANT, samples[:1], 1, 1, settings)  # fills Qbot's cache, as `stock_command` does the launcher's
    rates = {n: qbot_rate(SAMPLE_ENTRANT, samples, settings.seasons, n, settings) for n in {1, 2, settings.cores}}
    stock = stock_rate(SAMPLE_ENTRANT, samples, settings)
    what = f"{SAMPLE_ENTRANT} on {len(samples)} samples, {settings.seasons} seasons"
    met = [
        judge(f"{what}, against stock", rates[settings.cores], stock, 3),
        judge(f"{what}, two workers against one", rates[2], rates[1], 1.8),
    ]

    field = [entry.name for entry in load_panel("field40").sample(settings.opponents).entries]
    if missing := {FIELD_ENTRANT, *field} - set(Catalog(settings.robots).names()):
        print(f"field40: NOT MEASURED. {len(missing)} jars are missing; name their folder with --robots.")
    else:
        rate = qbot_rate(FIELD_ENTRANT, field, 1, settings.cores, settings)
        what = f"{FIELD_ENTRANT} on {len(field)} of field40, against stock"
        met.append(judge(what, rate, stock_rate(FIELD_ENTRANT, field, settings), 2))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
