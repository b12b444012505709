"""Brains made of fixed strategies, for the tests of perception and tactics."""

import math

import qbot
from qbot.strategies import Crew, Drive, Gun, Movement
from qbot.strategies.radar.lock import PerfectLock


class Fixed(qbot.Brain):
    """Runs one gun and one movement. `others` only observe, and `watch(view)` sees every turn."""

    plays_on = False

    def __init__(self, gun, movement, radar=None, others=(), watch=None):
        self.parts = radar or PerfectLock(), gun, movement
        self.crew = Crew((*self.parts, *others))
        self.watch = watch

    def start_battle(self, rules, rng):
        self.crew.start_battle(rules, rng)

    def start_round(self):
        self.crew.start_round()

    def act(self, obs):
        view = self.crew.observe(obs)
        if self.watch:
            self.watch(view)
        return self.crew.command(*self.parts)


class SprayGun(Gun):
    """Any power, up to `spread` radians off target, as soon as the gun is cool."""

    def __init__(self, spread=0.5):
        self.spread = spread

    def start_battle(self, view, rng):
        self.rng = rng

    def heading(self, view, enemy, power):
        return view.bearing + self.rng.uniform(-self.spread, self.spread)

    def aim(self, view, drive):
        if view.enemy is None:
            return 0.0, None
        turn = math.remainder(self.heading(view, view.enemy, 1) - view.obs.gun_heading, math.tau)
        return turn, self.rng.uniform(0.1, 3)


class Reckless(Movement):
    """Drives flat out, into walls and robots, turning round now and then."""

    def start_battle(self, view, rng):
        self.rng, self.ahead = rng, math.inf

    def drive(self, view):
        if self.rng.random() < 0.03:
            self.ahead = -self.ahead
        return Drive(self.ahead, 0.03)


class Truth(qbot.Spectator):
    """Keeps each round's snapshots."""

    record = True

    def __init__(self):
        self.rounds = []

    def after_round(self, battle, result):
        self.rounds.append(battle.recording())
