"""Plays a plan forward on the real physics and prices it, in hits by a bullet of power 2."""

import math

from qbot.game.rules import HALF_ROBOT, MAX_VELOCITY
from qbot.jit import inlined, kernel
from qbot.perception.crossing import NOTHING, Ray, Span, touched
from qbot.perception.forecast.layout import Doubles
from qbot.perception.steering import Body, Field, advance, along_walls, steer
from qbot.strategies.planning.dangers import HIGH, LOW, SCALE, WEIGHT, between, place_of, ray_of

HORIZON = 52
# A plan has a row for each turn: a direction, the way to turn from walls, a speed limit, and how early to turn.
DX, DY, SIDE, LIMIT, STICK = range(5)
# A path has a row for now and for each turn: our Body, then the enemy's place and step, and the cost so far.
ENEMY_X, ENEMY_Y, ENEMY_DX, ENEMY_DY, COST = range(4, 9)
# The scene: what the planner believes on this turn.
NOW, STEPS, CLOSING, CAUTION, DISTANCE, NEXT_SHOT, CYCLE, BULLET, HEAD_ON, LEADING, DAMAGE, REST = range(12)
PROMISED, PROMISES = 12, 4
"""The scene ends with places that we have promised to be in: for each its time, x and y."""
SCENE = PROMISED + 3 * PROMISES
BROKEN_PROMISE = 0.15

CRASH = 0.15
AFTERMATH = 17.0
"""For how many turns the place in which a path ends is taken to matter."""
PURSUIT = 0.08
"""How quickly the enemy's step turns into its habit of closing in."""
REACTION = 18.0
"""Shots with a shorter flight than this are dodged before they are fired."""
UNFIRED = 0.75
"""What such a shot counts for, beside a wave."""
MOMENTUM = 0.008
"""What it is worth to be at full speed when the enemy aims. A simple gun then fires far from most of our paths."""
CORNER = HALF_ROBOT * math.sqrt(2)


@kernel
def controls(body: Body, plan: Doubles, step: int, field: Field) -> tuple[float, float, float]:
    """The `ahead`, `turn` and `max_velocity` of a step."""
    course = along_walls(body[0], body[1], plan[step, DX], plan[step, DY], plan[step, SIDE], plan[step, STICK], field)
    ahead, turn = steer(body[2], course)
    return ahead, turn, plan[step, LIMIT]


@kernel
def _exposure(x: float, y: float, distance: float, preferred: float, field: Field) -> float:
    """About the chance that a shot at us here hits by luck. Walls, and corners above all, leave less room."""
    wall_x, wall_y = max(1 - min(x, field[0] - x) / 165, 0.0), max(1 - min(y, field[1] - y) / 165, 0.0)
    cramped = 1 + 0.1 * (wall_x * wall_x + wall_y * wall_y) + 0.7 * wall_x * wall_y
    return cramped * 40 / max(min(distance, preferred) - 15, 8.0) + 2e-4 * max(distance - preferred, 0.0)


@inlined
def follow(plan: Doubles, first: int, path: Doubles, scene: Doubles, field: Field) -> None:
    """Fills the rows of `path` after `first`."""
    body = path[first, 0], path[first, 1], path[first, 2], path[first, 3]
    x, y, dx, dy = path[first, ENEMY_X], path[first, ENEMY_Y], path[first, ENEMY_DX], path[first, ENEMY_DY]
    cost, steps = path[first, COST], int(scene[STEPS])
    for step in range(first, steps):
        course = along_walls(
            body[0], body[1], plan[step, DX], plan[step, DY], plan[step, SIDE], plan[step, STICK], field
        )
        ahead, turn = steer(body[2], course)
        speed = abs(body[3])
        body = advance(body, ahead, turn, plan[step, LIMIT], field)
        if body[3] == 0 and min(body[0], body[1], field[0] - body[0], field[1] - body[1]) == HALF_ROBOT:
            cost += CRASH * (0.1 + speed / MAX_VELOCITY) / (1 + 0.1 * step)
        x = min(max(x + dx, HALF_ROBOT), field[0] - HALF_ROBOT)
        y = min(max(y + dy, HALF_ROBOT), field[1] - HALF_ROBOT)
        distance = math.sqrt((body[0] - x) ** 2 + (body[1] - y) ** 2) + 1e-9
        dx += PURSUIT * (scene[CLOSING] * (body[0] - x) / distance - dx)
        dy += PURSUIT * (scene[CLOSING] * (body[1] - y) / distance - dy)
        turns = AFTERMATH if step == steps - 1 else 1.0
        cost += turns * scene[CAUTION] * _exposure(body[0], body[1], distance, scene[DISTANCE], field)
        for column, value in enumerate((body[0], body[1], body[2], body[3], x, y, dx, dy, cost)):
            path[step + 1, column] = value


