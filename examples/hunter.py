"""A whole brain. Run it with `python examples/hunter.py`, or `qbot fight sample.Fire --robot examples/hunter.py`."""

import math

import qbot


class Hunter(qbot.Brain):
    def act(self, obs: qbot.Observation) -> qbot.Command:
        if not obs.scans:
            return qbot.Command(radar=math.inf)
        enemy = obs.scans[0]
        direction = obs.heading + enemy.bearing
        return qbot.Command(
            ahead=100 if obs.time % 60 < 30 else -100,
            turn=math.remainder(enemy.bearing + math.pi / 2, math.tau),  # side-on, to dodge
            gun=math.remainder(direction - obs.gun_heading, math.tau),
            radar=2 * math.remainder(direction - obs.radar_heading, math.tau),  # overshoot, to keep the lock
            fire=2.5,
        )


if __name__ == "__main__":
    with qbot.Robocode() as engine:
        for row in engine.fight(Hunter(), "sample.Fire", rounds=10, seed=1).results:
            print(f"{row.name}: {row.score} points, {row.share:.0f}%")
