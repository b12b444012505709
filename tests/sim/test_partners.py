"""Each sparring partner does what its name says."""

import math

import pytest

import qbot
from qbot import BattleSpec, InputError
from qbot.engines.sim.engine import SimEngine
from qbot.engines.sim.partner_names import PARTNERS


def against_a_duck(partner, seed=1):
    """The partner's state on each turn until the round is decided, the duck's, and the partner's score."""
    with qbot.Simulator().start(BattleSpec(1, seed), [partner, "sim.SittingDuck"], record=True) as battle:
        battle.start_round()
        score = battle.end_round()[0].scores[0]
    return [picture.robots[0] for picture in battle.recording()[:-150]], battle.recording()[0].robots[1], score


def test_the_duck_sits():
    track, _, score = against_a_duck("sim.SittingDuck")
    assert len({state[:6] for state in track}) == 1
    assert score.total == 0


@pytest.mark.parametrize("seed", range(3))
def test_walls_follows_all_four_walls_and_shoots_inward(seed):
    track, _, score = against_a_duck("sim.Walls", seed)
    gaps = [(state.x, state.y, 800 - state.x, 600 - state.y) for state in track[120:]]
    assert max(map(min, gaps)) < 20
    assert {gap.index(min(gap)) for gap in gaps} == {0, 1, 2, 3}
    assert score.bullet_damage == 100


def test_walls_turns_back_when_a_robot_is_in_its_way():
    spec = BattleSpec(1, starts=((100, 581, math.pi / 2), (400, 581, 0)))
    with qbot.Simulator().start(spec, ["sim.Walls", "sim.SittingDuck"], record=True) as battle:
        battle.start_round()
        battle.end_round()
    assert any(picture.robots[0].x < 20 and picture.robots[0].y < 300 for picture in battle.recording()[:250])


def test_the_spinner_circles_and_hits():
    track, _, score = against_a_duck("sim.SpinBot")
    assert max(state.velocity for state in track) == 5
    assert max(math.dist(state[:2], track[60][:2]) for state in track[60:]) < 100
    assert score.bullet_damage == 100


def test_the_rammer_kills_by_ramming():
    _, _, score = against_a_duck("sim.RamFire")
    assert score.ram_bonus == pytest.approx(30, abs=0.2)
    assert score.bullet_bonus == 0


def test_the_tracker_closes_in_and_shoots():
    track, duck, score = against_a_duck("sim.Tracker")
    assert math.dist(track[-1][:2], duck[:2]) == pytest.approx(140, abs=2)
    assert score.total == 180


def test_all_five_share_a_melee_and_a_seed_repeats_it():
    one, two, other = (qbot.Simulator().fight(*PARTNERS, rounds=20, seed=seed) for seed in (1, 1, 2))
    assert one.results == two.results != other.results
    assert all(row.bullet_damage for row in one.results[1:])


@pytest.mark.parametrize("engine", [qbot.Simulator, SimEngine])
def test_a_java_robot_is_refused_with_the_list_of_partners(engine):
    with pytest.raises(InputError, match=rf"sample\.Walls.*{', '.join(PARTNERS)}"):
        engine().fight("sim.Walls", "sample.Walls")


@pytest.mark.parametrize("version", ["1.10.0", "2", "latest"])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(InputError, match=r"follows Robocode 1\.9"):
        qbot.Simulator(version)
