"""The simulator's speed beside the real engine's, and how batches scale. Exits with 1 if a target is missed."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time

import gymnasium
import numpy as np
import psutil
from stock import stock_turns_per_second

import qbot
import qbot.envs
from qbot.engines.cores import own_core
from qbot.engines.sim.partner_names import PARTNERS

BATCH = 2048
OPPONENT = "sim.Walls"
WARM_UP_STEPS = 200
"""Until bullets fly and the duels have drifted apart. The first turns of a round are cheaper than the rest."""


class Empty(qbot.Brain):
    def act(self, obs):
        return qbot.Command()


def batch_rate(count, opponent=OPPONENT, threads=1, turns=6_000_000):
    """Turns a second over whole `step` calls, each with actions that are drawn anew; resets are not turns."""
    duels = gymnasium.make_vec("Qbot/Duel-v0", count, engine="sim", opponent=opponent, threads=threads)
    dice = np.random.default_rng(0)
    duels.reset(seed=0)

    def play(steps):
        played = 0
        for _ in range(steps):
            _, _, terminated, _, _ = duels.step(2 * dice.random((count, 5), np.float32) - 1)
            played += count - np.count_nonzero(terminated)
        return played

    play(WARM_UP_STEPS)
    started = time.perf_counter()
    rate = play(turns // count) / (time.perf_counter() - started)
    return rate, duels


def rate_and_memory(count):
    """For a fresh process, so that no freed memory hides the growth."""
    with own_core():
        batch_rate(1, turns=1)
        before = psutil.Process().memory_info().rss
        rate, _duels = batch_rate(count, turns=min(6_000_000, 20_000 * count))
        return rate, psutil.Process().memory_info().rss - before


def battle_rate(engine, robot, opponent, rounds):
    engine.fight(robot, opponent, rounds=2, seed=0)
    result = engine.fight(robot, opponent, rounds=rounds, seed=1)
    return result.turns / result.seconds


def seconds_to_start(code, cache):
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"QBOT_CACHE": cache}, check=True, capture_output=True
    )
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stock", type=float, help="the stock launcher's turns a second, if already measured")
    stock = parser.parse_args().stock or stock_turns_per_second(300)
    missed = []

    def show(what, rate, target=None):
        verdict = "" if target is None else f"target {target:,.0f}: {'met' if rate >= target else 'MISSED'}"
        print(f"{what:48}{rate:12,.0f} turns/s {rate / stock:7.1f}x  {verdict}", flush=True)
        if target and rate < target:
            missed.append(what)

    show("Stock launcher, Walls against SpinBot", stock)
    with own_core():
        with qbot.Robocode() as robocode:
            show("Real engine, empty brain against SpinBot", battle_rate(robocode, Empty(), "sample.SpinBot", 50))
        simulator = qbot.Simulator()
        show("Simulator, empty brain against SpinBot", battle_rate(simulator, Empty(), "sim.SpinBot", 500), 100_000)
        show("Simulator, thesis against SpinBot", battle_rate(simulator, "thesis", "sim.SpinBot", 100), 30_000)
        show("Simulator, Walls against SpinBot", battle_rate(simulator, "sim.Walls", "sim.SpinBot", 2000))
        for partner in PARTNERS:
            target = 400 * stock if partner == OPPONENT else None
            show(f"{BATCH:,} duels against {partner}, one core", batch_rate(BATCH, partner)[0], target)
        one = batch_rate(4 * BATCH)[0]
    two = batch_rate(4 * BATCH, threads=2, turns=12_000_000)[0]
    show(f"{4 * BATCH:,} duels, one core", one)
    show(f"{4 * BATCH:,} duels, two cores ({two / one:.2f} times one)", two, 1.5 * one)

    print(f"\n{'duels':>8} {'ns a turn':>10} {'kB a duel':>10}")
    costs = {}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for count in (100, 1000, 10_000, 100_000):
            rate, memory = pool.apply(rate_and_memory, [count])
            print(f"{count:8,} {1e9 / rate:10.0f} {memory / count / 1000:10.1f}", flush=True)
            costs[count] = 1 / rate, memory / count
    time_growth, memory_growth = np.divide(costs[100_000], costs[1000])
    print(
        f"From 1,000 to 100,000, a turn takes {time_growth:.2f} times as long and a duel {memory_growth:.2f} times the"
    )
    print("memory. Growth counts as linear while both are under 2.")
    if max(time_growth, memory_growth) >= 2:
        missed.append("linear growth")

    print("\nFrom a new process to the first turn, in seconds; compiling must take under 30")
    starts = {
        "A battle": "import qbot; qbot.Simulator().fight('sim.Walls', 'sim.SpinBot', rounds=1)",
        "A batch": "import gymnasium, qbot.envs; gymnasium.make_vec('Qbot/Duel-v0', 2).reset()",
    }
    for what, code in starts.items():
        with tempfile.TemporaryDirectory() as cache:
            cold, warm = seconds_to_start(code, cache), seconds_to_start(code, cache)
        print(f"{what:10} compiling {cold:5.1f}, cached {warm:4.1f}")
        if cold >= 30:
            missed.append(f"compiling {what.lower()}")
    return f"Missed: {'; '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main())
