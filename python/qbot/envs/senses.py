"""The observations, actions and rewards of `Qbot/Duel-v0`, for one duel on either engine and for batches."""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from qbot.engines.sim.compiling import bind, entry, hot
from qbot.engines.sim.orders import Orders
from qbot.engines.sim.state import records
from qbot.errors import InputError
from qbot.game import events as ev
from qbot.game.geometry import project, relative_angle, rough_direction
from qbot.game.physics import bullet_damage
from qbot.game.results import RoundResult
from qbot.game.rules import GUN_TURN_RATE, MAX_FIREPOWER, MAX_TURN_RATE, MAX_VELOCITY, RADAR_TURN_RATE, START_GUN_HEAT
from qbot.game.turn import Command, Observation
from qbot.jit import kernel

ACTIONS = ("velocity", "turn", "gun", "radar", "fire")
FEATURES = (
    *("x", "y", "heading_sine", "heading_cosine", "velocity", "energy", "gun_heat", "gun_ready"),
    *("damage_dealt", "damage_taken", "bumped"),
    *("freshness", "distance", "bearing_sine", "bearing_cosine"),
    *("gun_offset", "gun_turn", "radar_offset", "radar_turn"),
    *("enemy_energy", "enemy_energy_drop", "lateral_velocity", "advancing_velocity"),
)
POINTS_PER_REWARD = 100.0
_FIRST_OF_THE_ENEMY, _FEATURE_COUNT = FEATURES.index("freshness"), len(FEATURES)
_MOST_ENERGY, _MOST_DAMAGE = 200.0, 16.0

Status = tuple[float, float, float, float, float, float, float, float, float, float]
"""Our time, x, y, the heading's sine and cosine, velocity, energy, gun heading, gun heat and radar heading."""
Scan = tuple[float, float, float, float, float]
"""The enemy's energy, x and y, and its velocity along each."""
News = tuple[float, float, float]
"""This turn's bullet damage dealt and taken, and 1 if we hit a wall or a robot."""
NO_SCAN = (-1.0, 0.0, 0.0, 0.0, 0.0)


class Memory:
    """A record of where the enemy was last scanned, and of the reward so far."""

    seen_at: float
    """-1 until the first scan."""
    x: float
    y: float
    velocity_x: float
    velocity_y: float
    energy: float
    energy_drop: float
    field_diagonal: float
    paid: float
    """Points that have been given as reward."""


def observation_space() -> Box:
    return Box(-1.0, 1.0, (len(FEATURES),), np.float32)


def action_space() -> Box:
    return Box(-1.0, 1.0, (len(ACTIONS),), np.float32)


def checked_actions(actions: Any, *shape: int) -> Any:
    try:
        array = np.ascontiguousarray(actions, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"An action is {len(ACTIONS)} numbers from -1 to 1, not {actions!r:.80}.") from None
    if array.shape != (*shape, len(ACTIONS)):
        raise InputError(f"The actions have the shape {array.shape}. Give {(*shape, len(ACTIONS))}.")
    return array


NAN_ACTION = "An action holds NaN. Give numbers from -1 to 1; a policy that gives NaN has usually diverged."


@kernel
def orders_for(velocity: float, turn: float, gun: float, radar: float, fire: float) -> Orders:
    return (
        math.copysign(math.inf, velocity),
        _clip(turn) * MAX_TURN_RATE,
        _clip(gun) * GUN_TURN_RATE,
        _clip(radar) * RADAR_TURN_RATE,
        _clip(fire) * MAX_FIREPOWER if fire > 0.0 else math.nan,
        abs(_clip(velocity)) * MAX_VELOCITY,
    )


@kernel
def _clip(value: float) -> float:
    return min(max(value, -1.0), 1.0)


