"""The shortcuts that make the simulator quick must not change what it computes."""

import math

import numpy as np
import pytest

import qbot
from qbot import BattleSpec, Command, Start
from qbot.engines.battle import Seat
from qbot.engines.sim.boxes import place_box
from qbot.engines.sim.java_random import next_double, set_seed, shuffle, skip_shuffle
from qbot.engines.sim.radar import _sector_touches, _sees
from qbot.engines.sim.state import Field, Robot, records
from qbot.jit import kernel

MULTIPLIER, MODULUS = 0x5DEECE66D, 2**48


@kernel
def after_shuffles(fields, seed, order, times, skipping):
    set_seed(fields[0], seed)
    for _ in range(times):
        if skipping:
            skip_shuffle(fields[0], len(order))
        else:
            shuffle(fields[0], order, len(order))
    return next_double(fields[0])


def draw(seed, count, times, skipping=False):
    order = np.zeros(count, np.int64)
    return after_shuffles(records(Field, 1), seed, order, times, skipping), order.tolist()


def seed_whose_draw_is_rejected(draws):
    state = MODULUS - 1
    for _ in range(draws):
        state = (state - 11) * pow(MULTIPLIER, -1, MODULUS) % MODULUS
    return state ^ MULTIPLIER


def test_numbers_and_orders_are_those_that_java_prints():
    assert draw(42, 10, 0)[0] == 0.7275636800328681
    assert draw(42, 10, 1) == (0.09132461105841794, [4, 6, 2, 1, 7, 9, 8, 5, 3, 0])
    assert draw(seed_whose_draw_is_rejected(1), 10, 1) == (0.3836384252619328, [6, 2, 8, 5, 0, 9, 4, 1, 7, 3])


@pytest.mark.parametrize("rejected", [1, 5, 511, 512, 513, 1300])
@pytest.mark.parametrize("count", [3, 10, 700])
def test_a_skipped_shuffle_uses_as_many_draws_as_a_real_one(rejected, count):
    seed, times = seed_whose_draw_is_rejected(rejected), 1500 // (count - 1)
    assert draw(seed, count, times, skipping=True)[0] == draw(seed, count, times)[0]


@kernel
def quick_and_exact(robots, cases, answers):
    robot, target = robots[0], robots[1]
    for row in range(len(cases)):
        start, sweep, bearing, distance = cases[row]
        robot.last_radar_heading, robot.radar_heading = start, (start + sweep) % math.tau
        target.x, target.y = distance * math.sin(start + bearing), distance * math.cos(start + bearing)
        place_box(target)
        answers[row, 0], answers[row, 1] = _sees(robot, target), _sector_touches(robot, sweep, target)


def test_the_radars_quick_test_agrees_with_the_exact_one():
    dice, count = np.random.default_rng(0), 400_000
    sweep = dice.uniform(-1.3, 1.3, count) * dice.integers(2, size=count)
    distance = np.exp(dice.uniform(math.log(10), math.log(1300), count))
    near_an_edge = sweep * dice.integers(2, size=count) + dice.uniform(-40, 40, count) / distance
    cases = np.column_stack([dice.uniform(0, math.tau, count), sweep, near_an_edge, distance])
    answers = np.zeros((count, 2), bool)
    quick_and_exact(records(Robot, 2), cases, answers)
    assert (answers[:, 0] == answers[:, 1]).all()
    assert 0.3 < answers.mean() < 0.9


@pytest.mark.parametrize(("cooling", "power"), [(0.1, 0.1), (0.1, 3), (0.7, 3), (5, 3), (5, 0.1)])
def test_there_is_room_for_every_bullet(cooling, power):
    """Kernels do not check their indexes, so the room must be enough by construction."""
    starts = Start(18, 18, math.pi / 4), Start(60, 18, math.pi / 4)
    with qbot.Simulator().start(BattleSpec(1, 0, 400, 400, cooling, starts=starts), [Seat("a"), Seat("b")]) as battle:
        seen, most = battle.start_round(), 0
        while any(seen):
            seen = battle.step([Command(fire=power)] * 2)
            most = max(most, battle._arenas.fields["bullet_count"][0])
        assert battle._arenas.bullets.shape[1] / 2.5 < most <= battle._arenas.bullets.shape[1]
