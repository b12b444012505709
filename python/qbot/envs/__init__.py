"""Robocode as Gymnasium and PettingZoo environments. Importing this registers the Gymnasium ones."""

try:
    import gymnasium
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("qbot.envs needs Gymnasium. In Qbot's folder, run: pip install '.[rl]'") from missing

gymnasium.register("Qbot/Duel-v0", "qbot.envs.duel:DuelEnv", vector_entry_point="qbot.envs.batch:make_duels")
gymnasium.register("Qbot/Strategy-v0", "qbot.envs.strategy:StrategyEnv")
