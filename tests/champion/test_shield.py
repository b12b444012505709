"""The parts of the shield. tests/champion/test_tactics.py has it fight."""

import math

import numpy as np
import pytest

from qbot.perception.duel import ray
from qbot.perception.extrapolation import closest_approach
from qbot.strategies.shielding.block import find_block
from qbot.strategies.shielding.habits import SIGHTS, AimHabit
from qbot.strategies.shielding.record import Answer, ShieldRecord


def step_of(x, y, heading, speed, turns):
    along = np.array([math.sin(heading), math.cos(heading)])
    return (x, y) + (turns - 1) * speed * along, speed * along


def cross(first, second):
    parts = np.linalg.solve(np.column_stack((first[1], -second[1])), second[0] - first[0])
    return bool(np.all((parts >= 0) & (parts <= 1)))


def test_a_block_crosses_every_bullet_within_its_tolerance():
    rng, found = np.random.default_rng(1), 0
    for _ in range(300):
        heading, distance, speed = rng.uniform(0, math.tau), rng.uniform(150, 800), rng.uniform(11, 19.7)
        bearing = heading + rng.choice((-1, 1)) * 10 ** rng.uniform(-3, 0) / distance
        x, y = distance * math.sin(bearing), distance * math.cos(bearing)
        ours, power, turn, tolerance = find_block(ray(0.0, 0.0, 0, speed, heading), 0.5, x, y, 2)
        if power:
            found += 1
            block = step_of(x, y, ours, 20 - 3 * power, turn - 2)
            for error, stopped in ((0, True), (-0.8, True), (0.8, True), (-1.5, False), (1.5, False)):
                assert cross(block, step_of(0, 0, heading + error * tolerance, speed, turn)) == stopped
    assert found == 300


def test_a_bullet_that_is_upon_us_cannot_be_blocked():
    assert find_block(ray(0.0, 0.0, 0, 14.0, 0.0), 0.5, 0.1, 100.0, 5)[1] == 0


def situations(count):
    """As `sights` gives them: five headings, and the four units."""
    rng = np.random.default_rng(1)
    for _ in range(count):
        side, escape, distance = rng.choice((-1, 1)), rng.uniform(0.4, 0.8), rng.uniform(200, 600)
        headings = rng.uniform(0, 6) + rng.normal(0, 0.02, SIGHTS)
        yield np.array((*headings, 1.0, side, side * escape, side / distance))


@pytest.mark.parametrize("sight", range(SIGHTS))
@pytest.mark.parametrize(("unit", "offset"), [(0, 0.0), (0, 0.01), (1, 0.02), (2, 0.03), (3, 5.0)])
def test_any_sight_with_any_offset_is_learned_exactly(sight, unit, offset):
    habit, errors = AimHabit(), []
    for straight in situations(12):
        guess, truth = habit.best(straight, [])[0], straight[sight] + offset * straight[SIGHTS + unit]
        errors.append(abs(guess - truth))
        habit.learn(straight, truth, guess, 0.0)
    assert max(errors[6:]) < 1e-9


def test_a_second_guess_avoids_the_headings_that_failed():
    habit, straight = AimHabit(), next(situations(1))
    assert habit.best(straight, [])[0] == pytest.approx(straight[0])
    assert habit.best(straight, [(straight[0] - 1e-6, straight[0] + 1e-6)])[0] == pytest.approx(straight[4])


def test_the_trial_ends_after_ten_blocks_in_a_row_or_two_riddles():
    proven, puzzled = ShieldRecord(), ShieldRecord()
    for _ in range(10):
        assert proven.on_trial
        proven.block()
    for _ in range(2):
        assert puzzled.answer(1.0, stirred=False) is Answer.LEARN
        puzzled.hit(True, Answer.LEARN, stirred=False)
    assert not proven.on_trial
    assert not puzzled.on_trial
    assert puzzled.answer(1.0, stirred=False) is Answer.DODGE
    assert proven.answer(0.1, stirred=False) is Answer.WILD


def test_closest_approach_follows_turns_and_stops_at_walls():
    field = 800.0, 600.0
    assert closest_approach(400.0, 300.0, (400.0, 100.0, 0.0, 8.0), 0.0, 10, field) == pytest.approx(120)
    assert closest_approach(400.0, 300.0, (400.0, 100.0, 0.0, 8.0), math.pi / 2, 10, field) == pytest.approx(200)
    assert closest_approach(400.0, 600.0, (400.0, 550.0, 0.0, 8.0), 0.0, 10, field) == pytest.approx(18)
