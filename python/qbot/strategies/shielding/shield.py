"""The movement and the gun that shield together, and hand over to others when the shield is down."""

import math

import numpy as np
from numpy.random import Generator

from qbot.game.events import HitByBullet
from qbot.game.rules import ACCELERATION, GUN_TURN_RATE
from qbot.perception import Enemy, Tracker, View
from qbot.perception.duel import Incoming, Threat
from qbot.strategies.planning.planner import Planner
from qbot.strategies.shielding import room
from qbot.strategies.shielding.block import find_block
from qbot.strategies.shielding.duty import LEAST_STEP, Duty, clockwise
from qbot.strategies.shielding.habits import AimHabit, sights
from qbot.strategies.shielding.record import Answer, ShieldRecord
from qbot.strategies.strategy import Aim, Drive, Gun, Movement

FIRST_STEP = 16
"""On this turn we step out and back, so that a gun which remembers our last direction has one from the start."""
ECHO = 20.0
"""How many times over a gun that extrapolates may repeat one of our steps."""
SETTLING = 130
"""Turns of standing after which most guns have forgotten that we moved."""
STILL_CENTRED = 0.5
"""The chance that a bullet which got past is coming straight at us, whatever the forecast says."""
REST, FAR = 0.09, 650.0
"""For the planner, while we look for a place to stop."""
PATIENCE, LONGEST_WAIT = 14, 150.0
"""Turns that the enemy may sit on a cool gun before we attack, and the most that its habit of waiting adds."""
STURDY, STEADY = 45.0, 20
"""The energy that we need to take a hit or to attack, and the run of blocks that we need to attack."""
LAST_MOMENT, TIME_TO_WAIT = 8, 12
"""Turns left to a bullet, below which its block waits neither for a lesson nor for the enemy to finish aiming."""


