"""Compares the hit rates of the neural and the plain GuessFactor gun, on the same starts.

python benchmarks/hit_rates.py [OPPONENT...] [--engine robocode] [--robots DIR]
"""

import argparse
from pathlib import Path

from qbot import Brain, Observation, Spectator
from qbot.arena import Venue
from qbot.engines.cores import own_core
from qbot.engines.engine import Engine
from qbot.experiments.findings import Estimate
from qbot.game.events import BulletFired, BulletHit

GUNS = ("guess-factor", "neural")
OPPONENTS = ["sim.Walls", "sim.SpinBot", *(f"thesis:gun=circular,movement={m}" for m in ("random", "wave-surfing"))]


class Shots(Spectator):
    record = True

    def __init__(self) -> None:
        self.fired = self.hit = 0

    def after_act(self, place: int, brain: Brain, obs: Observation) -> None:
        if place == 0:
            self.fired += sum(type(event) is BulletFired for event in obs.events)
            self.hit += sum(type(event) is BulletHit for event in obs.events)


def hit_rate(engine: Engine, gun: str, opponent: str, rounds: int, seed: int) -> float:
    """In per cent, over one battle, so the time that the gun takes to learn counts too."""
    shots = Shots()
    engine.fight(f"thesis:gun={gun},movement=random", opponent, rounds=rounds, seed=seed, spectators=[shots])
    return 100 * shots.hit / shots.fired


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponents", nargs="*", default=OPPONENTS)
    parser.add_argument("--engine", default="sim")
    parser.add_argument("--robots", type=Path, action="append", default=[])
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--seeds", type=int, default=5)
    asked = parser.parse_args()
    print("Per cent of bullets that hit, with 95% intervals over the seeds")
    print(f"{'':45}{GUNS[0]:>14}{GUNS[1]:>14}{'difference':>14}")
    with own_core(), Venue(asked.engine, robots=tuple(asked.robots)).open() as engine:
        for opponent in asked.opponents:
            plain, neural = (
                [hit_rate(engine, gun, opponent, asked.rounds, seed) for seed in range(asked.seeds)] for gun in GUNS
            )
            estimates = Estimate.of(plain), Estimate.of(neural), Estimate.of_difference(neural, plain)
            print(f"{opponent:45}" + "".join(f"{estimate!s:>14}" for estimate in estimates), flush=True)


if __name__ == "__main__":
    main()
