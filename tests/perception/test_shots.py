"""Shots and waves, against what the engines really did."""

import math

import pytest

import qbot
from crews import Fixed, Reckless, SprayGun
from qbot.game import events as ev
from qbot.perception import Enemy, GunWaves, Pose, View
from qbot.strategies.disabled import DisabledGun, DisabledMovement
from qbot.strategies.guns.guess_factor import GuessFactorGun
from qbot.strategies.guns.head_on import HeadOnGun
from qbot.strategies.movement.ram import RamMovement
from qbot.strategies.movement.random import RandomMovement


def shots_fired_and_detected(engine, ours, theirs, **settings):
    fired, detected, events = {}, {}, []

    def note_fired(view):
        events.extend(type(event) for event in view.obs.events)
        if view.fired and view.obs.others:
            fired[view.obs.round, view.obs.time - 1] = (view.fired.power, view.fired.x, view.fired.y)

    def note_detected(view):
        for wave in view.new_waves:
            detected[view.obs.round, wave.time] = (wave.power, wave.x, wave.y)

    engine.fight(Fixed(*ours, watch=note_detected), Fixed(*theirs, watch=note_fired), **settings)
    return fired, detected, events


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize("movement", [Reckless, RamMovement])
def test_every_shot_is_found_despite_walls_rams_and_refunds(request, real, movement):
    engine = request.getfixturevalue("robocode_engine") if real else qbot.Simulator()
    fired, detected, events = shots_fired_and_detected(
        engine, (SprayGun(), movement()), (SprayGun(), Reckless()), rounds=8, seed=2, width=500, height=400
    )
    assert {ev.HitWall, ev.HitRobot, ev.BulletHit, ev.HitByBullet} <= set(events)
    assert len(fired) > 100
    assert detected.keys() == fired.keys()
    for when, shot in fired.items():
        assert detected[when] == pytest.approx(shot, abs=1e-6)


def test_the_inactivity_zap_is_no_shot():
    idle = [(DisabledGun(), DisabledMovement()) for _ in range(2)]
    fired, detected, _ = shots_fired_and_detected(qbot.Simulator(), *idle, rounds=1, seed=1, inactivity_time=40)
    assert fired == detected == {}


def test_a_bullet_that_hits_is_matched_to_its_own_wave():
    hits, matched = [], []

    def watch(view):
        hits.extend(event for event in view.obs.events if type(event) is ev.HitByBullet)
        matched.extend(wave for wave in view.ended_waves if wave.bullet)

    qbot.Simulator().fight(
        Fixed(DisabledGun(), RandomMovement(), watch=watch), Fixed(SprayGun(0.3), RandomMovement()), rounds=5, seed=1
    )
    assert len(matched) == len(hits) > 20
    for wave in matched:
        assert wave.power == pytest.approx(wave.bullet.power)
        assert math.sin(math.atan2(wave.bullet.x - wave.x, wave.bullet.y - wave.y) - wave.bullet.heading) == (
            pytest.approx(0, abs=1e-9)
        )


def test_gun_waves_find_a_still_robot_at_guess_factor_zero_though_no_gun_fires():
    arrived = []
    brain = Fixed(
        DisabledGun(),
        RandomMovement(),
        others=[GuessFactorGun()],
        watch=lambda view: arrived.extend(factor for _, factor in view.tracker(GunWaves).arrived),
    )
    qbot.Simulator().fight(brain, Fixed(HeadOnGun(), DisabledMovement()), rounds=1, seed=1)
    assert len(arrived) > 30
    assert arrived == pytest.approx([0] * len(arrived), abs=1e-9)


def test_in_a_melee_the_target_is_the_nearest_living_robot():
    def scan(time, name, distance):
        return ev.ScannedRobot(time, name, 100.0, 0.0, distance, 0.0, 0.0)

    def seeing(time, *events):
        scans = tuple(event for event in events if type(event) is ev.ScannedRobot)
        view.update(qbot.Observation(0, time, 400, 100, 0, 0, 100, 0, 0, 0, others=2, events=events, scans=scans))
        return view.enemy and view.enemy.name

    view = View(qbot.Rules(opponents=2))
    assert seeing(0) is None
    assert seeing(1, scan(1, "far", 400)) == "far"
    assert seeing(2, scan(2, "near", 100)) == "near"
    assert seeing(3, scan(3, "far", 400)) == "near"
    assert seeing(4, ev.RobotDeath(4, "near")) is None
    assert seeing(5, scan(5, "far", 400)) == "far"


@pytest.mark.parametrize(
    ("time", "drop", "shot"),
    [(100, 3.0, 0.0), (100, 4.93, 1.93), (100, 1.97, 1.97), (100, 3.97, 1.97), (31, 3.0, 0.0), (20, 4.93, 0.0)],
)
def test_a_crash_into_a_wall_is_told_from_a_shot_of_nearly_the_last_power(time, drop, shot):
    """At full speed a crash costs 3, or 2 when braking, or nothing for a robot that is not advanced."""
    enemy = Enemy("a", Pose(time - 1, 400.0, 578.0, 0.0, 8.0, 50.0), qbot.Rules())
    assert enemy.see(Pose(time, 400.0, 582.0, 0.0, 0.0, 50.0 - drop), alone=True) == pytest.approx(shot)
