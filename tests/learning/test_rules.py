"""Update rules and exploration, against values worked by hand."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qbot.errors import InputError
from qbot.learning.agent import Agent
from qbot.learning.exploration import Schedule, boltzmann, draw, epsilon_greedy
from qbot.learning.memory import Memory
from qbot.learning.network import Network, gradient_error
from qbot.learning.problem import Problem, State, Step, Transition, all_digits, perfect_hash
from qbot.learning.settings import Settings
from qbot.learning.values import SharedTable

A, B, C = State(0), State(1), State(2)


def table_agent(weights=None, **settings):
    agent = Agent(Problem((3,), (2,)), Settings().changed({"alpha": "0.5"} | settings), np.random.default_rng(0))
    if weights:
        agent.function.weights[:] = weights
    return agent


@pytest.mark.parametrize(("update", "expected"), [("q", 2 + 0.5 * (1 + 0.9 * 10 - 2)), ("sarsa", 3.3)])
def test_one_step(update, expected):
    agent = table_agent([2, 0, 4, 10, 0, 0], update=update, discount="0.9")
    agent.learn(Transition(A, 0, 1.0, B, 0))
    assert agent.function.weights.tolist() == pytest.approx([expected, 0, 4, 10, 0, 0])


def test_td0_keeps_one_value_for_each_state():
    agent = table_agent([2, 8, 0], update="td0")
    agent.learn(Transition(A, 1, 1.0, B, 1))
    assert agent.values(A).tolist() == [5.5, 5.5]


def test_the_end_of_an_episode_is_worth_only_its_reward():
    agent = table_agent([2, 50, 50, 50, 50, 50])
    agent.learn(Transition(A, 0, 6.0))
    assert agent.values(A)[0] == 4
    assert agent.episodes == 1


def test_q_learning_does_not_count_on_a_barred_action():
    agent = table_agent([0, 0, 4, 10, 0, 0])
    agent.allow([0])
    agent.learn(Transition(A, 0, 0.0, B))
    assert agent.values(A).tolist() == [2, -math.inf]


def test_traces_fade_by_lambda_times_the_discount_and_end_with_the_episode():
    agent = table_agent(update="sarsa", traces="0.5", discount="0.8")
    agent.study([Step(A, 0, 0), Step(B, 1, 0), Step(C, 0, 100)])
    assert agent.function.weights.tolist() == pytest.approx([8, 0, 0, 20, 50, 0])
    agent.study([Step(C, 1, 10)])
    assert agent.function.weights.tolist() == pytest.approx([8, 0, 0, 20, 50, 5])


@pytest.mark.parametrize(("action", "first_value"), [(0, 2 + 48), (1, 2)])
def test_q_traces_are_cut_by_an_exploring_action(action, first_value):
    agent = table_agent([0, 0, 4, 0, 0, 0], traces="1")
    agent.study([Step(A, 0, 0), Step(B, action, 100)])
    assert agent.values(A)[0] == first_value


def test_replay_learns_from_a_transition_again():
    agent = table_agent(replay="1")
    agent.learn(Transition(A, 0, 8.0))
    assert agent.values(A)[0] == 6


def test_memory_keeps_the_newest_and_returns_them_whole():
    memory = Memory(2, features=1)
    for reward in (1.0, 2.0, 3.0):
        memory.add(
            Transition(State(1, np.array([reward])), 1, reward, State(2, np.array([7.0])) if reward < 3 else None)
        )
    drawn = {past.reward: past for past in memory.sample(50, np.random.default_rng(0))}
    assert drawn.keys() == {2, 3}
    assert (drawn[2].state.features[0], drawn[2].next_state.number, drawn[2].next_state.features[0]) == (2, 2, 7)
    assert drawn[3].next_state is None


def test_a_shared_table_moves_by_the_amount_and_passes_some_of_it_on():
    table = SharedTable(Problem((2, 2), (2, 2)))
    table.nudge(State(0), 0, 10.0)
    same_state, shared_segment, stranger = (table.values(State(number)) for number in (0, 1, 3))
    assert same_state[0] == pytest.approx(10)
    assert 10 > shared_segment[0] > stranger[0] > stranger[1] > stranger[3] == 0


def test_boltzmann_survives_large_values():
    assert boltzmann(np.array([0, 20 * math.log(3), -np.inf]), 20).tolist() == pytest.approx([0.25, 0.75, 0])
    assert boltzmann(np.array([5000.0, 0.0]), 0.001).tolist() == [1, 0]


def test_epsilon_greedy_shares_ties():
    assert epsilon_greedy(np.array([1, 5, 5, -np.inf]), 0.3).tolist() == pytest.approx([0.1, 0.45, 0.45, 0])


def test_draws_follow_the_probabilities():
    rng = np.random.default_rng(1)
    counts = np.bincount([draw(np.array([0, 0.2, 0.8, 0]), rng) for _ in range(2000)], minlength=4)
    assert counts[0] == counts[3] == 0
    assert counts[1] == pytest.approx(400, abs=60)


def test_exploration_decays_with_the_episodes():
    assert [Schedule(40, 8).at(half_lives) for half_lives in (0, 1, 2)] == [40, 24, 16]
    agent = table_agent([0, 1, 0, 0, 0, 0], epsilon="1..0", half_life="10")
    agent.learning = False
    assert {agent.act(A) for _ in range(50)} == {0, 1}
    agent.episodes = 500
    assert {agent.act(A) for _ in range(50)} == {1}


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5))
def test_the_hash_is_perfect(sizes):
    assert [perfect_hash(digits, sizes) for digits in all_digits(sizes)] == list(range(math.prod(sizes)))


def test_the_network_computes_the_papers_formula():
    network = Network(Problem((1,), (2,), features=1, scale=10), 1, np.random.default_rng(0))
    network.weights[:] = [0.5, 0.1, -0.3, 0.2, 2.0, 0.25]
    expected = [10 * (2 * math.tanh(0.5 * 0.4 + action + 0.2) + 0.25) for action in (0.1, -0.3)]
    assert network.values(State(0, np.array([0.4]))).tolist() == pytest.approx(expected)


@pytest.mark.parametrize("hidden", [1, 10, 23])
def test_gradient_check(hidden):
    rng = np.random.default_rng(hidden)
    network = Network(Problem((1,), (3,), features=4, scale=5), hidden, rng)
    network.weights[:] = rng.normal(size=network.weights.size)
    state = State(0, rng.normal(size=4))
    assert gradient_error(network, state, 2) < 1e-6
    expected = network.weights + 0.3 * network.gradient(state, 2) / 5**2
    network.nudge(state, 2, 0.3)
    assert network.weights == pytest.approx(expected)


def test_divergence_is_an_error_and_not_a_model_full_of_nan():
    settings = Settings().changed({"values": "network", "alpha": "1", "hidden": "200"})
    agent = Agent(Problem((1,), (2,), features=1), settings, np.random.default_rng(0))
    with pytest.raises(InputError, match="diverged"):
        for _ in range(200):
            agent.study([Step(State(0, np.ones(1)), 0, 1.0)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ({"tau": "0"}, "tau must be a number"),
        ({"alpha": "nan"}, "alpha must be"),
        ({"epsilon": "1.."}, "epsilon must be"),
        ({"hidden": "2.5"}, "whole number"),
        ({"update": "ppo"}, "q, sarsa, td0"),
        ({"speed": "1"}, "no setting 'speed'"),
        ({"tau": "5", "epsilon": "0.1"}, "Give one"),
    ],
)
def test_bad_settings(text, cause):
    with pytest.raises(InputError, match=cause):
        Settings().changed(text)


def test_settings_survive_as_text():
    settings = Settings().changed({"epsilon": "1..0.05", "values": "Network", "alpha": "1e-7"})
    assert settings.explore == "epsilon"
    assert Settings().changed(settings.text()) == settings
