"""The champion's gun."""

import math

import numpy as np
from numpy.random import Generator

from qbot.game.physics import bullet_damage
from qbot.game.rules import GUN_TURN_RATE, MAX_FIREPOWER, MIN_FIREPOWER
from qbot.perception import Enemy, View
from qbot.perception.duel import Incoming, Outgoing, chance_by_luck, ray
from qbot.perception.forecast.forecaster import Forecast
from qbot.perception.steering import advance
from qbot.strategies.guns.firepower import best_power, killing_power
from qbot.strategies.planning.planner import Planner
from qbot.strategies.strategy import Aim, Drive, Gun

FACTORS = np.linspace(-1.05, 1.05, 85)
RESERVE = 0.2
"""The energy that we never fire."""
BOLDNESS, DEPTH = 1.25, 1.2
"""By these we overstate our skill and our energy. The random walk is timid: it never changes its firepower later."""


class ForecastGun(Gun):
    """Fires where the forecast puts the enemy, with the firepower that promises the best share of the score.

    Beside `PathSurfing` it trades some of its chance to hit for a bullet that shades our path; `shade` is
    how much that counts. `powers` are the least and the most that it should choose.
    No two shots are aimed quite alike, so they cannot be shielded against.
    """

    name = "forecast"

    def __init__(self, shade: float = 1.2, powers: tuple[float, float] = (MIN_FIREPOWER, MAX_FIREPOWER)) -> None:
        self.shade, self.powers = shade, powers

    def start_battle(self, view: View, rng: Generator) -> None:
        self._rng = rng
        self._ours, self._theirs, self._planner = view.tracker(Outgoing), view.tracker(Incoming), view.tracker(Planner)
        self._log = self._ours.log
        self._power = best_power(100.0, 100.0, (1.0, 1.0, 1.0, 400.0, 0.1, 0.5), 1.0, 400.0)
        self._promise = self._usual_promise = 2.0
        advance((0.0, 0.0, 0.0, 0.0), 0.0, 0.0, 0.0, self._log.field)
        bullet_damage(killing_power(1.0))

    def start_round(self) -> None:
        self._aimed_at, self._lead = -2, 0.0

    def _share(self, view: View) -> float:
        """About our share of the score so far, supposing that we win nine rounds in ten."""
        rounds = view.obs.round + 1
        ours, theirs = 1.2 * self._ours.record.damage + 54 * rounds + 100, self._theirs.record.damage + 3 * rounds + 20
        return min(max(ours / (ours + theirs), 0.5), 0.95)

    def power(self, view: View, enemy: Enemy) -> float:
        ours, theirs, energy = self._ours.record, self._theirs.record, view.obs.energy
        usual = max(0.8 * ours.distance + 0.2 * view.distance, 60.0)
        skill = BOLDNESS * ours.skill
        odds = skill, theirs.skill, enemy.power, usual, float(view.rules.gun_cooling_rate), self._share(view)
        skill *= (self._promise / self._usual_promise) ** 0.8
        power = best_power(DEPTH * energy, enemy.pose.energy, odds, skill, max(view.distance, 40.0))
        power = min(max(power, min(self.powers[0], energy / 15)), self.powers[1])
        return min(power, killing_power(enemy.pose.energy), energy - RESERVE)

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        if self._log.age < 0 or enemy.pose.energy == 0:
            return view.bearing
        forecast = self._forecast(view.obs.x, view.obs.y, power)
        chances = forecast.hit_chances(FACTORS, view.distance)
        # How good this chance is beside our usual ones tells `power` when a heavy bullet is worth it.
        self._promise = float(chances.max()) / chance_by_luck(view.distance, forecast.frame[3])
        self._usual_promise += (self._promise - self._usual_promise) / 30
        return forecast.frame[2] + forecast.frame[3] * float(FACTORS[chances.argmax()])

    def aim(self, view: View, drive: Drive) -> Aim:
        obs, enemy = view.obs, view.enemy
        if enemy is None:
            return Aim()
        turn = math.remainder(view.bearing + self._lead - obs.gun_heading, math.tau)
        turns_left = obs.gun_heat / view.rules.gun_cooling_rate
        if obs.gun_heat == 0 and self._aimed_at == obs.time - 1 and abs(obs.gun_turn_remaining) < 1e-3:
            self._lead = 0.0
            return Aim(turn, min(self._power, obs.energy - RESERVE / 2) if obs.energy > RESERVE else None)
        if turns_left > 2.5 or (power := self.power(view, enemy)) < MIN_FIREPOWER:
            return Aim(turn)
        if turns_left > 1.5:
            self._lead = math.remainder(self.heading(view, enemy, min(max(power, 1.0), 2.0)) - view.bearing, math.tau)
            return Aim(math.remainder(view.bearing + self._lead - obs.gun_heading, math.tau))
        self._aimed_at, self._power = obs.time, power
        x, y = advance(obs[2:6], *drive, self._log.field)[:2]
        if self._log.age < 0 or enemy.pose.energy == 0:
            heading = math.atan2(enemy.pose.x - x, enemy.pose.y - y)
        else:
            heading = self._final_heading(view, x, y)
        return Aim(math.remainder(heading - obs.gun_heading, math.tau))

    def _forecast(self, x: float, y: float, power: float) -> Forecast:
        forecaster = self._ours.forecaster
        return forecaster.conclude(forecaster.consult(self._log.row, x, y, power))

    def _final_heading(self, view: View, x: float, y: float) -> float:
        obs, planner = view.obs, self._planner
        forecast = self._ours.aimed = self._forecast(x, y, self._power)
        _, _, bearing, scale, speed = forecast.frame
        factors = FACTORS + self._rng.uniform(-0.0125, 0.0125)
        turns = math.remainder(bearing - obs.gun_heading, math.tau) + scale * factors
        # A hit of ours is worth less than one of theirs, the more so the further ahead we are.
        share = self._share(view)
        worth = bullet_damage(self._power) / 10 * min(0.2 + (1 - share) / share, 1.0)
        values = worth * forecast.hit_chances(factors, view.distance)
        shading = self.shade and planner.time == obs.time and self._theirs.threats
        if shading:
            values -= self.shade * planner.shaded_costs((x, y, obs.time + 1.0, speed), obs.gun_heading + turns)
        # A heading that the gun cannot reach in time would delay the shot.
        values -= (np.abs(turns) > GUN_TURN_RATE) * (0.1 * worth + 0.05)
        choice = int(values.argmax())
        heading = obs.gun_heading + float(turns[choice])
        self._lead = scale * float(factors[choice])
        if shading:
            planner.commit(choice, ray(x, y, obs.time + 1, speed, heading))
        return heading
