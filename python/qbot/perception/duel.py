"""The log of a duel, and the waves in both directions with their forecasts."""

import math
from dataclasses import dataclass
from inspect import unwrap

import numpy as np

from qbot.game import events as ev
from qbot.game import physics
from qbot.game.rules import HALF_ROBOT, ROBOT_SIZE
from qbot.perception.crossing import NOTHING, Ray, Span, touched
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.forecaster import Forecast, Forecaster, warm_up
from qbot.perception.forecast.layout import RING, THEM, US, WIDEST
from qbot.perception.forecast.network import shipped
from qbot.perception.track import Enemy
from qbot.perception.view import Tracker, View
from qbot.perception.waves import Wave

_damage = unwrap(physics.bullet_damage)

EVERYWHERE = (-WIDEST, WIDEST)


def ray(x: float, y: float, time: int, speed: float, heading: float) -> Ray:
    return x, y, float(time), speed, math.sin(heading), math.cos(heading)


def chance_by_luck(distance: float, escape: float) -> float:
    """That of hitting a robot with a bullet fired anywhere within its escape angle."""
    return min(1.0, 1.2 * HALF_ROBOT / (max(distance, 1.0) * abs(escape)))


class Log(Tracker):
    """Both robots' moves and shots on every turn of the battle on which the target was seen."""

    def __init__(self, view: View) -> None:
        self.rows = np.zeros((at.LOG_ROWS, at.COLUMNS))
        self.row = -1
        """The number of the latest row. The array is a ring."""
        self.field = float(view.rules.width), float(view.rules.height)
        self.start_round()

    def start_round(self) -> None:
        self.age = -1
        """How many rows lead up to this turn's without a gap; -1 if this turn has none."""
        self._enemy: Enemy | None = None
        self._time = -1

    def update(self, view: View) -> None:
        obs, enemy = view.obs, view.enemy
        if enemy is None or enemy.pose.time != obs.time:
            self.age = -1
            return
        self.age = self.age + 1 if enemy is self._enemy and obs.time == self._time + 1 else 0
        self._enemy, self._time = enemy, obs.time
        if self.age and view.fired:
            self.rows[self.row & RING, US + at.FIRED] = view.fired.power
        if self.age and view.new_waves and obs.others == 1:
            self.rows[self.row & RING, THEM + at.FIRED] = view.new_waves[0].power
        self.row += 1
        self.rows[self.row & RING] = (*obs[2:6], 0.0, *enemy.pose[1:5], 0.0, self.age, obs.time)


@dataclass(slots=True)
class Marksmanship:
    """A gun's record in this battle. Bullets that met other bullets do not count."""

    usual_skill: float
    shots: int = 0
    hits: int = 0
    luck: float = 0.0
    """The hits that random aim would have scored."""
    damage: float = 0.0
    distance: float = 450.0
    """The mean over recent shots."""

    def note(self, hit: bool, power: float, distance: float, escape: float) -> None:
        self.shots += 1
        self.hits += hit
        self.luck += chance_by_luck(distance, escape)
        self.damage += hit * _damage(power)
        self.distance += (distance - self.distance) / min(self.shots + 3, 100)

    @property
    def skill(self) -> float:
        """Hits for each one that luck would give."""
        return (self.hits + 4 * self.usual_skill) / (self.luck + 4)


@dataclass(slots=True, eq=False)
class Threat:
    """An enemy wave. `covered` holds those of its bullets that we have already stood in the way of.

    `centred` is the chance, known apart from the forecast, that it was fired straight at us.
    """

    wave: Wave
    forecast: Forecast
    ray: Ray
    covered: Span = NOTHING
    centred: float = 0.0


