"""The `qbot` command: one file a subcommand, and no logic."""
