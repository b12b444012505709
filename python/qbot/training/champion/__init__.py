"""Makes the champion's data files. `python -m qbot.training.champion --help` lists the steps."""
