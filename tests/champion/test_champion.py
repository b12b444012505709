import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import qbot
from crews import Fixed
from qbot.brains.champion import Champion
from qbot.brains.champion.modes import GOOD, MIRROR, MIRRORS, MODES, SEGMENTS, SHIELD, SIZES, SURF
from qbot.learning.models import load_model, save_model
from qbot.learning.problem import State, all_digits, perfect_hash
from qbot.strategies.guns.guess_factor import GuessFactorGun
from qbot.strategies.movement.wave_surfing import WaveSurfing


def champion(**settings):
    return Champion.from_settings(settings)


@pytest.mark.parametrize("opponent", ["sample.Walls", "sample.RamFire"])
def test_it_routs_the_samples_in_the_real_engine(robocode_engine, opponent):
    assert robocode_engine.fight(champion(), opponent, rounds=5, seed=1).results[0].share > 95


def test_a_seed_repeats_a_battle_and_names_do_not_matter():
    def scores(**settings):
        surfer = Fixed(GuessFactorGun(), WaveSurfing())
        result = qbot.Simulator().fight(champion(mode="random"), surfer, rounds=2, seed=5, **settings)
        return result.turns, result.results

    assert scores() == scores(hide_enemy_names=True)


@pytest.mark.parametrize("field", [(400, 400), (1000, 1000), (5000, 400)])
def test_it_wins_a_melee_of_sparring_partners_on_any_field(field):
    rivals = ["sim.SittingDuck", "sim.RamFire", "sim.Tracker", "sim.SittingDuck"]
    ours = qbot.Simulator().fight(champion(), *rivals, rounds=4, seed=1, width=field[0], height=field[1]).results[0]
    assert ours.share > 25


def test_it_rams_a_robot_that_has_spent_all_its_energy():
    def conduct(enemy_energy):
        brain = champion(mode="surf")
        brain.start_battle(qbot.Rules(), np.random.default_rng(1))
        brain.start_round()
        commands = []
        for time in (40, 41, 42):
            scan = (qbot.events.ScannedRobot(time, "a", enemy_energy, 0.0, 200.0, 0.0, 0.0),)
            commands.append(
                brain.act(
                    qbot.Observation(0, time, 400.0, 200.0, 0.0, 0.0, 50.0, 0.0, 0.0, 0.0, events=scan, scans=scan)
                )
            )
        return any(command.fire for command in commands), *commands[-1][:2]

    assert conduct(0.0) == (False, np.inf, 0.0)
    assert conduct(20.0)[0]


def test_it_finds_a_robot_that_is_out_of_radar_range():
    starts = ((100, 100, 0), (4000, 4000, 0))
    result = qbot.Simulator().fight(
        champion(), "sim.SittingDuck", rounds=1, seed=1, width=5000, height=5000, starts=starts, inactivity_time=5000
    )
    assert result.results[0].bullet_damage > 50


def test_no_kernel_is_loaded_after_start_battle():
    # A new process, since other tests have loaded them all in this one.
    script = Path(__file__).with_name("count_kernels.py")
    counts = subprocess.run([sys.executable, script], capture_output=True, check=True).stdout.split()
    assert counts[1] == counts[-1]


def test_the_shipped_model_values_the_shield_only_where_it_has_worked():
    def gain(record):
        values = champion().agent.values(State(perfect_hash((record, *[0] * (len(SIZES) - 1)), SIZES)))
        return values[SHIELD] - values[SURF]

    assert max(gain(record=1), gain(record=2)) < 0 < gain(record=3)


def test_the_shipped_model_never_leaves_a_shield_that_has_been_tight_all_battle():
    digits, function = dict(zip(SEGMENTS, all_digits(SIZES).T, strict=True)), champion().agent.function
    tight = (digits["shield"] == GOOD) & (digits["shield all battle"] == 2) & (digits["style"] != MIRRORS)
    values = function.table[function.rows(np.flatnonzero(tight))].sum(axis=1)
    assert set(values[:, :MIRROR].argmax(axis=1)) == {SHIELD}


def test_it_learns_within_a_battle_but_each_one_starts_from_the_shipped_model():
    brain = champion()
    before = brain.agent.function.weights.copy()
    qbot.Simulator().fight(brain, "sim.SpinBot", rounds=2, seed=1)
    assert not np.array_equal(brain.agent.function.weights, before)
    assert np.array_equal(champion().agent.function.weights, before)


def test_a_model_of_the_first_format_still_opens():
    path = Path(__file__).with_name("format-1.npz")
    stored, agent = load_model(path).arrays, champion(model=str(path)).agent
    # Its state had six segments. This one has the second digit of each, and whatever digits came later.
    sums = stored["weights"].reshape(-1, len(MODES) + 1)[[0, 2, 6, 10, 13, 16, 19]].sum(axis=0)
    assert sums.any()
    for later in (0, 2):
        state = State(perfect_hash((*[1] * 6, *[later] * (len(SIZES) - 6)), SIZES))
        assert agent.function.values(state) == pytest.approx(sums[:-1] + sums[-1])
    # A good shield was then kept up by a rule.
    states = np.flatnonzero(all_digits(SIZES)[:, 0] == GOOD)[::97]
    assert {agent.function.values(State(number)).argmax() for number in states} == {SHIELD}
    assert (agent.episodes, agent.visits.sum()) == (stored["episodes"], stored["visits"].sum())


def test_a_model_of_the_second_format_opens_whole():
    path = Path(__file__).with_name("format-2.npz")
    opened = champion(model=str(path)).model().arrays
    assert all(np.array_equal(opened[name], stored) for name, stored in load_model(path).arrays.items())


def test_inspect_prefers_the_mirror_gun_only_against_a_mirror(qbot):
    seen = json.loads(qbot("inspect", "champion", "--json").stdout)
    preferred = {(row["feature"], row["segment"]): row["preferred"] for row in seen["features"]}
    assert preferred["shield", "untried"] == "shield"
    assert {key for key, mode in preferred.items() if mode == "mirror"} <= {("style", "mirrors")}


def test_bad_settings_and_models_name_the_remedy(tmp_path):
    with pytest.raises(qbot.InputError, match="mode must be one of"):
        champion(mode="hide")
    with pytest.raises(qbot.InputError, match="no setting 'tau'"):
        champion(tau="3")
    save_model(replace(champion().model(), brain="thesis"), tmp_path / "other.npz")
    with pytest.raises(qbot.InputError, match="not for champion"):
        champion(model=str(tmp_path / "other.npz"))


@pytest.mark.slow
def test_qbot_train_can_train_it(qbot, tmp_path):
    done = qbot("train", "sim.SpinBot", "--engine", "sim", "--robot", "champion", "--model", "c.npz", "--rounds", 10)
    assert done.returncode == 0, done.stderr
    model = load_model(tmp_path / "c.npz")
    assert (model.brain, int(model.arrays["episodes"])) == ("champion", 10)
