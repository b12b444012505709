"""The geometry of waves, against bullets that the simulator flies."""

import math
from collections import Counter

import numpy as np

import qbot
from crews import Fixed, Reckless, SprayGun
from qbot.game.events import BulletHitBullet, HitByBullet
from qbot.perception.crossing import NOTHING, shadow, touched
from qbot.perception.duel import ray
from qbot.perception.forecast.experts import escape_factor
from qbot.strategies.movement.random import RandomMovement


def duel(movement, spread, rounds):
    """By round: our poses, both robots' bullets by id, and our events."""
    poses, ours, theirs, events = {}, {}, {}, {}

    def noting(bullets, view):
        if shot := view.fired:
            path = ray(shot.x, shot.y, view.obs.time - 1, 20 - 3 * shot.power, shot.heading)
            bullets.setdefault(view.obs.round, {})[shot.power] = path

    def watch(view):
        noting(ours, view)
        poses.setdefault(view.obs.round, []).append(view.me.pose)
        events.setdefault(view.obs.round, []).extend(view.obs.events)

    us = Fixed(SprayGun(spread), movement(), watch=watch)
    them = Fixed(SprayGun(spread), RandomMovement(), watch=lambda view: noting(theirs, view))
    qbot.Simulator().fight(us, them, rounds=rounds, seed=4)
    return [(poses[number], ours[number], theirs[number], events[number]) for number in range(rounds)]


def test_a_bullet_hits_exactly_when_the_covered_span_reaches_it():
    hits = misses = 0
    for poses, _, theirs, events in duel(RandomMovement, 0.4, 12):
        hit_at = {event.bullet.power: event.time for event in events if type(event) is HitByBullet}
        stopped = {event.hit_bullet.power for event in events if type(event) is BulletHitBullet}
        for power, bullet in theirs.items():
            span, expected = NOTHING, None
            for pose in poses[int(bullet[2]) : -1]:
                span = touched(span, bullet, pose.x, pose.y, float(pose.time))
                flown = (pose.time + 1 - bullet[2]) * bullet[3]
                x, y = bullet[0] + flown * bullet[4], bullet[1] + flown * bullet[5]
                if min(x, y, 800 - x, 600 - y) <= 3:
                    break
                if span[0] <= 0 <= span[1]:
                    expected = pose.time + 1
                    break
            if power not in stopped:
                assert hit_at.get(power) == expected
                hits, misses = hits + bool(expected), misses + (not expected)
    assert min(hits, misses) > 50


def test_bullets_collide_always_in_a_full_shadow_sometimes_in_a_half_and_never_outside():
    outcomes = Counter()
    for poses, ours, theirs, events in duel(Reckless, 0.15, 60):
        met = {(e.bullet.power, e.hit_bullet.power) for e in events if type(e) is BulletHitBullet}
        # A bullet that hit something else, or was still flying at the end, may never have got there.
        spent = {
            b.power
            for e in events
            for b in (getattr(e, "bullet", None), getattr(e, "hit_bullet", None))
            if b and type(e).__name__ in ("BulletHit", "HitByBullet", "BulletHitBullet")
        }
        for our_power, bullet in ours.items():
            for their_power, wave in theirs.items():
                a, b, c, d = shadow(wave, bullet, 1e4)
                kind = "full" if b * c < 0 else "half" if a * d < 0 else "none"
                if (our_power, their_power) in met:
                    head_on = bullet[4] * wave[4] + bullet[5] * wave[5] < 0
                    outcomes[kind, True] += head_on
                elif not spent & {our_power, their_power} and max(bullet[2], wave[2]) < poses[-1].time - 50:
                    outcomes[kind, False] += 1
    assert outcomes["full", True] > 10
    assert min(outcomes["half", True], outcomes["half", False]) > 5
    assert outcomes["full", False] == outcomes["none", True] == 0


def test_the_precise_escape_angle_knows_of_momentum_and_walls():
    def reach(x):
        frame = (x, 100.0, 0.0, math.asin(8 / 14), 14.0)
        body = (x, 400.0, math.pi / 2, 8.0)
        return np.array([escape_factor(body, frame, way, (2000.0, 2000.0)) for way in (-1.0, 1.0)])

    back, forth = reach(1000.0)
    assert 0.95 < forth < 1.03
    assert -0.75 < back < -0.5
    assert reach(1900.0)[1] < 0.5
