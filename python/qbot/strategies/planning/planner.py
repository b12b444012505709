"""The one plan that a robot's movement follows and its gun may shade."""

import math
from inspect import unwrap

import numpy as np

from qbot.game import physics
from qbot.game.rules import HALF_ROBOT
from qbot.perception import Enemy, Tracker, View
from qbot.perception.crossing import Ray
from qbot.perception.duel import Incoming, Outgoing, reach_in_field
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.layout import BINS, Doubles
from qbot.perception.forecast.mixture import WEIGHT
from qbot.perception.habits import Habits
from qbot.strategies.planning import dangers, paths
from qbot.strategies.planning.paths import HORIZON
from qbot.strategies.planning.search import DICE, search
from qbot.strategies.strategy import Drive

_damage, _speed, _heat = unwrap(physics.bullet_damage), unwrap(physics.bullet_speed), unwrap(physics.gun_heat)

WAVES = 4
ROUTINE, THOROUGH, FOR_SHADE = 15, 70, 90
"""How many plans are tried on an ordinary turn, when there is news, and when a shot is being aimed."""
SHORTEST = 26
PATIENCE = 0.994
"""What a hit is worth for each turn that it lies ahead: there is time to find a better plan."""
CAUTION = 0.13
"""The weight of the shots that have not been fired yet, beside those that have."""
SHARPNESS = 1.3
"""The power to which a forecast is raised. It is fitted to blurred headings, so its peaks are too low."""


