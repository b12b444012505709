"""Brains and battles that go looking for the engine's odd corners."""

import contextlib
import math
import random

from qbot import BattleSpec, Command, InputError, Start

RIGHT_ANGLE = math.pi / 2
INF = math.inf


def relative(angle):
    return math.remainder(angle, math.tau)


class Probe:
    """Keeps to one of the `HABITS` for a round, or with "fickle" changes it every so often."""

    def __init__(self, habit, spec, seed):
        self.spec = spec
        self.random = random.Random(seed)
        self.fickle = habit == "fickle"
        self.habit = habit
        self.enemy = None
        self.corner = self.random.choice([0, spec.width]), self.random.choice([0, spec.height])

    def act(self, obs):
        if obs.scans:
            self.enemy = obs.heading + obs.scans[0].bearing
        if self.fickle and (obs.time == 0 or self.random.random() < 0.02):
            self.habit = self.random.choice(HABITS[1:])
        return getattr(self, self.habit)(obs)

    def sometimes(self, chance, *values):
        return self.random.choice(values) if self.random.random() < chance else None

    def amount(self, chance, usual):
        if self.random.random() > chance:
            return None
        if self.random.random() < 0.25:
            return self.random.choice([0.0, INF, -INF, 1e-7, -1e-5, usual, -usual, 1e9, RIGHT_ANGLE, 1.0, -2.0])
        return self.random.uniform(-usual, usual)

    def aim(self, obs, error=0.0):
        """The turns that point gun and radar at the last enemy seen."""
        if not obs.scans:
            return {"radar": INF}
        return {
            "gun": relative(self.enemy - obs.gun_heading + self.random.uniform(-error, error)),
            "radar": 2 * relative(self.enemy - obs.radar_heading),
            "scan": True,
        }

    def chaos(self, obs):
        """Every field of a command, with ordinary and absurd values."""
        return Command(
            *(self.amount(0.15, usual) for usual in (150.0, 2.0, 2.0, 4.0, 4.0, 12.0, 0.25)),
            *(self.random.random() < 0.03 for _ in ("scan", "stop", "overwrite_stop")),
            self.random.random() < 0.1,
            *(self.sometimes(0.05, True, False) for _ in range(3)),
        )

    def scraper(self, obs):
        """Drives along the walls, at or very near a right angle."""
        if obs.turn_remaining or (obs.distance_remaining and self.random.random() < 0.97):
            return Command(radar=self.amount(0.2, 1.0))
        skew = self.random.choice([0.0, 0.0, 5e-6, -2e-5, 1e-3, -0.02, 0.1])
        square = (round(obs.heading / RIGHT_ANGLE) + self.random.choice([-1, 0, 0, 1])) * RIGHT_ANGLE
        return Command(
            self.sometimes(0.7, 900.0, -900.0, 37.0), square + skew - obs.heading, fire=self.sometimes(0.3, 1)
        )

    def cornerer(self, obs):
        """Backs out of a corner and charges in again, so as to meet both walls at once."""
        x, y = (
            min(max(at, 18), size - 18)
            for at, size in zip(self.corner, (self.spec.width, self.spec.height), strict=True)
        )
        turn = relative(math.atan2(x - obs.x, y - obs.y) - obs.heading)
        if obs.distance_remaining < 0:
            return Command(turn=self.amount(0.3, 0.4))
        if math.hypot(x - obs.x, y - obs.y) < 12 and obs.velocity == 0:
            return Command(-self.random.uniform(15, 70), 0.0)
        return Command(INF if abs(turn) < 0.2 else 0.0, turn, **self.aim(obs))

    def rammer(self, obs):
        """Rams forwards or backwards, and fires point-blank."""
        if self.enemy is None:
            return Command(radar=INF)
        turn = relative(self.enemy - obs.heading)
        ahead, turn = (100.0, turn) if abs(turn) < RIGHT_ANGLE else (-100.0, relative(turn + math.pi))
        return Command(ahead, turn, fire=self.sometimes(0.02, 0.1, 1.0, 3.0), **self.aim(obs))

    def duellist(self, obs):
        """Stands and trades full-power shots, which between two of a kind ends in a double kill."""
        on_target = obs.scans and abs(relative(self.enemy - obs.gun_heading)) < 0.01 and obs.time > 40
        return Command(fire=3.0 if on_target else None, **self.aim(obs))

    def shield(self, obs):
        """Shoots nearly along the enemy's line of fire, so that bullets collide."""
        return Command(self.sometimes(0.05, 3.0, -3.0), fire=self.random.uniform(0.01, 2), **self.aim(obs, 0.01))

    def spendthrift(self, obs):
        """Fires until it is disabled, and goes on giving orders."""
        return Command(self.amount(0.1, 200.0), self.amount(0.1, 1.0), fire=3.0, **self.aim(obs, 0.4))

    def idler(self, obs):
        """Waits for the inactivity zap."""
        return Command(radar=self.amount(0.02, 7.0), scan=self.random.random() < 0.1)


HABITS = ["fickle", "chaos", "scraper", "cornerer", "rammer", "duellist", "shield", "spendthrift", "idler"]


def probe_battle(seed, robots, rounds):
    """A battle's settings, and each round's habits. A third of the rounds give every robot the same habit."""
    dice = random.Random(seed)
    width, height = dice.choice([(800, 600), (800, 600), (400, 400), (401, 777), (1000, 1000), (2400, 1500)])
    settings = {
        "gun_cooling_rate": dice.choice([0.1, 0.1, 0.1, 0.13, 0.7]),
        "inactivity_time": dice.choice([450, 450, 100, 1]),
        "hide_enemy_names": dice.random() < 0.2,
    }
    spec = BattleSpec(rounds, seed, width, height, **settings)
    if dice.random() < 0.3:
        # Round numbers, which put boxes, beams and bullets exactly edge to edge.
        starts = [
            Start(dice.randrange(18, 380, 18), dice.randrange(18, 380, 18), dice.randrange(8) * math.pi / 4)
            for _ in range(dice.randint(1, robots))
        ]
        with contextlib.suppress(InputError):  # they overlap
            spec = BattleSpec(rounds, seed, width, height, starts=tuple(starts), **settings)
    habits = [
        [dice.choice(HABITS)] * robots if dice.random() < 1 / 3 else dice.choices(HABITS, k=robots)
        for _ in range(rounds)
    ]
    return spec, habits
