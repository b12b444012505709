"""Shots, and what becomes of them."""

import math

from qbot.engines.frames import BULLET_FIRED, BULLET_HIT, BULLET_HIT_BULLET, BULLET_MISSED, HIT_BY_BULLET
from qbot.engines.sim.boxes import crosses_box
from qbot.engines.sim.compiling import cold, hot
from qbot.engines.sim.hints import keep_scalar
from qbot.engines.sim.java_random import shuffle, skip_draws, skip_shuffle
from qbot.engines.sim.ledger import kill, post, set_energy, spend
from qbot.engines.sim.state import BULLET_EXPLOSION_TURNS, FLYING, SPENT, Arena, Bullet, Field, Robot
from qbot.game.geometry import project, relative_angle
from qbot.game.physics import bullet_damage, bullet_refund, bullet_speed, gun_heat
from qbot.game.rules import HALF_ROBOT, MAX_VELOCITY

BULLET_RADIUS = 3.0
LONGEST_STEP = 20.0
BOX_LAG = MAX_VELOCITY + 1.0
KILL_BONUS = 0.2


@hot
def drop_spent(arena: Arena) -> None:
    """Closes the gaps in the list of bullets. It waits for the next turn, since events point into the list."""
    field, bullets = arena.field, arena.bullets
    kept = 0
    for index in range(field.bullet_count):
        if bullets[index].fuse != SPENT:
            bullets[kept] = bullets[index]
            kept += 1
    field.bullet_count, field.spent_count = kept, 0


@hot
def fire(arena: Arena, place: int) -> None:
    field, robot = arena.field, arena.robots[place]
    power = min(robot.firepower, robot.energy)
    spend(field, robot, power)
    robot.gun_heat += gun_heat(power)
    robot.shots += 1
    bullet = arena.bullets[field.bullet_count]
    bullet.x = bullet.last_x = robot.x
    bullet.y = bullet.last_y = robot.y
    bullet.heading, bullet.power = robot.gun_heading, power
    bullet.step_x, bullet.step_y = project(0.0, 0.0, bullet.heading, bullet_speed(power))
    flight = min(
        _turns_to_wall(bullet.x, bullet.step_x, field.width), _turns_to_wall(bullet.y, bullet.step_y, field.height)
    )
    bullet.clear_of_walls_until = field.time + flight
    bullet.owner, bullet.number, bullet.fuse = place, robot.shots, FLYING
    post(arena, place, BULLET_FIRED).bullet = field.bullet_count
    field.bullet_count += 1
    field.quiet_until = 0


@hot
def _turns_to_wall(at: float, step: float, size: float) -> float:
    """A little too few, never too many."""
    return (size / 2 - BULLET_RADIUS + math.copysign(1.0, step) * (size / 2 - at)) / (abs(step) + 0.001)


@hot
def update_bullets(arena: Arena) -> None:
    field = arena.field
    count = field.bullet_count
    if count == 0:
        return
    if field.time >= field.quiet_until:
        field.quiet_until = field.time + _quiet_turns(arena)
    if field.time < field.quiet_until and skip_draws(field, count - 1 + count * (len(arena.robots) + count - 2)):
        # Most turns are like this, and then the order cannot matter.
        for index in range(count):
            _advance(arena.bullets[index])
        return
    shuffle(field, arena.order, count)
    for turn in range(count):
        index = arena.order[turn]
        bullet = arena.bullets[index]
        _advance(bullet)
        if bullet.fuse == FLYING:
            _look_for_hits(arena, index)
        else:
            skip_shuffle(field, len(arena.robots))
            skip_shuffle(field, field.bullet_count - field.spent_count)
            field.spent_count += bullet.fuse == SPENT


@hot
def _quiet_turns(arena: Arena) -> int:
    """For how many turns, this one included, no bullet can touch anything and no explosion ends."""
    keep_scalar()
    field, bullets = arena.field, arena.bullets
    turns, shooters = math.inf, 0
    for index in range(field.bullet_count):
        bullet = bullets[index]
        free = bullet.clear_of_walls_until - field.time
        for place in range(len(arena.robots)):
            robot = arena.robots[place]
            gap = max(abs(bullet.x - robot.x), abs(bullet.y - robot.y)) - HALF_ROBOT - BOX_LAG
            free = min(free, gap * (1 / (LONGEST_STEP + MAX_VELOCITY)) if place != bullet.owner else math.inf)
        flying = bullet.fuse == FLYING
        turns = min(turns, free if flying else bullet.fuse - 1.0)
        shooters |= int(flying) << bullet.owner
    if turns >= 1.0 and shooters & (shooters - 1):
        for index in range(1, field.bullet_count):
            one = bullets[index]
            for other in range(index):
                two = bullets[other]
                opposed = (one.owner != two.owner) & (max(one.fuse, two.fuse) == FLYING)
                gap = max(abs(one.x - two.x), abs(one.y - two.y))
                turns = min(turns, gap * (1 / (2 * LONGEST_STEP)) if opposed else math.inf)
    return int(turns)


