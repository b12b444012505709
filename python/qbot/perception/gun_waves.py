"""Virtual bullets: waves that we send at the target to learn where we should have aimed."""

import math
from collections import defaultdict

from qbot.game.rules import MAX_VELOCITY
from qbot.perception.track import Enemy
from qbot.perception.view import Tracker, View
from qbot.perception.waves import Wave

EVERY = 3
"""Turns between waves. Waves of neighbouring turns teach much the same."""
CLOSE, FAR = 200.0, 400.0


def firepower(distance: float) -> float:
    """The thesis's rule: the further the target, the weaker and faster the bullet."""
    return 3.0 if distance < CLOSE else 1.9 if distance < FAR else 0.1


def wave_at(view: View, enemy: Enemy, power: float) -> Wave:
    """The wave of a bullet that is fired at the target now."""
    obs = view.obs
    return Wave(obs.time, obs.x, obs.y, power, view.bearing, enemy.pose, enemy.forward)


class GunWaves(Tracker):
    """Sends waves whether or not any gun fires. A gun learns from `arrived`, and may note `launched`."""

    def __init__(self, view: View) -> None:
        self.start_round()

    def start_round(self) -> None:
        self.launched: Wave | None = None
        """The wave that left on this turn."""
        self.arrived: list[tuple[Wave, float]] = []
        """The waves that reached the target on this turn, each with the guess factor that would have hit."""
        self._due: dict[int, list[tuple[Wave, Enemy]]] = defaultdict(list)

    def update(self, view: View) -> None:
        time, enemy = view.obs.time, view.enemy
        self.launched = None
        self.arrived = []
        for wave, target in self._due.pop(time, ()):
            self._follow(wave, target, time)
        if time % EVERY == 0 and enemy and enemy.pose.time == time and enemy.pose.energy > 0:
            self.launched = wave_at(view, enemy, firepower(view.distance))
            self._follow(self.launched, enemy, time)

    def _follow(self, wave: Wave, target: Enemy, time: int) -> None:
        pose = target.pose
        if time - pose.time > EVERY:
            return
        turns = wave.turns_to(pose)
        if turns < 1 and time > wave.time:
            self.arrived.append((wave, wave.guess_factor(math.atan2(pose.x - wave.x, pose.y - wave.y))))
        else:
            # No need to look again before the two can have met.
            wait = int(turns * wave.speed / (wave.speed + MAX_VELOCITY))
            self._due[time + max(1, wait)].append((wave, target))
