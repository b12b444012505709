"""`python -m qbot` is the `qbot` command."""

from qbot.cli.main import main

if __name__ == "__main__":
    main()
