"""Each of the champion's strategies, against a robot that it is made for."""

import math

import pytest

import qbot
from crews import Fixed, SprayGun
from qbot.perception.duel import Incoming
from qbot.perception.habits import Habits
from qbot.strategies import Drive, Movement
from qbot.strategies.disabled import DisabledMovement
from qbot.strategies.guns.circular import CircularGun
from qbot.strategies.guns.firepower import best_power, killing_power
from qbot.strategies.guns.forecast import ForecastGun
from qbot.strategies.guns.head_on import HeadOnGun
from qbot.strategies.guns.mirror import MirrorGun
from qbot.strategies.movement.path_surfing import PathSurfing
from qbot.strategies.movement.ram import RamMovement
from qbot.strategies.movement.wave_surfing import WaveSurfing
from qbot.strategies.shielding.shield import Shield, ShieldGun, ShieldMovement


class LeaningGun(HeadOnGun):
    def heading(self, view, enemy, power):
        return view.bearing + 0.01


class SlippingGun(HeadOnGun):
    """Exact, but for a while in each round."""

    def heading(self, view, enemy, power):
        return view.bearing + 0.02 * math.sin(view.obs.time) * (200 < view.obs.time < 280)


class Mirror(Movement):
    def drive(self, view):
        if view.enemy is None:
            return Drive()
        return Drive.towards(view.obs, 800 - view.enemy.pose.x, 600 - view.enemy.pose.y)


def shielder(watch=None):
    gun, movement = ForecastGun(), PathSurfing()
    return Fixed(ShieldGun(gun), ShieldMovement(movement), others=(gun, movement), watch=watch)


FACING = ((100, 300, 0), (450, 300, 0))


def fight(ours, theirs, rounds=3, **settings):
    return qbot.Simulator().fight(ours, theirs, rounds=rounds, seed=1, **settings).results


@pytest.mark.parametrize("gun", [HeadOnGun, CircularGun])
def test_the_surfer_learns_to_dodge_simple_guns(gun):
    brain = Fixed(ForecastGun(), PathSurfing())
    fight(brain, Fixed(gun(), WaveSurfing()))
    record = brain.crew.view.tracker(Incoming).record
    assert record.luck > 5
    assert record.hits < record.luck / 2


@pytest.mark.parametrize(("gun", "lessons"), [(HeadOnGun, 0), (LeaningGun, 3)])
def test_the_shield_stops_a_predictable_gun(gun, lessons):
    brain = shielder()
    _, theirs = fight(brain, Fixed(gun(), WaveSurfing()), rounds=4)
    assert brain.crew.view.tracker(Shield).record.blocked > 100
    assert theirs.score <= 16 * lessons


def test_the_shield_stops_again_after_a_dodge():
    speeds, blocks = {}, {}

    def watch(view):
        speeds[view.obs.time], blocks[view.obs.time] = abs(view.obs.velocity), view.tracker(Shield).record.blocked

    fight(shielder(watch), Fixed(SlippingGun(), DisabledMovement()), rounds=1, starts=FACING)
    assert max(speeds[time] for time in range(200)) < 1
    assert max(speeds[time] for time in range(200, 350)) > 4
    assert blocks[500] - blocks[300] > 10


def test_hits_on_a_standing_shield_do_not_count_as_skill():
    brain = shielder()
    fight(brain, Fixed(LeaningGun(), DisabledMovement()), rounds=1, starts=FACING)
    record = brain.crew.view.tracker(Incoming).record
    assert record.damage > 0
    assert record.hits == 0


def test_the_shield_gives_up_its_trial_against_aim_that_wanders():
    brain = shielder()
    fight(brain, Fixed(SprayGun(0.02), WaveSurfing()), rounds=1)
    record = brain.crew.view.tracker(Shield).record
    assert not record.on_trial
    assert record.blocks_per_miss < 1


def test_the_forecast_gun_cannot_be_shielded():
    victim = shielder()
    fight(Fixed(ForecastGun(), PathSurfing()), victim, rounds=1)
    record = victim.crew.view.tracker(Shield).record
    assert not record.on_trial
    assert record.missed > record.blocked


def test_a_mirror_is_recognised_and_hit_more_often():
    def hit_rate(gun):
        events = []
        brain = Fixed(gun, PathSurfing(), watch=lambda view: events.extend(map(type, view.obs.events)))
        fight(brain, Fixed(CircularGun(), Mirror()))
        assert brain.crew.view.tracker(Habits).mirrors
        return events.count(qbot.events.BulletHit) / events.count(qbot.events.BulletFired)

    assert hit_rate(MirrorGun()) > 1.5 * hit_rate(ForecastGun())


def test_a_rammer_is_recognised_and_outrun():
    brain = Fixed(ForecastGun(), PathSurfing())
    ours, theirs = fight(brain, Fixed(HeadOnGun(), RamMovement()), rounds=6)
    habits = brain.crew.view.tracker(Habits)
    assert habits.closing > 4
    assert not habits.mirrors
    assert ours.firsts == 6
    assert theirs.ram_damage < 30


def test_firepower_follows_the_odds_and_never_overkills():
    assert best_power(100.0, 100.0, (8.0, 0.5, 2.0, 400.0, 0.1, 0.9), 8.0, 400.0) > 2.4
    assert best_power(12.0, 12.0, (1.0, 1.0, 2.0, 600.0, 0.1, 0.6), 1.0, 600.0) < 0.5
    assert best_power(12.0, 12.0, (1.0, 1.0, 2.0, 600.0, 0.1, 0.6), 1.0, 80.0) > 1.4
    assert [killing_power(energy) for energy in (0.0, 2.0, 10.0, 50.0)] == pytest.approx([0.1, 0.5, 2, 3], abs=1e-3)
