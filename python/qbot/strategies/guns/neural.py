"""A GuessFactor gun whose statistics are a neural network: the thesis's first suggestion for further work."""

import math

import numpy as np

from qbot.game.rules import HALF_ROBOT, MAX_VELOCITY
from qbot.learning.problem import Floats, Problem, State
from qbot.perception import Enemy, GunWaves, View, Wave
from qbot.perception.gun_waves import FAR, wave_at
from qbot.strategies.strategy import Gun

FACTORS = np.linspace(-1.0, 1.0, 25)
_FEATURES = 8
_TYPICAL_CHANCE = 0.2


class NeuralGun(Gun):
    """The network values each guess factor by its chance of a hit, from the target's unsegmented motion.

    A wave that arrives shows what every factor would have earned, so all of them learn from it, and then
    from a few earlier waves, which keeps the network from following only the latest moments.
    """

    name = "neural"
    hidden = 16
    alpha = 0.002
    replay = 4
    memory = 2000

    def start_battle(self, view: View, rng: np.random.Generator) -> None:
        from qbot.learning.network import Network  # its kernels cost time that the other guns need not pay

        self._waves = view.tracker(GunWaves)
        self._rules = view.rules
        self._rng = rng.spawn(1)[0]
        self._network = Network(Problem((1,), (len(FACTORS),), _FEATURES, _TYPICAL_CHANCE), self.hidden, self._rng)
        self._network.order_actions(steepness=4.0)
        self._lessons: list[tuple[Floats, Floats]] = []
        self._network.fit(np.zeros(_FEATURES), self._network.values(State(0, np.zeros(_FEATURES))), 0.0)

    def start_round(self) -> None:
        self._flying: dict[Wave, Floats] = {}

    def observe(self, view: View) -> None:
        if self._waves.launched and view.enemy:
            self._flying[self._waves.launched] = self._features(self._waves.launched, view.enemy)
        for wave, factor in self._waves.arrived:
            half_width = HALF_ROBOT / (wave.distance * wave.escape)
            hits = np.exp(-0.5 * ((FACTORS - factor) / max(half_width, 0.08)) ** 2)
            self._lessons.append((self._flying.pop(wave), hits))
            del self._lessons[: -self.memory]
            earlier = (self._rng.random(self.replay) * len(self._lessons)).astype(int).tolist()
            for index in (*earlier, -1):
                self._network.fit(*self._lessons[index], self.alpha)

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        wave = wave_at(view, enemy, power)
        if not self._lessons or enemy.pose.energy == 0:
            return wave.bearing
        chances = self._network.values(State(0, self._features(wave, enemy)))
        return wave.heading(float(FACTORS[chances.argmax()]))

    def _features(self, wave: Wave, enemy: Enemy) -> Floats:
        flight = wave.distance / wave.speed
        return np.array(
            (
                min(wave.distance / FAR, 2) - 1,
                2 * wave.lateral_velocity / MAX_VELOCITY - 1,
                wave.advancing_velocity / MAX_VELOCITY,
                max(-1.0, min(1.0, abs(enemy.pose.velocity) - abs(enemy.poses[-2].velocity))),
                min((wave.time - enemy.reversed_at) / flight, 2) - 1,
                2 * self._room(wave, 1) - 1,
                2 * self._room(wave, -1) - 1,
                (wave.power - 1.5) / 1.5,
            )
        )

    def _room(self, wave: Wave, direction: int) -> float:
        """How much of its way to guess factor `direction` the target can go before it meets a wall."""
        heading = wave.bearing + direction * wave.side * math.pi / 2
        reach = wave.distance * wave.escape
        room = 1.0
        for at, step, size in (
            (wave.target.x, reach * math.sin(heading), self._rules.width),
            (wave.target.y, reach * math.cos(heading), self._rules.height),
        ):
            gap = (size - at if step > 0 else at) - HALF_ROBOT
            room = min(room, gap / (abs(step) + 1e-9))
        return room