@inlined
def _crossing(path: Doubles, first: int, scene: Doubles, wave: Ray, span: Span) -> tuple[float, float]:
    """The least and greatest angle that the path covers on the wave."""
    step, steps = first, int(scene[STEPS])
    while step <= steps:
        radius = (scene[NOW] + step - wave[2]) * wave[3]
        gap = math.sqrt((path[step, 0] - wave[0]) ** 2 + (path[step, 1] - wave[1]) ** 2) - radius
        if gap < -CORNER:
            break
        if gap < wave[3] + CORNER:
            span = touched(span, wave, path[step, 0], path[step, 1], scene[NOW] + step)
        step += max(int((gap - wave[3] - CORNER) / (wave[3] + MAX_VELOCITY)), 1)
    if step > steps:  # it is still to come, so suppose that we wait for it
        x, y = path[steps, 0], path[steps, 1]
        span = touched(span, wave, x, y, wave[2] + math.sqrt((x - wave[0]) ** 2 + (y - wave[1]) ** 2) / wave[3] - 0.5)
    return (math.atan(span[0]), math.atan(span[1])) if span[0] <= span[1] else (0.0, 0.0)


@kernel
def _unfired(path: Doubles, shot: int, scene: Doubles) -> float:
    """The danger of a shot that leaves on that step from a simple gun. Its aim depends on our path."""
    aim = max(shot - 1, 0)
    x, y = path[aim, 0] - path[aim, ENEMY_X], path[aim, 1] - path[aim, ENEMY_Y]
    distance = math.sqrt(x * x + y * y) + 1e-9
    flight = distance / scene[BULLET]
    if flight > REACTION or shot + min(flight, 8.0) > scene[STEPS]:
        return 0.0
    wave = path[shot, ENEMY_X], path[shot, ENEMY_Y], scene[NOW] + shot, scene[BULLET], x / distance, y / distance
    low, high = _crossing(path, shot, scene, wave, NOTHING)
    lateral = path[aim, 3] * (math.sin(path[aim, 2]) * wave[5] - math.cos(path[aim, 2]) * wave[4])
    danger = (1 - scene[HEAD_ON] - scene[LEADING]) * min((high - low) * scene[BULLET] / (2 * MAX_VELOCITY), 1.0)
    for share, angle in ((scene[HEAD_ON], 0.0), (scene[LEADING], math.asin(lateral / scene[BULLET]))):
        danger += share * min(max(0.5 + min(angle - low, high - angle) * distance / 20, 0.0), 1.0)
    return float(danger * scene[DAMAGE] * min((REACTION - flight) / 6, 0.8))


@kernel
def _shots_before_rest(path: Doubles, scene: Doubles) -> float:
    """How many more shots will be aimed before we have come to a stop. A shield can block none of those."""
    last = int(scene[STEPS])
    while last >= 0 and path[last, 3] == 0:
        last -= 1
    aimed = (last - max(scene[NEXT_SHOT] - 1, 0.0)) // scene[CYCLE] + 1
    return float(max(aimed, 0.0) + (last == scene[STEPS]) + 0.01 * (last + 1))


@inlined
def price(path: Doubles, scene: Doubles, waves: Doubles, sums: Doubles, spans: Doubles, tried: int) -> float:
    """The whole cost of a path. What it covers of each wave goes into `spans[tried]`."""
    cost = path[int(scene[STEPS]), COST]
    for wave in range(len(waves)):
        low, high = _crossing(path, 1, scene, ray_of(waves, wave), (waves[wave, LOW], waves[wave, HIGH]))
        low, high = place_of(low, waves[wave, SCALE]), place_of(high, waves[wave, SCALE])
        low, high = min(low, high), max(low, high)
        spans[tried, wave, 0], spans[tried, wave, 1] = low, high
        cost += waves[wave, WEIGHT] * between(sums, wave, low, high)
    if scene[REST]:
        cost += scene[REST] * _shots_before_rest(path, scene)
    for later in range(0 if scene[REST] else 2):
        shot = int(scene[NEXT_SHOT] + later * scene[CYCLE])
        if shot < scene[STEPS]:
            pace = abs(path[max(shot - 1, 0), 3]) / MAX_VELOCITY
            cost += (UNFIRED * _unfired(path, shot, scene) - MOMENTUM * scene[DAMAGE] * pace) / (1 + later)
    for promise in range(PROMISED, SCENE, 3):
        step = int(scene[promise] - scene[NOW])
        if 0 < step <= scene[STEPS]:
            off = math.sqrt((path[step, 0] - scene[promise + 1]) ** 2 + (path[step, 1] - scene[promise + 2]) ** 2)
            cost += BROKEN_PROMISE * min(off / 30, 1.0) ** 2
    return float(cost)