class Planner(Tracker):
    """A movement calls `drive`. On the same turn a gun may then call `shaded_costs` and `commit`."""

    def __init__(self, view: View) -> None:
        self.rng = np.random.default_rng(0)
        self.incoming, self.outgoing = view.tracker(Incoming), view.tracker(Outgoing)
        self._habits = view.tracker(Habits)
        self._field = self.incoming.log.field
        self._plans = np.zeros((FOR_SHADE, HORIZON, paths.STICK + 1))
        self._costs, self._spans = np.zeros(FOR_SHADE), np.zeros((FOR_SHADE, WAVES, 2))
        self._sums = np.zeros((WAVES, dangers.FINE + 1))
        self.path = np.zeros((HORIZON + 1, paths.COST + 1))
        self._scene = np.ones(paths.SCENE)
        self.start_round()
        self._warm_up()

    def _warm_up(self) -> None:
        self._search(2, 0)
        paths.controls((0.0, 0.0, 0.0, 0.0), self._plan, 0, self._field)
        dangers.shade(np.ones((1, dangers.WAVE_COLUMNS)), 0, np.ones(BINS, np.float32), np.ones((0, 7)), self._sums)
        self.shaded_costs((0.0, 0.0, 0.0, 1.0), np.zeros(1))
        self.start_round()

    def start_round(self) -> None:
        self.time = -2
        """The last turn on which the plan was followed."""
        self._plan = np.tile([0.0, 1.0, 1.0, 0.0, 120.0], (HORIZON, 1))
        self._waves = np.zeros((0, dangers.WAVE_COLUMNS))
        self._coming: list[tuple[float, ...]] = []
        self._stale = True
        self._scene[paths.PROMISED :] = self._farsighted_until = 0

    def drive(self, view: View, enemy: Enemy, distance: float, flatten: float, rest: float = 0.0) -> Drive:
        """`distance` is the one to keep. `flatten` is the part of the danger that lies where we went before.

        `rest` is the cost, in hits, of each shot that is aimed before we have come to a stop.
        """
        obs, there = view.obs, enemy.pose
        news = self.incoming.changed or obs.time != self.time + 1
        self.time = obs.time
        if news or self._stale or self.outgoing.changed:
            self._read_waves(flatten)
        self._plan[:-1] = self._plan[1:]
        step = there.velocity * math.sin(there.heading), there.velocity * math.cos(there.heading)
        self.path[0] = (*obs[2:6], there.x, there.y, *step, 0.0)
        self._set_scene(view, enemy, distance, self._weigh_waves(view), rest)
        self._search(THOROUGH if news else 2 * ROUTINE if rest else ROUTINE, 0)
        return Drive(*paths.controls(obs[2:6], self._plan, 0, self._field))

    @property
    def resting(self) -> bool:
        """Whether we stand still, and plan to stay."""
        return not self.path[: int(self._scene[paths.STEPS]) + 1, 3].any()

    def shaded_costs(self, gun: tuple[float, float, float, float], headings: Doubles) -> Doubles:
        """What our path would cost after a shot on each heading. `gun` is its x, y, time and speed."""
        self._search(FOR_SHADE, 1)
        costs, self._shaded = dangers.best_shaded(self._waves, self._sums, self._costs, self._spans, gun, headings)
        return costs

    def commit(self, choice: int, bullet: Ray) -> None:
        """Takes up the plan for the heading numbered `choice`, and counts on the shadow of its bullet."""
        self._plan[:] = self._plans[int(self._shaded[choice])]
        self._coming = [(*bullet, reach_in_field(bullet, self._field))]
        self._stale = True

    def look_ahead(self) -> Doubles:
        """Our x and y now and on each planned turn. For a while, plans reach as far ahead as they can."""
        self._farsighted_until = self.time + HORIZON
        return self.path[: int(self._scene[paths.STEPS]) + 1, :2]

    def promise(self, step: int) -> None:
        """Makes later plans pass where this one is on that step, unless that is too dangerous."""
        promises = self._scene[paths.PROMISED :].reshape(-1, 3)
        promises[promises[:, 0].argmin()] = (self.time + step, *self.path[step, :2])

    def _search(self, tries: int, fixed: int) -> None:
        dice, tried = self.rng.random((tries, DICE)), (self._plans, self._costs, self._spans)
        search(self._plan, self.path, fixed, self._scene, self._field, self._waves, self._sums, dice, *tried)

    def _read_waves(self, flatten: float) -> None:
        threats = self.incoming.threats[:WAVES]
        bullets = np.array([(*shot.ray, shot.reach) for shot in self.outgoing.shots] + self._coming).reshape(-1, 7)
        self._stale, self._coming = bool(self._coming), []
        self._waves = np.zeros((len(threats), dangers.WAVE_COLUMNS))
        for index, threat in enumerate(threats):
            forecast, chances = threat.forecast, threat.forecast.chances**SHARPNESS
            chances /= chances.sum()
            if flatten:
                chances = (1 - flatten) * chances + flatten / BINS * forecast.sheet[:, at.SHOT_VISIT]
            if threat.centred:
                aside = at.CENTRES * forecast.frame[3] * threat.wave.distance / HALF_ROBOT
                near = np.exp(-(aside**2), dtype=np.float32)
                chances = (1 - threat.centred) * chances + threat.centred / (near.sum() + 1e-6) * near
            self._waves[index, : dangers.WEIGHT] = (*threat.ray, forecast.frame[3])
            dangers.shade(self._waves, index, chances, bullets, self._sums)

    def _weigh_waves(self, view: View) -> float:
        """Returns the turns until the last of them arrives."""
        last = 0.0
        for row, threat in zip(self._waves, self.incoming.threats, strict=False):
            turns = threat.wave.turns_to(view.me.pose)
            weight = _damage(threat.wave.power) / 10 * PATIENCE ** max(turns, 0.0)
            row[dangers.WEIGHT :] = (weight, *threat.covered)
            last = max(last, turns)
        return last

    def _set_scene(self, view: View, enemy: Enemy, distance: float, last_wave: float, rest: float) -> None:
        now, cycle = view.obs.time, _heat(enemy.power) / view.rules.gun_cooling_rate
        damage = max(_damage(enemy.power) / 10, 0.3)
        caution = CAUTION * min(max(self.incoming.record.skill, 0.4), 1.2) * damage / 14
        weights = self.incoming.forecaster.record[WEIGHT].tolist()
        head_on, leading = weights[at.HEAD_ON] / sum(weights), sum(weights[at.LEAD : at.MEAN_SPEED]) / sum(weights)
        next_shot = max(math.ceil(enemy.cool_at - now - 1e-6), 0) if enemy.pose.energy else HORIZON
        steps = HORIZON if now < self._farsighted_until else min(max(last_wave + 6, SHORTEST), HORIZON)
        self._scene[: paths.PROMISED] = (
            *(now, steps, max(0.8 * self._habits.closing, 0.0), caution, distance),
            *(next_shot, math.ceil(cycle), _speed(enemy.power), 0.2 + 0.6 * head_on, 0.2 + 0.6 * leading, damage),
            rest * damage,
        )
