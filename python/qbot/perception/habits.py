"""Slow averages of how the enemy moves in relation to us."""

import math

from qbot.perception.view import Tracker, View

LAGS = (0, 2, 4, 7, 11)
SAMPLING = 5
MIRRORING = 45.0
"""The mean distance from our reflection below which a robot counts as a mirror."""


class Habits(Tracker):
    """Signs of ramming and of mirroring, over the whole battle with recent turns counting most."""

    def __init__(self, view: View) -> None:
        self.closing = 0.0
        """Its mean speed towards us."""
        self._turns = 0
        self._strays = [2 * MIRRORING] * len(LAGS)

    @property
    def mirrors(self) -> bool:
        """Whether it keeps to our reflection in the centre of the field."""
        return min(self._strays) < MIRRORING

    @property
    def lag(self) -> int:
        """By how many turns it trails that reflection."""
        return LAGS[self._strays.index(min(self._strays))]

    def update(self, view: View) -> None:
        obs, enemy = view.obs, view.enemy
        if enemy is None or enemy.pose.energy == 0 or view.distance < 60:
            return
        self._turns += 1
        towards = -enemy.pose.velocity * math.cos(enemy.pose.heading - view.bearing)
        self.closing += (towards - self.closing) / min(self._turns + 10, 120)
        # It needs the start of a round to get into place.
        if obs.time % SAMPLING == 0 and obs.time > 60 and abs(obs.velocity) > 2:
            reflected = view.rules.width - enemy.pose.x, view.rules.height - enemy.pose.y
            for index, lag in enumerate(LAGS):
                stray = min(math.dist(view.me.poses[-min(lag + 1, len(view.me.poses))][1:3], reflected), 200.0)
                self._strays[index] += (stray - self._strays[index]) / 30