class Incoming(Tracker):
    """The enemy's waves in a duel, each with a forecast of where its bullet is."""

    def __init__(self, view: View) -> None:
        self.log = view.tracker(Log)
        self.forecaster = Forecaster(self.log.rows, US, self.log.field, shipped("dodge"))
        self.record = Marksmanship(0.8)
        self.threats: list[Threat] = []
        self.changed = False
        """Whether the threats or their forecasts changed on this turn."""
        warm_up(self.forecaster.weights)
        touched(NOTHING, ray(0.0, 0.0, 0, 1.0, 0.0), 0.0, 0.0, 0.0)

    def start_round(self) -> None:
        self.threats = []

    def update(self, view: View) -> None:
        obs, log = view.obs, self.log
        self.changed = bool(view.ended_waves or view.new_waves)
        if view.ended_waves:
            for threat in [threat for threat in self.threats if threat.wave in view.ended_waves]:
                self._settle(threat, view)
        if view.new_waves and log.age >= 0 and obs.others == 1:
            wave, row = view.new_waves[0], log.row - min(log.age, 2)
            x, y = log.rows[row & RING, THEM : THEM + 2].tolist()
            forecast = self.forecaster.conclude(self.forecaster.consult(row, x, y, wave.power))
            self.threats.append(Threat(wave, forecast, ray(wave.x, wave.y, wave.time, wave.speed, forecast.frame[2])))
        for threat in self.threats[:2]:
            threat.covered = touched(threat.covered, threat.ray, obs.x, obs.y, float(obs.time))

    def _settle(self, threat: Threat, view: View) -> None:
        self.threats.remove(threat)
        wave, forecast, bullet = threat.wave, threat.forecast, threat.wave.bullet
        factor = forecast.factor(bullet.heading) if bullet else math.nan
        watched, still = EVERYWHERE, forecast.situation[at.SPEED] == 0 and abs(forecast.situation[at.WAY + 1]) < 0.02
        if not any(type(event) is ev.BulletHitBullet and event.hit_bullet is bullet for event in view.obs.events):
            low, high = sorted(math.atan(tangent) / forecast.frame[3] for tangent in threat.covered)
            watched = (low, high) if threat.covered != NOTHING else (0.0, 0.0)
            if still and abs(view.obs.velocity) <= 1 and math.dist(wave.target[1:3], view.obs[2:4]) < HALF_ROBOT:
                self.record.damage += _damage(wave.power) if bullet else 0.0  # a sitting target is no test of skill
            else:
                self.record.note(bullet is not None, wave.power, wave.distance, wave.escape)
        elif still and self.forecaster.seen > 2:
            return  # Blocks by a shield would drown out all that tells how it aims at a moving robot.
        self.forecaster.settle(forecast, watched, factor, factor)
        if bullet:
            for other in self.threats:
                self.forecaster.conclude(other.forecast)


@dataclass(slots=True, eq=False)
class Shot:
    """One of our bullets. It has no forecast if some other gun aimed it."""

    id: int | None
    ray: Ray
    forecast: Forecast | None
    reach: float
    """How far it flies, as far as is known."""
    factor: float = math.nan
    """Its guess factor, once the enemy has seen it."""
    hit: bool = False
    visit: float = math.nan
    """The enemy's guess factor when the wave reached it."""


class Outgoing(Tracker):
    """Our bullets, and forecasts of where the enemy will be. A gun puts the one it aims by in `aimed`."""

    def __init__(self, view: View) -> None:
        self.log = view.tracker(Log)
        self.forecaster = Forecaster(self.log.rows, THEM, self.log.field, shipped("aim"))
        self.record = Marksmanship(1.6)
        self.start_round()
        warm_up(self.forecaster.weights)

    def start_round(self) -> None:
        self.shots: list[Shot] = []
        self.aimed: Forecast | None = None
        self.changed = False
        """Whether a bullet left or was stopped on this turn."""

    def update(self, view: View) -> None:
        obs, self.changed = view.obs, False
        if bullet := view.fired:
            wave = Wave(obs.time - 1, bullet.x, bullet.y, bullet.power, bullet.heading, view.me.pose, 1)
            aimed = self.aimed if self.aimed and self.aimed.row == self.log.row - 2 else None
            path = ray(wave.x, wave.y, wave.time, wave.speed, wave.bearing)
            self.shots.append(Shot(bullet.id, path, aimed, reach_in_field(path, self.log.field)))
            self.changed = True
        if len(obs.events) > len(obs.scans):
            for event in obs.events:
                if isinstance(event, ev.BulletHit | ev.BulletHitBullet):
                    self._stop(event)
        for shot in self.shots[:2]:
            self._follow(shot, view)

    def _stop(self, event: ev.BulletHit | ev.BulletHitBullet) -> None:
        for shot in self.shots:
            if shot.id == event.bullet.id:
                shot.reach = (event.time - 1 - shot.ray[2]) * shot.ray[3]
                shot.hit = isinstance(event, ev.BulletHit)
                shot.factor = shot.forecast.factor(event.bullet.heading) if shot.forecast else math.nan
                self.changed = True

    def _follow(self, shot: Shot, view: View) -> None:
        if view.enemy is None:
            self.shots.remove(shot)
            return
        x, y, time, speed = shot.ray[:4]
        there = view.enemy.pose
        distance = math.hypot(there.x - x, there.y - y)
        beyond = (view.obs.time - time + 1.5) * speed - distance
        if beyond > 0 and shot.forecast and math.isnan(shot.visit):
            shot.visit = shot.forecast.factor(math.atan2(there.x - x, there.y - y))
        if beyond < ROBOT_SIZE + 2 * speed:
            return
        self.shots.remove(shot)
        if shot.forecast:
            if shot.hit or math.isnan(shot.factor):
                self.record.note(shot.hit, shot.forecast.power, distance, shot.forecast.frame[3])
            self.forecaster.settle(shot.forecast, EVERYWHERE, shot.visit, shot.factor)


def reach_in_field(path: Ray, field: tuple[float, float]) -> float:
    """How far a bullet flies before a wall takes it, less its last step, on which it hits nothing."""
    gaps = (
        (size - start if step > 0 else start) / (abs(step) + 1e-9)
        for start, step, size in zip(path[:2], path[4:], field, strict=True)
    )
    return min(gaps) - path[3]
