import math

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

import qbot
from hunting import hunt
from qbot import BrainError, InputError
from qbot.envs.senses import FEATURES

IDLE = np.zeros(5)
FACE_TO_FACE = (400, 100, 0), (400, 400, math.pi)


def duel(**settings):
    return gymnasium.make("Qbot/Duel-v0", **settings)


def episode(env, policy, seed=None):
    """Returns the features of each turn, the rewards, and the last step's flags and info."""
    seen, rewards, over = [env.reset(seed=seed)[0]], [], False
    while not over:
        features, reward, terminated, truncated, info = env.step(policy(seen[-1]))
        seen.append(features)
        rewards.append(reward)
        over = terminated or truncated
    return np.array(seen), rewards, (terminated, truncated, info)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Qbot/Duel-v0", "Qbot/Strategy-v0"])
@pytest.mark.parametrize("engine", ["sim", pytest.param("robocode", marks=pytest.mark.slow)])
def test_gymnasium_accepts_it_and_no_jvm_is_left(name, engine):
    before = set(psutil.Process().children())
    with gymnasium.make(name, engine=engine, render_mode="rgb_array") as env:
        assert env.unwrapped.engine.name == engine
        check_env(env.unwrapped)
    assert set(psutil.Process().children()) <= before


def test_the_rewards_of_a_win_add_up_to_the_margin(engine, duck):
    seen, rewards, last = episode(duel(engine=engine, opponent=duck), hunt, seed=3)
    assert last == (True, False, {"score": 180, "opponent_score": 0, "won": True})
    assert [reward for reward in rewards if reward] == pytest.approx([0.16] * 6 + [0.84])
    assert abs(seen).max() <= 1


def test_both_engines_give_the_same_episodes(robocode_engine):
    runs = []
    for engine in (robocode_engine, "sim"):
        env, dice = duel(engine=engine, opponent=Sniper()), np.random.default_rng(0)
        runs.append([episode(env, lambda _, dice=dice: dice.uniform(-1, 1, 5), seed) for seed in (4, None)])
    for (seen, rewards, last), (simulated, simulated_rewards, simulated_last) in zip(*runs, strict=True):
        np.testing.assert_allclose(simulated, seen, atol=1e-6)
        assert (simulated_rewards, simulated_last) == (rewards, last)


def test_features_are_what_their_names_say():
    env = duel(opponent="sim.SittingDuck", starts=((200, 150, 0), (500, 550, 0)))
    blind = dict(zip(FEATURES, env.reset()[0], strict=True))
    assert {name for name, value in blind.items() if value} == {"x", "y", "heading_cosine", "energy", "gun_heat"}
    env.step([0, 0, 0, 1, 0])
    seen = dict(zip(FEATURES, env.step(IDLE)[0], strict=True))
    bearing = math.atan2(3, 4)
    expected = {"x": -0.5, "y": -0.5, "energy": 0.5, "enemy_energy": 0.5, "freshness": 0.5, "distance": 0.5}
    expected |= {"bearing_sine": 0.6, "bearing_cosine": 0.8, "gun_offset": bearing / math.pi, "gun_turn": 1}
    expected |= {"radar_turn": bearing / (math.pi / 4) - 1}
    assert {name: seen[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_an_enemy_that_was_never_scanned_leaves_no_trace():
    def first_turns(enemy):
        env = duel(opponent="sim.SpinBot", starts=((400, 500, 0), enemy), max_episode_steps=25)
        return episode(env, lambda _: [0.3, 0, 0.1, 0, 0], seed=1)[0]

    np.testing.assert_array_equal(first_turns((100, 100, 1)), first_turns((600, 200, 4)))


def test_truncation_is_no_termination_and_a_reset_in_mid_round_repeats(engine, duck):
    env = duel(engine=engine, opponent=duck, max_episode_steps=40)
    first, following, again = (episode(env, hunt, seed) for seed in (5, None, 5))
    assert first[2] == (False, True, {})
    assert len(first[0]) == 41
    np.testing.assert_array_equal(first[0], again[0])
    assert following[0][0, 0] != first[0][0, 0]


class Sniper(qbot.Brain):
    def __init__(self):
        self.calls = []

    def start_battle(self, rules, rng):
        self.calls.append("battle")

    def act(self, obs):
        if not obs.scans:
            return qbot.Command(radar=math.inf)
        towards = obs.heading + obs.scans[0].bearing
        gun, radar = (math.remainder(towards - part, math.tau) for part in (obs.gun_heading, obs.radar_heading))
        return qbot.Command(gun=gun, radar=2 * radar, fire=3, scan=True)

    def end_round(self, result):
        self.calls.append(result.won)

    def end_battle(self, result):
        self.calls.append(result.rounds)


def test_a_python_brain_can_be_the_opponent():
    sniper = Sniper()
    env = duel(engine="sim", opponent=sniper, rounds=2)
    for _ in range(3):
        seen, rewards, last = episode(env, lambda _: IDLE)
        assert last == (True, False, {"score": 0, "opponent_score": 180, "won": False})
        assert sum(rewards) == pytest.approx(-1.8)
        assert not seen[-1].any()
    assert sniper.calls == ["battle", True, True, 2, "battle", True]


def test_a_fixed_pair_of_strategies_can_be_the_opponent():
    env = duel(engine="sim", opponent="thesis:gun=head-on,movement=ram")
    assert episode(env, lambda _: IDLE, seed=1)[2][2]["opponent_score"] > 100


def test_a_failing_opponent_is_reported():
    sniper = Sniper()
    sniper.act = lambda obs: 1 / 0
    with pytest.raises(BrainError, match=r"(?s)Sniper failed on turn 0.*ZeroDivisionError"):
        episode(duel(engine="sim", opponent=sniper), lambda _: IDLE)


def test_the_picture_has_north_up(engine, duck):
    env = duel(engine=engine, opponent=duck, starts=FACE_TO_FACE, render_mode="rgb_array")
    env.reset()
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((600, 800, 3), np.uint8)
    assert (picture[500, 410].argmax(), picture[200, 410].argmax()) == (2, 0)
    assert picture[300, 700].max() < 50


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"engine": "simulator"}, "no engine called"),
        ({"engine": "sim", "opponent": "sample.Walls"}, r"sim\.SittingDuck"),
        ({"widht": 900}, "no setting 'widht'"),
        ({"seed": 1}, "Seeds go to"),
        ({"width": 10}, "width"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        duel(**settings)


@pytest.mark.parametrize(("action", "message"), [([0, 0], "shape"), ("left", "5 numbers"), ([math.nan] * 5, "NaN")])
def test_bad_actions_are_refused(action, message):
    env = duel().unwrapped
    env.reset()
    with pytest.raises(InputError, match=message):
        env.step(action)


def test_a_step_needs_a_round():
    env = duel(opponent="sim.Tracker").unwrapped
    with pytest.raises(InputError, match="reset"):
        env.step(IDLE)
    episode(env, lambda _: IDLE)
    with pytest.raises(InputError, match="reset"):
        env.step(IDLE)
