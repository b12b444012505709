"""Slow averages of how the enemy moves in relation to us."""

import math

from qbot.perception.view import Tracker, View

RAMMING = 4.0
"""The mean speed of approach above which a robot counts as a rammer."""


class Habits(Tracker):
    def __init__(self, view: View) -> None:
        self.closing = 0.0
        """Its mean speed towards us in this battle, recent turns counting most."""
        self._turns = 0

    def update(self, view: View) -> None:
        enemy = view.enemy
        if enemy is None or enemy.pose.energy == 0 or view.distance < 60:
            return
        self._turns += 1
        towards = -enemy.pose.velocity * math.cos(enemy.pose.heading - view.bearing)
        self.closing += (towards - self.closing) / min(self._turns + 10, 120)

    @property
    def rams(self) -> bool:
        return self.closing > RAMMING