@hot
def _advance(bullet: Bullet) -> None:
    flying = bullet.fuse == FLYING
    bullet.last_x, bullet.last_y = bullet.x, bullet.y
    bullet.x += bullet.step_x * flying
    bullet.y += bullet.step_y * flying
    bullet.fuse -= not flying


@hot
def _at_wall(field: Field, x: float, y: float) -> bool:
    return (min(x, y) <= BULLET_RADIUS) | (x + BULLET_RADIUS >= field.width) | (y + BULLET_RADIUS >= field.height)


@hot
def _look_for_hits(arena: Arena, index: int) -> None:
    field, bullet = arena.field, arena.bullets[index]
    at_wall = _at_wall(field, bullet.x, bullet.y)
    keep_scalar()
    touches = False
    for place in range(len(arena.robots)):
        touches |= _hits_robot(bullet, arena.robots[place], place)
    for other in range(field.bullet_count):
        touches |= _hits_bullet(bullet, arena.bullets[other])
    if touches and not at_wall:
        _collide(arena, index)
        return
    skip_shuffle(field, len(arena.robots))
    skip_shuffle(field, field.bullet_count - field.spent_count)
    if at_wall:
        bullet.fuse = BULLET_EXPLOSION_TURNS
        post(arena, bullet.owner, BULLET_MISSED).bullet = index


@hot
def _hits_robot(bullet: Bullet, robot: Robot, place: int) -> bool:
    return (
        place != bullet.owner and robot.alive and crosses_box(robot, bullet.last_x, bullet.last_y, bullet.x, bullet.y)
    )


@hot
def _hits_bullet(bullet: Bullet, other: Bullet) -> bool:
    """Whether their latest steps cross. One that has yet to move this turn offers its step of the last."""
    apart_x, apart_y = other.last_x - bullet.last_x, other.last_y - bullet.last_y
    # One test rather than several, so that the processor can predict it.
    near = (
        (max(abs(apart_x), abs(apart_y)) <= 2 * LONGEST_STEP) & (other.fuse == FLYING) & (other.owner != bullet.owner)
    )
    if not near:
        return False
    dx, dy = bullet.x - bullet.last_x, bullet.y - bullet.last_y
    other_dx, other_dy = other.x - other.last_x, other.y - other.last_y
    cross = dy * other_dx - dx * other_dy
    return (
        cross != 0.0
        and 0.0 <= (dx * apart_y - dy * apart_x) / cross <= 1.0
        and 0.0 <= (other_dx * apart_y - other_dy * apart_x) / cross <= 1.0
    )


@cold
def _collide(arena: Arena, index: int) -> None:
    """The bullet has touched something. Robots come before bullets; among either, the shuffle decides."""
    field, bullet, picks = arena.field, arena.bullets[index], arena.picks
    shuffle(field, picks, len(arena.robots))
    listed = field.bullet_count - field.spent_count
    for turn in range(len(arena.robots)):
        if _hits_robot(bullet, arena.robots[picks[turn]], picks[turn]):
            skip_shuffle(field, listed)
            _strike(arena, index, picks[turn])
            return
    shuffle(field, picks, listed)
    for turn in range(listed):
        other = _skipping_spent(arena, picks[turn])
        if _hits_bullet(bullet, arena.bullets[other]):
            _shoot_down(arena, index, other)
            _shoot_down(arena, other, index)
            return


@hot
def _shoot_down(arena: Arena, index: int, by: int) -> None:
    bullet = arena.bullets[index]
    bullet.x, bullet.y, bullet.fuse = bullet.last_x, bullet.last_y, BULLET_EXPLOSION_TURNS
    event = post(arena, bullet.owner, BULLET_HIT_BULLET)
    event.bullet, event.other = index, by


@hot
def _skipping_spent(arena: Arena, position: int) -> int:
    """The index of the bullet at `position` in the engine's list, which spent ones leave at once."""
    index, passed = -1, 0
    while passed <= position:
        index += 1
        passed += arena.bullets[index].fuse != SPENT
    return index


@hot
def _strike(arena: Arena, index: int, place: int) -> None:
    field, bullet, victim = arena.field, arena.bullets[index], arena.robots[place]
    shooter = arena.robots[bullet.owner]
    bullet.fuse = BULLET_EXPLOSION_TURNS
    damage = bullet_damage(bullet.power)
    points = min(damage, victim.energy)
    spend(field, victim, damage)
    if not field.decided_at:
        shooter.bullet_damage += points
        shooter.damage_to[place] += points
        if victim.energy == 0.0:
            shooter.bullet_bonus += shooter.damage_to[place] * KILL_BONUS
    if victim.energy == 0.0:
        kill(arena, place)
    if shooter.alive:
        set_energy(shooter, shooter.energy + bullet_refund(bullet.power))
    event = post(arena, place, HIT_BY_BULLET)
    event.bullet, event.bearing = index, relative_angle(bullet.heading + math.pi - victim.heading)
    event = post(arena, bullet.owner, BULLET_HIT)
    event.bullet, event.other, event.amount = index, place, victim.energy
