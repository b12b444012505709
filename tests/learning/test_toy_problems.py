"""Every combination of the parts, on problems whose answers are known."""

import numpy as np
import pytest

from qbot.learning.agent import Agent
from qbot.learning.problem import Problem, State
from qbot.learning.settings import Settings

VALUES = ["table", "shared", "network"]
EXTRAS = [{}, {"traces": "0.6"}, {"replay": "2"}]
GATE, VAULT = State(0, np.array([-1.0])), State(1, np.array([1.0]))


def heist(seed=0, episodes=1200, **text):
    """At the gate, action 0 takes 0.3 and leaves, and 1 goes on. In the vault, 0 takes 1 and 1 gets nothing."""
    settings = Settings().changed({"alpha": "0.2..0.001", "half_life": "150"} | text)
    agent, episodes_played = Agent(Problem((2,), (2,), 1), settings, np.random.default_rng(seed)), []
    for _ in range(episodes):
        episodes_played.append(agent.finish(0.3 if agent.act(GATE) == 0 else 1.0 - agent.act(VAULT)))
    return agent, episodes_played


@pytest.mark.parametrize("extra", EXTRAS, ids=str)
@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize(
    ("update", "explore", "going_on"),
    [
        ("q", {"epsilon": "0.6"}, 1),
        ("q", {"tau": "1"}, 1),
        # SARSA values the policy that it follows, which fumbles in the vault.
        ("sarsa", {"epsilon": "0.6"}, 0.7),
        ("sarsa", {"tau": "1"}, np.e / (1 + np.e)),
    ],
    ids=str,
)
def test_action_values(values, update, explore, going_on, extra):
    agent, _ = heist(values=values, update=update, **explore, **extra)
    learned = [*agent.values(GATE), *agent.values(VAULT)]
    assert learned == pytest.approx([0.3, going_on, 1, 0], abs=0.13)


@pytest.mark.parametrize("extra", EXTRAS, ids=str)
@pytest.mark.parametrize("values", VALUES)
def test_state_values_of_a_random_walk(values, extra):
    """From the middle of five places to either end, where only the right pays: the values are 1/6 to 5/6."""
    states = [State(place, np.array([place / 2 - 1])) for place in range(5)]
    text = {"values": values, "update": "td0", "alpha": "0.1..0.002", "half_life": "80"} | extra
    agent = Agent(Problem((5,), (2,), 1), Settings().changed(text), np.random.default_rng(0))
    for _ in range(400):
        place = 2
        while 0 <= place < 5:
            place += 2 * agent.act(states[place]) - 1
        agent.finish(float(place > 0))
    assert [agent.values(state)[0] for state in states] == pytest.approx(np.arange(1, 6) / 6, abs=0.1)


@pytest.mark.parametrize("values", VALUES)
def test_one_seed_gives_one_model(values):
    first, again, other = (heist(seed, 30, values=values, replay="2")[0].function.weights for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize("update", ["q", "sarsa", "td0"])
def test_studying_episodes_equals_playing_them(update):
    player, episodes = heist(episodes=30, update=update, traces="0.5")
    student = Agent(player.problem, player.settings, np.random.default_rng(9))
    for episode in episodes:
        student.study(episode)
    assert student.function.weights.tolist() == player.function.weights.tolist()
    assert student.visits.tolist() == player.visits.tolist()


def test_a_restored_agent_goes_on_as_the_original_would():
    original, episodes = heist(episodes=30, values="network", replay="3", memory="7")
    copy = Agent(original.problem, original.settings, np.random.default_rng(5))
    copy.restore(original.arrays())
    for agent in (original, copy):
        agent.rng = np.random.default_rng(1)
        for episode in episodes:
            agent.study(episode)
    assert copy.function.weights.tolist() == original.function.weights.tolist()
