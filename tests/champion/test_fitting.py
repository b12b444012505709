"""The commands that make the champion's data files."""

from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from qbot.brains.champion import Champion
from qbot.brains.champion.modes import MODES, SIZES, SURF
from qbot.errors import InputError
from qbot.learning.models import load_model, save_model
from qbot.learning.problem import State, all_digits
from qbot.perception.forecast.layout import BINS, SITUATION
from qbot.perception.forecast.mixture import CONTEXT, INPUTS
from qbot.perception.forecast.network import Weights, shipped
from qbot.training.champion import forecasts
from qbot.training.champion.__main__ import app
from qbot.training.champion.choices import fit_choices, in_hindsight
from qbot.training.champion.descent import fit_scales, gradients
from qbot.training.champion.recording import Recording


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    weights = Weights(*(array + rng.normal(0, 0.1, array.shape) for array in Weights.blank(rng)))
    inputs, context = rng.normal(size=(3, BINS, INPUTS)), rng.normal(size=(3, CONTEXT))
    truth = rng.dirichlet(np.ones(BINS), 3)

    def loss():
        return -(truth * np.log(weights.layers(inputs, context)[3])).sum() / 3

    for array, gradient in zip(weights[1:], gradients(weights, inputs, context, truth), strict=True):
        step, before = 1e-8 * rng.normal(size=array.shape), loss()
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=0.01)


def test_the_scale_grows_on_the_one_feature_that_matters():
    rng = np.random.default_rng(1)
    gaps = rng.random((500, 30, SITUATION), np.float32)
    scales = fit_scales(np.ones(SITUATION, np.float32), gaps, np.exp(-10 * gaps[..., 4]) + 0.01, 150, rng)
    assert scales[4] > 5 * np.delete(scales, 4).max()


def test_fitted_q_iteration_credits_a_mode_with_a_reward_that_comes_later():
    rng = np.random.default_rng(1)
    near, rows = MODES.index("near"), []
    for number in range(3000):
        first, second = rng.integers(len(MODES), size=2)
        rows += [(number, 1, first, 0.0), (number, 2 + (first == near), second, 10.0 * (first == near))]
    assert fit_choices([np.array(rows)]).agent.values(State(1)).argmax() == near


def test_a_mode_gets_no_credit_for_being_chosen_against_easy_opponents():
    rng, near, duels = np.random.default_rng(1), MODES.index("near"), []
    for easy in (0, 1) * 10:
        chosen = rng.random(200) < 0.1 + 0.8 * easy
        duels.append(np.array([(0, 1, near * mode, 5.0 * easy - mode) for mode in chosen]))
    values = fit_choices(duels).agent.values(State(1))
    assert values[near] < values[SURF]


def test_in_hindsight_a_setback_does_not_flatter_the_rounds_after_it():
    # From 90%, a round at 30% leaves 60% so far. Two more at 90% each look good beside that, and end on 75%.
    duel = np.array([(0, 1, 0, -60.0), (1, 1, 0, 10.0), (1, 1, 0, 20.0), (2, 1, 0, 20.0)])
    assert in_hindsight(duel) == pytest.approx([30 - 75, 10, 90 - 75 - 10, 90 - 75])


def test_record_then_fit(tmp_path):
    (tmp_path / "panel.txt").write_text("sim.Walls\nsim.SpinBot\nsim.Tracker\n")
    for step in (
        ("record", "--panel", tmp_path / "panel.txt", "--engine", "sim", "--rounds", 3, "--mode", "surf"),
        ("forecasters", "--steps", 16, "--passes", 1, "--output", tmp_path),
        ("modes", "--output", tmp_path),
    ):
        CliRunner().invoke(app, [step[0], str(tmp_path / "waves"), *map(str, step[1:])], catch_exceptions=False)
    assert Champion.from_settings({"model": str(tmp_path / "modes.npz")}).agent.episodes == 9
    weights = Weights(**load_model(tmp_path / "aim.npz").arrays)
    walls = Recording(tmp_path / "waves" / "surf-0-0.npz", "aim")
    assert forecasts.gain(weights, forecasts.examples([walls], weights, np.random.default_rng(1))) > 0.5


def test_the_choices_in_a_recording_of_the_first_format_keep_their_first_six_segments():
    path = Path(__file__).with_name("waves-format-1.npz")
    stored, read = load_model(path).arrays["choices"], Recording(path, "aim").choices
    digits = all_digits(SIZES)
    assert np.array_equal(digits[read[:, 1].astype(int), :6], digits[stored[:, 1].astype(int), :6])
    assert np.array_equal(read[:, [0, 2, 3]], stored[:, [0, 2, 3]])
    assert len(set(digits[read[:, 1].astype(int), 6])) > 1


def test_a_recording_of_unknown_states_is_refused(tmp_path):
    model = load_model(Path(__file__).with_name("waves-format-1.npz"))
    model.arrays["choices"][0, 1] = 1e9
    save_model(model, tmp_path / "odd.npz")
    with pytest.raises(InputError, match="Move it out"):
        Recording(tmp_path / "odd.npz", "aim")


@pytest.mark.parametrize("side", ["aim", "dodge"])
def test_a_recording_of_the_first_format_opens_and_the_shipped_weights_foretell_it(side):
    duel = Recording(Path(__file__).with_name("waves-format-1.npz"), side)
    assert forecasts.gain(shipped(side), forecasts.examples([duel], shipped(side), np.random.default_rng(1))) > 0.1
