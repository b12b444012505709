"""How long the champion thinks, and whether it keeps to Robocode's own time limit.

The champion is timed while it surfs, which is its dearest mode, as well as when it chooses for itself.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

import qbot
from qbot.brains.champion import Champion
from qbot.engines.cores import own_core


def thinking_times(engine, brain, opponent, rounds):
    """In microseconds of CPU, for each turn."""
    times, act = [], brain.act

    def timed(obs):
        started = time.thread_time()
        command = act(obs)
        times.append(time.thread_time() - started)
        return command

    brain.act = timed
    engine.fight(brain, opponent, rounds=rounds, seed=1)
    return 1e6 * np.array(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent", nargs="?", default="sample.SpinBot")
    parser.add_argument("--robots", type=Path, help="a folder of jars")
    parser.add_argument("--rounds", type=int, default=35)
    args = parser.parse_args()
    met = True
    with own_core():
        with qbot.Robocode(robots=args.robots) as engine:
            for label, brain, target in (
                ("champion", Champion.from_settings({}), 500),
                ("champion:mode=surf", Champion.from_settings({"mode": "surf"}), 500),
            ):
                times = thinking_times(engine, brain, args.opponent, args.rounds)
                met &= times.mean() < target
                print(
                    f"{label}: {times.mean():.0f} µs a turn (target: under {target}), "
                    f"{np.quantile(times, 0.999):.0f} at the 99.9th percentile, {times.max():.0f} at most"
                )
        with qbot.Robocode(robots=args.robots, realtime=True) as engine:
            result = engine.fight(Champion.from_settings({"mode": "surf"}), args.opponent, rounds=args.rounds, seed=1)
    skipped = result.results[0].skipped_turns
    print(f"champion:mode=surf in real time: {skipped} of {result.turns:,} turns skipped (target: under 1 in 1,000)")
    return 0 if met and 1000 * skipped < result.turns else 1


if __name__ == "__main__":
    sys.exit(main())