class Shield(Tracker):
    """While it is `up` we stand still. It drops when a bullet gets past, and rises where it is safe to stop."""

    def __init__(self, view: View) -> None:
        self.habit, self.record = AimHabit(), ShieldRecord()
        self._incoming, self._planner = view.tracker(Incoming), view.tracker(Planner)
        self._still = SETTLING
        self._stepped = LEAST_STEP
        """About our longest recent step."""
        self._waited = 0.0
        """About the longest that the enemy has lately sat on a cool gun, and then fired."""
        find_block((0.0, 0.0, 0.0, 11.0, 0.0, 1.0), 1.0, 1.0, 100.0, 0)
        self.habit.warm_up()
        room.warm_up()
        self.start_round()

    def start_round(self) -> None:
        self.up = False
        self.aim: Aim | None = None
        """What the gun must do on this turn, if anything."""
        self._duties: list[Duty] = []
        self._power = self._step = 0.0
        self._time, self._cool_at = -2, math.inf
        self.record.heal(self._incoming.record.damage)

    def update(self, view: View) -> None:
        self.aim = None
        self._still = self._still + 1 if abs(view.obs.velocity) <= ACCELERATION else 0
        if view.new_waves and view.enemy:
            self._waited = min(max(0.97 * self._waited, view.obs.time - self._cool_at - 1), LONGEST_WAIT)
            self._cool_at = view.enemy.cool_at
        if view.ended_waves:
            for duty in [duty for duty in self._duties if duty.wave in view.ended_waves]:
                self._duties.remove(duty)
                self._close(view, duty)

    def stand(self, view: View, enemy: Enemy) -> Drive | None:
        """How to move on this turn, or None if that is left to another movement."""
        obs = view.obs
        self.up = self.up and obs.time == self._time + 1 and self._holds(view, enemy)
        self._time = obs.time
        if self.up:
            return self._guard(view, enemy)
        for duty in self._duties:
            if threat := self._threat(duty):
                threat.centred = 0.0 if duty.answer is Answer.WILD else STILL_CENTRED
        if not room.may_stop(view, enemy):
            return None
        if view.waves or obs.velocity:
            drive = self._planner.drive(view, enemy, FAR, 0.0, REST)
            if not self._planner.resting:
                self.aim = None if room.can_spare_gun(view, enemy) else _at_enemy(view)
                return drive
        self.up, self._step, self._power, self._duties = True, 0.0, 0.0, []
        self.record.stops += self._still < 3
        return self._guard(view, enemy)

    def _guard(self, view: View, enemy: Enemy) -> Drive:
        obs, self.aim = view.obs, _at_enemy(view)
        if self._power:
            self.aim, self._power = Aim(0.0, self._power), 0.0
            return Drive(-self._step)
        if obs.time in (FIRST_STEP, FIRST_STEP + 1):
            return Drive(clockwise(view, LEAST_STEP if obs.time > FIRST_STEP else -LEAST_STEP))
        if obs.gun_heat <= view.rules.gun_cooling_rate * 2:
            waiting = [duty for duty in self._duties if duty.waiting]
            for duty in waiting:
                if not duty.hopeless and self._take_aim(view, enemy, duty):
                    break
            if self._power:
                return Drive(self._step)
            if not waiting and self._may_attack(view, enemy):
                self.aim = None
        side_on = math.remainder(view.bearing + math.pi / 2 - obs.heading, math.pi)
        return Drive(0.0, 0.0 if abs(obs.velocity) > ACCELERATION else side_on)

    def _take_aim(self, view: View, enemy: Enemy, duty: Duty) -> bool:
        """Returns False if the gun is better spent on a later bullet."""
        obs, turns = view.obs, duty.wave.turns_to(view.me.pose)
        earlier = self._duties[: self._duties.index(duty)]
        if turns > LAST_MOMENT and any(other.answer is Answer.LEARN for other in earlier):
            return True  # that one is about to show us how it aims
        block, step = duty.plan(view, self.habit)
        if duty.hopeless:
            return False
        turn = math.remainder(block[0] - obs.gun_heading, math.tau)
        self.aim = Aim(turn)
        watched = step and 1.5 < enemy.cool_at - obs.time < 3.5 and turns > TIME_TO_WAIT
        if obs.gun_heat <= view.rules.gun_cooling_rate and abs(turn) < GUN_TURN_RATE and not watched:
            self._power, self._step, self._stepped = block[1], step, max(self._stepped, abs(step))
            duty.launch(block)
        return True

    def _may_attack(self, view: View, enemy: Enemy) -> bool:
        obs, spare = view.obs, room.can_spare_gun(view, enemy)
        if enemy.pose.energy == 0 or obs.time - enemy.cool_at - PATIENCE > (0 if spare else self._waited):
            return True
        # Points matter only once the enemy has some, and they are worth no risk to the shield.
        if not self._incoming.record.damage or self.record.run < STEADY or obs.energy < STURDY:
            return False
        return enemy.power > 0.55 and spare

    def _holds(self, view: View, enemy: Enemy) -> bool:
        obs = view.obs
        for wave in view.new_waves:
            if abs(wave.target.velocity) > ACCELERATION or math.dist(wave.target[1:3], obs[2:4]) > 1.5:
                return False
            self._duties.append(Duty(wave, sights(wave, enemy), self._still < SETTLING))
        for duty in self._duties:
            if failed := obs.time >= duty.due:
                self.habit.doubt(duty.straight, *duty.spent[-1])
                duty.due = math.inf
            if duty.answer is None and duty.waiting and duty.is_past(view, self.habit, failed):
                duty.answer = self.record.answer(self._centred(duty), duty.stirred)
                if duty.answer is Answer.LEARN and obs.energy < STURDY:
                    duty.answer = Answer.DODGE
                self.record.miss(duty.answer, duty.stirred)
                if duty.answer is Answer.DODGE:
                    return False
        # A hit that we did not expect says that the bullets behind it are as well aimed.
        exposed = self.record.stung and any(duty.answer and duty.waiting and duty.hopeless for duty in self._duties)
        if exposed or not room.may_stay(view, enemy):
            self.record.miss(Answer.DODGE)
            return False
        return not room.outlasted(view, enemy)

    def _threat(self, duty: Duty) -> Threat | None:
        return next((threat for threat in self._incoming.threats if threat.wave is duty.wave), None)

    def _centred(self, duty: Duty) -> float:
        """The forecast's chance that the bullet is coming straight at us."""
        threat = self._threat(duty)
        return float(threat.forecast.hit_chances(np.zeros(1), duty.wave.distance)[0]) if threat else 1.0

    def _close(self, view: View, duty: Duty) -> None:
        if (bullet := duty.wave.bullet) is None:
            return
        self.habit.learn(duty.straight, bullet.heading, duty.guess, ECHO * self._stepped / duty.wave.distance)
        self._stepped *= 0.97
        if any(type(event) is HitByBullet and event.bullet is bullet for event in view.obs.events):
            self.record.hit(self.habit.riddle, duty.answer, duty.stirred)
        elif self.up:
            self.record.block()


def _at_enemy(view: View) -> Aim:
    return Aim(math.remainder(view.bearing - view.obs.gun_heading, math.tau))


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
