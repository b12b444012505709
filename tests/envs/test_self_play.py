import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from hunting import hunt
from qbot import InputError
from qbot.envs.self_play import parallel_env


@pytest.mark.filterwarnings("error")
def test_pettingzoo_accepts_it(engine):
    parallel_api_test(parallel_env(engine, width=400, height=400, inactivity_time=1), num_cycles=2000)


def test_a_seed_repeats():
    parallel_seed_test(lambda: parallel_env("sim"))


def test_one_sides_reward_is_the_others_loss(engine):
    env = parallel_env(engine)
    seen, _ = env.reset(seed=1)
    earned = 0
    while env.agents:
        seen, rewards, terminated, truncated, infos = env.step({"blue": np.zeros(5), "red": hunt(seen["red"])})
        assert rewards["blue"] == pytest.approx(-rewards["red"])
        earned += rewards["red"]
    assert earned == pytest.approx(1.8)
    assert (terminated, truncated) == ({"blue": True, "red": True}, {"blue": False, "red": False})
    assert (infos["red"]["won"], infos["blue"]["opponent_score"]) == (True, 180)


def test_max_cycles_truncates():
    env = parallel_env("sim", max_cycles=2)
    env.reset()
    with pytest.raises(InputError, match="one action each"):
        env.step({"blue": np.zeros(5)})
    flags = [env.step(dict.fromkeys(env.agents, np.zeros(5)))[2:4] for _ in range(2)]
    assert [(terminated["red"], truncated["red"]) for terminated, truncated in flags] == [(False, False), (False, True)]
    assert env.agents == []
