"""Memory and threads of Python and the JVM over one long battle of `thesis`."""

import argparse
import sys

import psutil

import qbot
from qbot.engines.cores import own_core

GROWTH_ALLOWED = 1.1


class Gauge(qbot.Spectator):
    def __init__(self, jvm, every):
        self.processes, self.every, self.readings = (psutil.Process(), psutil.Process(jvm)), every, []

    def after_round(self, battle, result):
        if battle.round % self.every == 0:
            reading = [n for p in self.processes for n in (p.memory_info().rss // 10**6, p.num_threads())]
            self.readings.append(reading)
            print("Round {}: Python {} MB, {} threads; JVM {} MB, {} threads".format(battle.round, *reading))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5000)
    rounds = parser.parse_args().rounds
    with own_core(), qbot.Robocode() as engine:
        gauge = Gauge(engine.pid, rounds // 10)
        engine.fight("thesis", "sample.Fire", rounds=rounds, spectators=[gauge])
    # The first fifth is the warm-up. The JVM's compiler threads come and go, hence the two to spare.
    flat = all(last <= GROWTH_ALLOWED * early + 2 for early, last in zip(*gauge.readings[1::8], strict=True))
    print("Flat." if flat else "Growing.")
    return not flat


if __name__ == "__main__":
    sys.exit(main())
