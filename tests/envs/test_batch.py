import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from hunting import hunt
from qbot import InputError
from qbot.engines.sim.partner_names import PARTNERS
from qbot.envs.batch import DuelBatch


def duels(count, **settings):
    return gymnasium.make_vec("Qbot/Duel-v0", count, **settings)


def assert_same(one, other):
    if isinstance(one, dict):
        assert one.keys() == other.keys()
        one, other = list(one.values()), [other[key] for key in one]
    if isinstance(one, list | tuple) or (isinstance(one, np.ndarray) and one.dtype == object):
        for first, second in zip(one, other, strict=True):
            assert_same(first, second)
    elif one is None:
        assert other is None
    else:
        assert (one.dtype, one.shape) == (other.dtype, other.shape)
        assert abs(one.astype(float) - other).max() < 1e-5


@pytest.mark.parametrize(
    ("opponent", "mode", "limit"),
    list(zip(PARTNERS, [*AutoresetMode, *AutoresetMode], [None, 300, 400, None, 250], strict=False)),
)
def test_a_batch_gives_what_separate_environments_give(opponent, mode, limit):
    settings = {"opponent": opponent, "max_episode_steps": limit, "width": 500, "height": 400, "rounds": 2}
    batch = duels(3, autoreset_mode=mode, **settings)
    separate = duels(3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **settings)
    assert isinstance(batch, DuelBatch)
    features, _ = first = batch.reset(seed=10)
    assert_same(first, separate.reset(seed=10))
    dice, episodes = np.random.default_rng(0), 0
    for _ in range(900):
        actions = np.where([[True], [False], [False]], dice.uniform(-1.2, 1.2, (3, 5)), hunt(features))
        features, _, terminated, truncated, _ = step = batch.step(actions)
        assert_same(step, separate.step(actions))
        assert features in batch.observation_space
        ended = terminated | truncated
        episodes += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            features, _ = fresh = batch.reset(options={"reset_mask": ended})
            assert_same(fresh, separate.reset(options={"reset_mask": ended}))
    assert episodes >= 5
    assert_same(batch.reset(), separate.reset())
    assert_same(batch.reset(seed=[1, None, 1]), separate.reset(seed=[1, None, 1]))


def test_threads_and_neighbours_change_nothing():
    one, three, alone = (
        duels(150, opponent="sim.RamFire"),
        duels(150, opponent="sim.RamFire", threads=3),
        duels(1, opponent="sim.RamFire"),
    )
    assert_same(one.reset(seed=0), three.reset(seed=0))
    alone.reset(seed=70)
    for actions in np.random.default_rng(0).uniform(-1, 1, (400, 150, 5)):
        step = one.step(actions)
        assert_same(step, three.step(actions))
        np.testing.assert_array_equal(alone.step(actions[70:71])[0][0], step[0][70])
    three.close()


def test_results_are_not_overwritten_by_later_steps():
    batch = duels(4)
    first = batch.reset()[0]
    kept = first.copy()
    assert len(np.unique(first[:, 0])) == 4
    batch.step(batch.action_space.sample())
    batch.reset()
    np.testing.assert_array_equal(first, kept)


def test_other_opponents_get_ordinary_environments():
    batch = duels(2, engine="sim", opponent="thesis")
    assert isinstance(batch, SyncVectorEnv)
    assert batch.reset(seed=1)[0].shape == duels(2).reset(seed=1)[0].shape


def test_it_draws_every_duel():
    batch = duels(2, render_mode="rgb_array", width=1600, height=400)
    batch.reset(seed=0)
    one, other = batch.render()
    assert one.shape == (200, 800, 3)
    assert (one != other).any()


def test_bad_input_is_refused_and_spoils_nothing():
    batch, untouched, actions = duels(2), duels(2), np.ones((2, 5))
    with pytest.raises(InputError, match="reset"):
        batch.step(actions)
    assert_same(batch.reset(seed=0), untouched.reset(seed=0))
    for bad, message in [(actions[0], "shape"), ([[1] * 5, [np.nan] * 5], "NaN")]:
        with pytest.raises(InputError, match=message):
            batch.step(bad)
    for seed, message in [([1], "1 seeds for 2"), (2**64, "seed"), ([1, 0.5], "seed")]:
        with pytest.raises(InputError, match=message):
            batch.reset(seed=seed)
    assert_same(batch.step(actions), untouched.step(actions))


@pytest.mark.parametrize(
    "settings",
    [{"count": 0}, {"count": 10**9}, {"threads": 0}, {"autoreset_mode": "Never"}, {"max_episode_steps": 0}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        duels(**{"count": 2} | settings)


def test_a_batch_that_cannot_fit_in_memory_is_refused():
    with pytest.raises(InputError, match="GB"):
        duels(2_000_000, width=5000, height=5000, gun_cooling_rate=2)
