"""Reinforcement learning that knows nothing of tanks.

An `agent.Agent` joins a value function (`values`, `network`), an update rule (`updates`, `memory`) and a way
to explore (`exploration`), as its `settings` say. `models` keeps what it has learned in a file.
"""
