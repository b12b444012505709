"""Figures worked by hand, and simulations of how often the intervals and verdicts are right."""

import math

import numpy as np
import pytest
from scipy import stats

from qbot.library.panels import load_panel
from qbot.rumble.ratings import estimate, expected_share
from qbot.rumble.scores import Standing
from qbot.rumble.sequential import ALPHA, difference, plan_looks
from rumbles import battle, pairing


def test_the_measures_are_literumbles():
    # Shares of 75 and 25 average 50, though the points added up would give 29.5.
    even = pairing("even", battle([20, 10], [5, 5]), battle([50, 50], [40, 260]))
    beaten = pairing("beaten", battle([40, 40], [10, 10]))
    standing = Standing("us", [even, beaten])
    assert (even.share, even.survival, even.battles) == (50, 75, 2)
    assert (standing.aps, standing.pwin, standing.survival) == (65, 50, 87.5)


def test_a_battle_with_no_points_is_even():
    assert pairing("idle", battle([0, 0], [0, 0])).share == 50


def test_one_pairings_interval_is_students():
    shares = [52, 61, 58, 49]
    found = pairing("x", *(battle([share], [100 - share]) for share in shares)).share_ci95
    assert found == pytest.approx(stats.t.interval(0.95, 3, np.mean(shares), stats.sem(shares)))


def test_one_round_says_nothing_of_its_own_noise():
    assert Standing("us", [pairing("x", battle([70], [30]))]).aps_ci95 == (0, 100)


def _rounds(rng, skill, rounds=35):
    won = rng.random(rounds) < skill
    return (np.where(side, 140, 40) + rng.uniform(-20, 20, rounds) for side in (won, ~won))


@pytest.mark.parametrize("seasons", [1, 3])
def test_the_aps_interval_covers_the_truth(seasons):
    rng, skills = np.random.default_rng(1), [0.2, 0.5, 0.7, 0.9]
    truth = np.mean([100 * (40 + 100 * skill) / 180 for skill in skills])
    covered = 0
    for _ in range(300):
        pairings = [pairing("x", *(battle(*_rounds(rng, skill)) for _ in range(seasons))) for skill in skills]
        low, high = Standing("us", pairings).aps_ci95
        covered += low <= truth <= high
    assert 0.92 <= covered / 300 <= 0.99


@pytest.mark.parametrize("seasons", [1, 3])
def test_nine_shares_of_one_melee_are_not_nine_battles(seasons):
    rng = np.random.default_rng(2)
    melees = [battle(ours, *[theirs] * 9) for ours, theirs in (_rounds(rng, 0.5) for _ in range(seasons))]
    pairings = [pairing("x", *melees, place=place) for place in range(1, 10)]
    assert Standing("us", pairings).aps_ci95 == pytest.approx(pairings[0].share_ci95)


def test_a_rating_is_recovered_from_any_part_of_the_field():
    panel = load_panel("field40")
    for part in (panel.entries, panel.entries[:8]):
        ratings = [entry.rating for entry in part]
        found = estimate([expected_share(68.89, rating) + 1e-3 for rating in ratings], ratings, panel.ladder)
        assert (found.rating, found.rank) == (pytest.approx(68.89, abs=0.01), 197)
    assert estimate([100], [50], panel.ladder).rank == 1


def test_weak_means_weak_for_the_rating():
    shares = {"giant": (90, 20), "peer": (60, 52), "bogey": (20, 55)}
    pairings = [pairing(name, battle([s], [100 - s]), rating=rating) for name, (rating, s) in shares.items()]
    assert [p.opponent for p in Standing("us", pairings, ladder=[(90, 1)]).weakest()] == ["bogey"]


@pytest.mark.parametrize("seasons", [1, 2, 3, 8, 100])
def test_the_looks_share_out_five_per_cent(seasons):
    looks = plan_looks(seasons)
    assert [look.seasons for look in looks] == sorted({look.seasons for look in looks})
    assert looks[-1].seasons == seasons
    assert sum(look.alpha for look in looks) <= ALPHA + 1e-12


def _verdict(gaps, looks):
    signs = (difference(gaps[:, : look.seasons].tolist(), look.alpha).sign for look in looks)
    return next(filter(None, signs), 0)


NOISES = {
    "normal": lambda rng, shape: rng.normal(60, 5, shape),
    "one wild opponent": lambda rng, shape: rng.normal(0, 1, shape) * np.geomspace(20, 0.1, shape[0])[:, None],
    "nearly always 100": lambda rng, shape: 100 - rng.exponential(5, shape) * (rng.random(shape) < 0.3),
    "one-round battles": lambda rng, shape: 100.0 * (rng.random(shape) < 0.5),
}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("opponents", "seasons"), [(1, 8), (3, 8), (13, 8), (2, 32)])
def test_a_robot_differs_from_itself_in_at_most_five_per_cent_of_runs(noise, opponents, seasons, runs=600):
    rng, shape = np.random.default_rng(3), (opponents, seasons)
    verdicts = [
        _verdict(NOISES[noise](rng, shape) - NOISES[noise](rng, shape), plan_looks(seasons)) for _ in range(runs)
    ]
    assert np.mean(np.abs(verdicts)) <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / runs)


def test_looking_at_five_per_cent_each_time_would_fail_that():
    rng = np.random.default_rng(4)
    naive = [look._replace(alpha=ALPHA) for look in plan_looks(8)]
    assert np.mean([abs(_verdict(rng.normal(0, 5, (13, 8)), naive)) for _ in range(300)]) > 0.1


def test_a_real_difference_is_found():
    rng = np.random.default_rng(5)
    verdicts = [_verdict(rng.normal(-2, 5, (13, 8)), plan_looks(8)) for _ in range(200)]
    assert verdicts.count(-1) > 180
    assert 1 not in verdicts
