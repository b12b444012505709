"""Everything that a brain knows of the round, brought up to date once a turn."""

import math
from inspect import unwrap
from typing import Any, TypeVar

from qbot.game import events as ev
from qbot.game import physics
from qbot.game.rules import RAM_DAMAGE, ROBOT_SIZE
from qbot.game.spec import Rules
from qbot.game.turn import Observation
from qbot.perception.track import EPSILON, Enemy, Pose, Track
from qbot.perception.waves import Wave

_damage, _refund = unwrap(physics.bullet_damage), unwrap(physics.bullet_refund)
_new = tuple.__new__

ZAP = 0.1
"""What every robot loses each turn once the round has been idle for too long."""
STALE = 16
"""Turns after which an unseen target gives way to any robot in sight."""
CLEARLY_NEARER = 0.75

T = TypeVar("T", bound="Tracker")


class Tracker:
    """Bookkeeping that several strategies share. Get the one instance from `View.tracker`."""

    def __init__(self, view: "View") -> None:
        """Comes before the battle, so slow preparation belongs here."""

    def start_round(self) -> None:
        """Comes before each round's first `update`."""

    def update(self, view: "View") -> None:
        """Comes every turn, before any strategy observes."""


class View:
    """Call `start_round`, then `update` with every observation."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._trackers: dict[type, Any] = {}
        self.start_round()

    def tracker(self, kind: type[T]) -> T:
        """The battle's one `kind`, made on the first call. Ask for it in `start_battle`."""
        if kind not in self._trackers:
            self._trackers[kind] = kind(self)
        tracker: T = self._trackers[kind]
        return tracker

    def start_round(self) -> None:
        self.obs = Observation(0, -1, *[0.0] * 8)  # type: ignore[arg-type]
        self.me = Track(Pose(-1, 0.0, 0.0, 0.0, 0.0, 0.0))
        self.enemies: dict[str, Enemy] = {}
        """The living robots that the radar has seen in this round."""
        self.enemy: Enemy | None = None
        """The target: in a melee, the nearest. None until one is seen."""
        self.bearing = 0.0
        """The heading from us to where the target was last seen."""
        self.distance = math.inf
        self.waves: list[Wave] = []
        """Enemy waves that may still hit us, oldest first."""
        self.new_waves: tuple[Wave, ...] = ()
        """Those detected on this turn."""
        self.ended_waves: tuple[Wave, ...] = ()
        """Those that passed us on this turn, or whose `bullet` was seen."""
        self.fired: ev.Bullet | None = None
        """The bullet that our last command fired."""
        self._zapping = False
        for tracker in self._trackers.values():
            tracker.start_round()

    def update(self, obs: Observation) -> None:
        pose = _new(Pose, obs[1:7])
        if self.obs.time < 0:
            self.me = Track(pose)
        else:
            self.me.add(pose)
        unexplained = self.obs.energy - obs.energy
        self.obs = obs
        self.new_waves = self.ended_waves = ()
        self.fired = None
        if len(obs.events) > len(obs.scans):
            unexplained += self._read_events(obs)
        # Our own loss gives the zap away. NaN, after a crash of unknown speed, leaves things as they were.
        if unexplained == unexplained:
            self._zapping = abs(unexplained - ZAP) < EPSILON
        if self._zapping:
            for enemy in self.enemies.values():
                enemy.explained -= ZAP
        for scan in obs.scans:
            if not scan.sentry:
                self._read_scan(obs, scan)
        if self.enemy:
            there = self.enemy.pose
            self.bearing = math.atan2(there.x - obs.x, there.y - obs.y)
            self.distance = math.hypot(there.x - obs.x, there.y - obs.y)
        for wave in self.waves[:2]:
            if wave.turns_to(pose) * wave.speed < -ROBOT_SIZE:
                self._end(wave)
        for tracker in self._trackers.values():
            tracker.update(self)

    def _read_events(self, obs: Observation) -> float:
        """Returns the energy that the events gave us."""
        gain = 0.0
        for event in obs.events:
            kind = type(event)
            if kind is ev.ScannedRobot:
                continue
            match event:
                case ev.BulletFired():
                    self.fired = event.bullet
                    gain -= event.bullet.power
                case ev.BulletHit():
                    self._explain(event.name, -_damage(event.bullet.power))
                    gain += _refund(event.bullet.power)
                case ev.HitByBullet():
                    self._explain(event.bullet.owner, _refund(event.bullet.power))
                    self._reveal(event.bullet, event.time)
                    gain -= _damage(event.bullet.power)
                case ev.BulletHitBullet():
                    self._reveal(event.hit_bullet, event.time)
                case ev.HitRobot():
                    self._explain(event.name, -RAM_DAMAGE)
                    gain -= RAM_DAMAGE
                case ev.HitWall():
                    gain = math.nan
                case ev.RobotDeath():
                    if self.enemies.pop(event.name, None) is self.enemy:
                        self.enemy, self.distance = None, math.inf
        return gain

    def _explain(self, name: str, gain: float) -> None:
        if name in self.enemies:
            self.enemies[name].explained += gain

    def _read_scan(self, obs: Observation, scan: ev.ScannedRobot) -> None:
        time, name, energy, bearing, distance, heading, velocity, _ = scan
        bearing += obs.heading
        x, y = obs.x + distance * math.sin(bearing), obs.y + distance * math.cos(bearing)
        pose = _new(Pose, (time, x, y, heading, velocity, energy))
        enemy = self.enemies.get(name)
        if enemy is None:
            enemy = self.enemies[name] = Enemy(name, pose, self.rules)
        elif time > enemy.pose.time and (power := enemy.see(pose, obs.others == 1)):
            self._add_wave(enemy, power)
        target = self.enemy
        if target is not enemy and (
            target is None or distance < CLEARLY_NEARER * self.distance or time - target.pose.time > STALE
        ):
            self.enemy, self.distance = enemy, distance

    def _add_wave(self, enemy: Enemy, power: float) -> None:
        # The bullet left a turn ago, along a heading that was chosen on the turn before that.
        origin = enemy.poses[-2]
        shooter, target = enemy.at(origin.time - 1), self.me.at(origin.time - 1)
        bearing = math.atan2(target.x - shooter.x, target.y - shooter.y)
        forward = self.me.forward if self.me.reversed_at <= target.time else -self.me.forward
        wave = Wave(origin.time, origin.x, origin.y, power, bearing, target, forward)
        self.waves.append(wave)
        self.new_waves += (wave,)

    def _reveal(self, bullet: ev.Bullet, time: int) -> None:
        def error(wave: Wave) -> float:
            # Two bullets that collide are both put back by up to a turn.
            flown = math.hypot(bullet.x - wave.x, bullet.y - wave.y)
            return abs(flown - wave.radius(time) + wave.speed / 2) + 10 * abs(bullet.power - wave.power)

        wave = min(self.waves, key=error, default=None)
        if wave and error(wave) < 2 * wave.speed + 10:
            wave.bullet = bullet
            self._end(wave)

    def _end(self, wave: Wave) -> None:
        self.waves.remove(wave)
        self.ended_waves += (wave,)
