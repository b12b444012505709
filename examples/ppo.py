"""Trains Stable-Baselines3's PPO in the simulator, then lets it fight in real Robocode.

pip install '.[rl]' stable-baselines3
python examples/ppo.py
"""

import argparse

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

import qbot
import qbot.envs
from qbot.envs.senses import Senses


class Duels(VecEnv):
    """Qbot's batched duels, behind the interface that Stable-Baselines3 has for such things."""

    def __init__(self, count, opponent):
        self.duels = gymnasium.make_vec(
            "Qbot/Duel-v0", count, engine="sim", opponent=opponent, autoreset_mode="SameStep"
        )
        super().__init__(count, self.duels.single_observation_space, self.duels.single_action_space)

    def reset(self):
        seeds, self._seeds = self._seeds, [None] * self.num_envs
        return self.duels.reset(seed=seeds)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        features, rewards, terminated, truncated, info = self.duels.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(terminated | truncated):
            infos[row] = {"terminal_observation": info["final_obs"][row], "TimeLimit.truncated": not terminated[row]}
        return features, rewards, terminated | truncated, infos

    def close(self):
        self.duels.close()

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.duels, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.duels, attr_name, value)

    def env_method(self, method_name, *arguments, indices=None, **options):
        raise NotImplementedError("The duels of a batch are not separate objects.")

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]


class PolicyBrain(qbot.Brain):
    """Runs a policy of `Qbot/Duel-v0`, a function from features to an action, as an ordinary brain."""

    plays_on = False

    def __init__(self, policy):
        self.policy = policy
        self.scores = []

    def start_battle(self, rules, rng):
        self.senses = Senses(rules.width, rules.height)

    def act(self, obs):
        features, _ = self.senses.observe(obs)
        return self.senses.command(self.policy(features))

    def end_round(self, result):
        self.scores.append([score.total for score in result.scores])


def report(title, engine, policy, opponent, rounds, seed):
    brain = PolicyBrain(policy)
    result = engine.fight(brain, opponent, rounds=rounds, seed=seed)
    scores = np.array(brain.scores)
    resampled = np.random.default_rng(0).choice(scores, (2000, rounds)).sum(axis=1)
    low, high = np.percentile(100 * resampled[:, 0] / resampled.sum(axis=1), [2.5, 97.5])
    ours = result.results[0]
    print(
        f"{title:6} against {opponent:18} on {engine.name:8}: {ours.share:5.1f}% of the score"
        f" ({low:.1f} to {high:.1f}), {ours.score / rounds:5.1f} points and {result.turns / rounds:4.0f} turns a round"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--opponent", default="SittingDuck", help="or Walls, SpinBot, RamFire, Tracker")
    parser.add_argument("--steps", type=int, default=3_000_000)
    parser.add_argument("--rounds", type=int, default=100, help="of each test battle")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    torch.set_num_threads(1)  # the network is too small to gain from more
    duels = VecMonitor(Duels(256, f"sim.{options.opponent}"))
    model = PPO(
        "MlpPolicy", duels, n_steps=128, batch_size=2048, n_epochs=4, learning_rate=1e-3, seed=options.seed, verbose=1
    )
    model.learn(options.steps, log_interval=10)

    dice = np.random.default_rng(options.seed)
    policies = {
        "PPO": lambda features: model.predict(features, deterministic=True)[0],
        "random": lambda features: dice.uniform(-1, 1, duels.action_space.shape),
    }
    # Each engine gets a seed of its own. With the same one, both would play the very same rounds.
    with qbot.Simulator() as simulator, qbot.Robocode() as robocode:
        for title, policy in policies.items():
            report(title, simulator, policy, f"sim.{options.opponent}", options.rounds, options.seed + 1000)
            report(title, robocode, policy, f"sample.{options.opponent}", options.rounds, options.seed + 2000)


if __name__ == "__main__":
    main()
