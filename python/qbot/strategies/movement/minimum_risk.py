"""Movement for a melee."""

import math

import numpy as np
from numpy.random import Generator

from qbot.game.rules import ROBOT_SIZE
from qbot.perception import View
from qbot.strategies.strategy import Drive, Movement

CANDIDATES = 48
NEAREST, FURTHEST = 70.0, 200.0
RETHINK = 20


class MinimumRisk(Movement):
    """Drives from one nearby point to the next, each far from strong robots and across their lines of fire."""

    name = "minimum-risk"

    def start_battle(self, view: View, rng: Generator) -> None:
        self._rng = rng

    def start_round(self) -> None:
        self._goal = self._left = (0.0, 0.0)
        self._until = 0

    def drive(self, view: View) -> Drive:
        obs = view.obs
        if obs.time >= self._until or math.dist(self._goal, obs[2:4]) < ROBOT_SIZE / 2:
            self._goal, self._left, self._until = self._safest(view), (obs.x, obs.y), obs.time + RETHINK
        return Drive.towards(obs, *self._goal)

    def _safest(self, view: View) -> tuple[float, float]:
        obs, rules = view.obs, view.rules
        angles, lengths = self._rng.uniform((0, NEAREST), (math.tau, FURTHEST), (CANDIDATES, 2)).T
        x = np.clip(obs.x + lengths * np.sin(angles), ROBOT_SIZE, rules.width - ROBOT_SIZE)
        y = np.clip(obs.y + lengths * np.cos(angles), ROBOT_SIZE, rules.height - ROBOT_SIZE)
        courses = np.arctan2(x - obs.x, y - obs.y)
        risks = sum(0.05 / ((x - old_x) ** 2 + (y - old_y) ** 2 + 1) for old_x, old_y in (self._left, obs[2:4]))
        for enemy in view.enemies.values():
            there = enemy.pose
            in_line = np.abs(np.cos(courses - math.atan2(there.x - obs.x, there.y - obs.y)))
            strength = min(max(there.energy / (obs.energy + 1), 0.5), 2.0)
            risks = risks + strength * (1 + in_line) / ((x - there.x) ** 2 + (y - there.y) ** 2 + 1)
        best = np.argmin(risks)
        return float(x[best]), float(y[best])
