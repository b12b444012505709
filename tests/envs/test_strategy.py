import gymnasium
import pytest

from qbot import InputError


def play(env, pair, seed):
    steps = [env.reset(seed=seed)]
    action = env.unwrapped.actions.index(pair)
    while len(steps) == 1 or not steps[-1][2]:
        steps.append(env.step(action))
    return steps


def test_the_score_comes_at_the_end_and_the_choice_decides_it(engine, duck):
    env = gymnasium.make("Qbot/Strategy-v0", engine=engine, opponent=duck)
    assert (env.observation_space.n, env.action_space.n) == (432, 16)
    steps = play(env, ("head-on", "disabled"), seed=2)[1:]
    assert [step[1] for step in steps] == [0] * (len(steps) - 1) + [pytest.approx(180)]
    assert steps[-1][4]["won"]
    assert play(env, ("disabled", "disabled"), seed=2)[-1][1] == 0


def test_a_step_lasts_the_interval():
    env = gymnasium.make("Qbot/Strategy-v0", opponent="sim.SittingDuck", interval=100, observation="features")
    steps = play(env, ("disabled", "disabled"), seed=1)[1:]
    assert len(steps) == 15  # the zap ends an idle round on turn 1,452
    assert all(step[0] in env.observation_space for step in steps)


def test_a_seed_repeats_an_episode_whatever_came_before():
    env = gymnasium.make("Qbot/Strategy-v0", opponent="sim.SpinBot")
    first, other, again = (play(env, ("guess-factor", "wave-surfing"), seed) for seed in (1, 2, 1))
    assert first == again != other


@pytest.mark.parametrize("action", [-1, 16, 0.5, "ram"])
def test_a_bad_action_is_refused(action):
    env = gymnasium.make("Qbot/Strategy-v0").unwrapped
    env.reset()
    with pytest.raises(InputError, match="0 to 15"):
        env.step(action)
