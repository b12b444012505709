"""The movement and the gun that shield together, and hand over to others when the shield is down."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from qbot.game.events import HitByBullet
from qbot.game.rules import DECELERATION, GUN_TURN_RATE
from qbot.perception import Enemy, Tracker, View, Wave
from qbot.perception.duel import Incoming
from qbot.strategies.shielding.block import Block, find_block
from qbot.strategies.shielding.habits import AimHabit, sights
from qbot.strategies.shielding.record import Answer, ShieldRecord
from qbot.strategies.strategy import Aim, Drive, Gun, Movement

SIDESTEP = 0.4
"""Small enough for a gun that rounds our velocity to see none."""
FIRST_SIDESTEP = 22
"""Some guns lean to the side that we last moved to, so that is settled before they first fire."""
NEAREST, HEAD_START, ROOMY = 78.0, 14.0, 200.0
"""We leave this many turns before the enemy is too near to block, and come back only with room."""
TIME_TO_DODGE = 9
SAFE_TO_STOP = 0.09
PATIENCE = 14
"""Turns that the enemy may sit on a cool gun before we attack."""


@dataclass(slots=True)
class _Duty:
    sights: list[float]
    guess: int = -1
    due: float = math.inf
    """When our block should meet the bullet."""
    answer: Answer | None = None
    """Set once the bullet has got past."""


class Shield(Tracker):
    """While it is `up` we stand still. It drops when a bullet gets past, and rises where it is safe to stop."""

    def __init__(self, view: View) -> None:
        self.habit, self.record = AimHabit(), ShieldRecord()
        self._incoming = view.tracker(Incoming)
        self._hits = 0
        self.start_round()

    def start_round(self) -> None:
        self.up = False
        self.aim: Aim | None = None
        """What the gun must do on this turn, if anything."""
        self._duties: dict[Wave, _Duty] = {}
        self._block: Block | None = None
        self._back, self._time = 0.0, -2

    def update(self, view: View) -> None:
        self.aim = None
        for wave in view.ended_waves if self._duties else ():
            if duty := self._duties.pop(wave, None):
                self._close(view, wave, duty)

    def stand(self, view: View, enemy: Enemy) -> Drive | None:
        """How to move on this turn, or None while the shield is down."""
        obs = view.obs
        if self.up and obs.time == self._time + 1:
            self.up = self._holds(view, enemy)
        else:
            self.up, self._back, self._block = self._can_rise(view, enemy), 0.0, None
            self._duties = {} if self.up else self._duties
        self._time = obs.time
        if not self.up:
            return None
        self.aim = Aim(math.remainder(view.bearing - obs.gun_heading, math.tau))
        if self._back:
            back, block, self._back, self._block = self._back, self._block, 0.0, None
            self.aim = Aim(0.0, block.power) if block else self.aim
            return Drive(back)
        step = math.copysign(SIDESTEP, math.sin(obs.heading - view.bearing))
        waiting = [(wave, duty) for wave, duty in self._duties.items() if duty.due == math.inf]
        if waiting:
            self._answer(view, enemy, *waiting[0], step)
        elif obs.time > enemy.cool_at + PATIENCE or enemy.pose.energy == 0:
            self.aim = None
        if self._block or (obs.time == FIRST_SIDESTEP and obs.velocity == 0):
            self._back = -step
            return Drive(step)
        return Drive(
            0.0, 0.0 if abs(obs.velocity) > 1 else math.remainder(view.bearing + math.pi / 2 - obs.heading, math.pi)
        )

    def _answer(self, view: View, enemy: Enemy, wave: Wave, duty: _Duty, step: float) -> None:
        obs = view.obs
        duty.guess, heading = self.habit.best(wave, duty.sights)
        x, y = obs.x + step * math.sin(obs.heading), obs.y + step * math.cos(obs.heading)
        block, turns = find_block(wave, heading, x, y, obs.time + 1), wave.turns_to(view.me.pose)
        if block is None or (turns < TIME_TO_DODGE and obs.gun_heat > 3 * view.rules.gun_cooling_rate):
            duty.due = obs.time
            return
        turn = math.remainder(block.heading - obs.gun_heading, math.tau)
        self.aim = Aim(turn)
        watched = 1.5 < enemy.cool_at - obs.time < 3.5 and turns > TIME_TO_DODGE + 3  # it would aim at our sidestep
        if obs.gun_heat <= view.rules.gun_cooling_rate and abs(turn) < GUN_TURN_RATE and not watched:
            self._block, duty.due = block, block.time

    def _holds(self, view: View, enemy: Enemy) -> bool:
        obs = view.obs
        for wave in view.new_waves:
            if abs(wave.target.velocity) > 1 or math.dist(wave.target[1:3], obs[2:4]) > 1:
                return False
            self._duties[wave] = _Duty(sights(wave, enemy))
        for duty in self._duties.values():
            if obs.time >= duty.due and duty.answer is None:
                duty.answer = self.record.answer()
                self.record.miss(duty.answer)
                if duty.answer is Answer.DODGE:
                    self.habit.doubt(duty.guess)
        if _crowded(view, enemy, NEAREST):
            self.record.miss()
            return False
        # A hit that we stood for may have changed our mind about the bullets behind it.
        answers = [duty.answer for duty in self._duties.values() if duty.answer]
        dodges = Answer.DODGE in answers or (
            answers and self.record.hits > self._hits and self.record.answer() is Answer.DODGE
        )
        self._hits = self.record.hits
        return not (dodges or _outlasted(view, enemy))

    def _can_rise(self, view: View, enemy: Enemy) -> bool:
        obs = view.obs
        if obs.time < FIRST_SIDESTEP and obs.velocity == 0:
            return not _crowded(view, enemy, NEAREST + 20)
        # It must aim its next shot at a robot that has already stopped, and our gun must cool in time.
        spare = max(enemy.cool_at - obs.time, 0) + view.distance / 20 - TIME_TO_DODGE
        stops_in_time = not -PATIENCE < enemy.cool_at - obs.time < abs(obs.velocity) / DECELERATION + 3
        if not stops_in_time or obs.gun_heat > spare * view.rules.gun_cooling_rate:
            return False
        if _crowded(view, enemy, ROOMY) or _outlasted(view, enemy):
            return False
        slide = obs.velocity * max(abs(obs.velocity) / DECELERATION - 1, 0) / 2
        x, y = obs.x + slide * math.sin(obs.heading), obs.y + slide * math.cos(obs.heading)
        risk = 0.0
        for threat in self._incoming.threats:
            dx, dy = x - threat.wave.x, y - threat.wave.y
            factor = np.array([threat.forecast.factor(math.atan2(dx, dy))])
            risk += threat.forecast.hit_chances(factor, 0.85 * math.hypot(dx, dy))[0]
        return risk < SAFE_TO_STOP

    def _close(self, view: View, wave: Wave, duty: _Duty) -> None:
        if wave.bullet is None:
            return
        self.habit.learn(wave, duty.sights, wave.bullet.heading)
        if any(type(event) is HitByBullet for event in view.obs.events):
            self.record.hit(self.habit.explained, duty.answer)
        elif duty.answer is None:
            self.record.block()


def _crowded(view: View, enemy: Enemy, nearest: float) -> bool:
    approach = -enemy.pose.velocity * math.cos(enemy.pose.heading - view.bearing)
    # Before the guns cool, many robots drive at us only because they have not yet turned.
    return view.distance < nearest + HEAD_START * max(approach, 0.0) * (view.obs.time > FIRST_SIDESTEP)


def _outlasted(view: View, enemy: Enemy) -> bool:
    """Against the weakest bullets a block saves no energy, so we need a lead to win by waiting."""
    return view.obs.energy < (
        enemy.pose.energy + 2 if enemy.power < 0.12 else 0.1 * enemy.pose.energy / enemy.power + 1
    )


class ShieldMovement(Movement):
    """Stands still for `ShieldGun`. `otherwise` drives while the shield is down, and must be in the crew too."""

    name = "shield"

    def __init__(self, otherwise: Movement) -> None:
        self.otherwise = otherwise

    def start_battle(self, view: View, rng: Generator) -> None:
        self._shield = view.tracker(Shield)

    def drive(self, view: View) -> Drive:
        drive = self._shield.stand(view, view.enemy) if view.enemy and view.obs.scans else None
        return drive or self.otherwise.drive(view)


class ShieldGun(Gun):
    """Shoots bullets down for `ShieldMovement`. `otherwise` attacks when there are none, or the shield is down."""

    name = "shield"

    def __init__(self, otherwise: Gun) -> None:
        self.otherwise = otherwise

    def start_battle(self, view: View, rng: Generator) -> None:
        self._shield = view.tracker(Shield)

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        return self.otherwise.heading(view, enemy, power)

    def aim(self, view: View, drive: Drive) -> Aim:
        return self._shield.aim or self.otherwise.aim(view, drive)
