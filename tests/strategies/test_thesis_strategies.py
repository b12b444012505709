import itertools

import pytest

import qbot
from crews import Fixed
from qbot.perception.gun_waves import firepower
from qbot.strategies.thesis import GUNS, MOVEMENTS, RADARS


def fight(gun, movement, opponent, radar="lock", watch=None, rounds=5):
    brain = Fixed(GUNS[gun](), MOVEMENTS[movement](), RADARS[radar](), watch=watch)
    return qbot.Simulator().fight(brain, opponent, rounds=rounds, seed=1).results


def test_firepower_falls_with_distance():
    assert [firepower(distance) for distance in (199, 200, 399, 400)] == [3.0, 1.9, 1.9, 0.1]


@pytest.mark.parametrize(
    ("radar", "least", "most"), [("lock", 1, 1), ("gun-heat", 0.25, 0.8), ("infinity", 0.1, 0.2), ("disabled", 0, 0.1)]
)
def test_how_often_each_radar_sees_the_enemy(radar, least, most):
    seen = []

    def watch(view):
        if view.obs.time > 8 and view.obs.others:
            seen.append(bool(view.obs.scans))

    fight("head-on", "random", "sim.Walls", radar, watch)
    assert least <= sum(seen) / len(seen) <= most


@pytest.mark.parametrize(("gun", "opponent"), [("circular", "sim.SpinBot"), ("guess-factor", "sim.Walls")])
def test_the_better_guns_outshoot_head_on(gun, opponent):
    def hit_rate(name):
        events = []
        fight(name, "wave-surfing", opponent, watch=lambda view: events.extend(map(type, view.obs.events)))
        return events.count(qbot.events.BulletHit) / events.count(qbot.events.BulletFired)

    assert hit_rate(gun) > 1.5 * hit_rate("head-on")


def test_the_surfer_dodges_a_head_on_gun():
    def damage_taken(movement):
        return fight("circular", movement, Fixed(GUNS["head-on"](), MOVEMENTS["wave-surfing"]()))[1].bullet_damage

    assert damage_taken("wave-surfing") < damage_taken("random") / 3


def test_the_rammer_kills_without_a_shot():
    ours = fight("disabled", "ram", "sim.SittingDuck", rounds=1)[0]
    assert ours.bullet_damage == 0
    assert ours.ram_damage > 150


@pytest.mark.parametrize("field", [(400, 400), (5000, 400), (5000, 5000)])
def test_every_strategy_lasts_through_a_melee_on_any_field(field):
    triples = zip(itertools.cycle(GUNS), [*MOVEMENTS, *reversed(MOVEMENTS)], sorted([*RADARS] * 2, reverse=True))
    brains = [Fixed(GUNS[gun](), MOVEMENTS[movement](), RADARS[radar]()) for gun, movement, radar in triples]
    result = qbot.Simulator().fight(*brains, rounds=2, seed=3, width=field[0], height=field[1])
    assert sum(row.bullet_damage for row in result.results) > 0
