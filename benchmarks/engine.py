"""Turns a second over whole commands, beside Robocode's stock launcher; and the wait for the first turn."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

from stock import stock_turns_per_second

from qbot import Robocode
from qbot.engines.cores import own_core

EMPTY = f"{Path(__file__).with_name('empty_brain.py')}:Empty"
SIDES = {"Empty Python brain": (EMPTY, 2), "thesis": ("thesis", 1.2), "Two Java robots": ("sample.Walls", 4)}


def qbot(*arguments):
    """What the command printed, and the seconds that it took."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "qbot", *map(str, arguments)], capture_output=True, check=True)
    return done.stdout, time.perf_counter() - started


def turns_per_second(robot, rounds, seed):
    printed, seconds = qbot("fight", "sample.SpinBot", "--robot", robot, "--rounds", rounds, "--seed", seed, "--json")
    return json.loads(printed)["turns"] / seconds


def library_turns_per_second(pinning):
    """Through `qbot.Robocode`, once warm."""
    with pinning, Robocode() as engine:
        result = [engine.fight(EMPTY, "sample.SpinBot", rounds=100, seed=1) for _ in range(2)][-1]
    return result.turns / result.seconds


def spread(values, form):
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    # An upper bound on the wait for the first turn: the whole of a one-round command, its exit included.
    for robot in (EMPTY, "thesis", "champion"):
        seconds = [qbot("fight", "sample.TrackFire", "--robot", robot, "--rounds", 1)[1] for _ in range(6)][1:]
        print(f"A one-round command, {robot.rpartition(':')[2]}: {spread(seconds, '.2f')} s; target for turn 1: 2 s")
    print(f"qbot --help: {spread([qbot('--help')[1] for _ in range(5)], '.2f')} s; target 0.3 s")

    for name, pinning in (("Library", nullcontext()), ("Library inside own_core()", own_core())):
        print(f"{name}, empty brain: {library_turns_per_second(pinning):,.0f} turns a second")

    stock, ours = [], {name: [] for name in SIDES}
    for seed in range(options.repeats):
        stock.append(stock_turns_per_second(options.rounds))
        for name, (robot, _) in SIDES.items():
            ours[name].append(turns_per_second(robot, options.rounds, seed))
    print(f"Stock launcher: {spread(stock, ',.0f')} turns a second")
    missed = False
    for name, (_, target) in SIDES.items():
        ratios = [speed / base for speed, base in zip(ours[name], stock, strict=True)]
        missed |= statistics.median(ratios) < target
        print(f"{name}: {spread(ours[name], ',.0f')} turns a second, {spread(ratios, '.2f')} x stock; target {target}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