@hot
def observe(memory: Memory, width: float, height: float, status: Status, scan: Scan, news: News, out: Any) -> float:
    """Fills `out` with the `FEATURES`, and returns the turn's reward. Time 0 wipes the memory."""
    time, x, y, sine, cosine, velocity, energy, gun_heading, gun_heat, radar_heading = status
    dealt, taken, bumped = news
    if time == 0.0:
        memory.seen_at, memory.paid, memory.field_diagonal = -1.0, 0.0, math.sqrt(width * width + height * height)
    memory.paid += dealt - taken
    out[0], out[1], out[2], out[3] = 2.0 * x / width - 1.0, 2.0 * y / height - 1.0, sine, cosine
    out[4], out[5] = velocity * (1 / MAX_VELOCITY), _clip(energy * (1 / _MOST_ENERGY))
    out[6], out[7] = gun_heat * (1 / START_GUN_HEAT), gun_heat == 0.0
    out[8], out[9], out[10] = _clip(dealt * (1 / _MOST_DAMAGE)), _clip(taken * (1 / _MOST_DAMAGE)), bumped
    if scan[0] >= 0.0:
        memory.energy_drop = memory.energy - scan[0] if memory.seen_at >= 0.0 else 0.0
        memory.energy, memory.x, memory.y, memory.velocity_x, memory.velocity_y = scan
        memory.seen_at = time
    if memory.seen_at < 0.0:
        for feature in range(_FIRST_OF_THE_ENEMY, _FEATURE_COUNT):
            out[feature] = 0.0
    else:
        dx, dy = memory.x - x, memory.y - y
        distance = max(math.sqrt(dx * dx + dy * dy), 1e-9)
        towards, east, north = rough_direction(dx, dy), dx * (1.0 / distance), dy * (1.0 / distance)
        gun, radar = relative_angle(towards - gun_heading), relative_angle(towards - radar_heading)
        out[11], out[12] = 1.0 / (1.0 + time - memory.seen_at), distance / memory.field_diagonal
        out[13], out[14] = east * cosine - north * sine, east * sine + north * cosine
        out[15], out[16] = gun * (1 / math.pi), _clip(gun * (1 / GUN_TURN_RATE))
        out[17], out[18] = radar * (1 / math.pi), _clip(radar * (1 / RADAR_TURN_RATE))
        out[19], out[20] = _clip(memory.energy * (1 / _MOST_ENERGY)), _clip(memory.energy_drop * (1 / MAX_FIREPOWER))
        out[21] = (memory.velocity_x * north - memory.velocity_y * east) * (1 / MAX_VELOCITY)
        out[22] = (memory.velocity_x * east + memory.velocity_y * north) * (-1 / MAX_VELOCITY)
    return (dealt - taken) / POINTS_PER_REWARD


@kernel
def last_reward(score: float, opponent_score: float, paid: float) -> float:
    """What is left to pay, so that an episode's rewards add up to its margin of points."""
    return (score - opponent_score - paid) / POINTS_PER_REWARD


@entry
def _observe_one(memory: Any, width: float, height: float, status: Status, scan: Scan, news: News, out: Any) -> float:
    return observe(memory[0], width, height, status, scan, news, out)


class Senses:
    """Translates between one robot and its policy. With it, a brain can run a policy that was trained on `Duel`."""

    def __init__(self, width: float, height: float) -> None:
        self._memory = records(Memory, 1)
        examples = (0.0,) * 10, NO_SCAN, (0.0,) * 3, np.empty(_FEATURE_COUNT, np.float32)
        self._observe = bind(_observe_one, self._memory, float(width), float(height), later=examples)
        # These compile now rather than in mid-turn.
        self.command(np.zeros(len(ACTIONS)))
        project(0.0, 0.0, 0.0, 0.0)

    def observe(self, obs: Observation) -> tuple[Any, float]:
        """The features and the reward. Call it on every turn from time 0."""
        dealt = taken = bumped = 0.0
        for event in obs.events:
            if type(event) is ev.BulletHit:
                dealt += bullet_damage(event.bullet.power)
            elif type(event) is ev.HitByBullet:
                taken += bullet_damage(event.bullet.power)
            elif type(event) in (ev.HitWall, ev.HitRobot):
                bumped = 1.0
        status = (float(obs.time), obs.x, obs.y, math.sin(obs.heading), math.cos(obs.heading), *obs[5:10])
        features = np.empty(_FEATURE_COUNT, np.float32)
        scan = NO_SCAN
        for seen in obs.scans:
            place = project(obs.x, obs.y, obs.heading + seen.bearing, seen.distance)
            scan = (seen.energy, *place, *project(0.0, 0.0, seen.heading, seen.velocity))
        return features, self._observe(status, scan, (dealt, taken, bumped), features)

    def observe_last(self, obs: Observation | None, result: RoundResult) -> tuple[Any, float]:
        """The same for the turn that decides the round. A dead robot's features are all 0."""
        reward = last_reward(result.score, result.scores[1 - result.index].total, float(self._memory["paid"][0]))
        return self.observe(obs)[0] if obs else np.zeros(_FEATURE_COUNT, np.float32), reward

    @staticmethod
    def command(action: Any) -> Command:
        numbers = checked_actions(action).tolist()
        if any(map(math.isnan, numbers)):
            raise InputError(NAN_ACTION)
        ahead, turn, gun, radar, fire, max_velocity = orders_for(*numbers)
        return Command(ahead, turn, gun, radar, fire if fire > 0 else None, max_velocity)
