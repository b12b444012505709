"""The entry point: loads only the subcommand that was asked for, and turns errors into exit statuses."""

import os
import signal
import sys
from importlib import import_module

import typer

from qbot import __version__
from qbot.errors import QbotError

COMMANDS = {
    "fight": "Run one battle.",
    "train": "Learn, and save the model.",
    "inspect": "Show what a model has learned.",
    "rumble": "Score a robot against a panel, as the RoboRumble does.",
    "compare": "Find out whether one robot is stronger than another.",
    "robots": "Add to and search the library of opponents.",
    "reproduce": "Repeat the experiments of the two papers.",
    "doctor": "Show which Java, Robocode and container engine would be used.",
}


class Terminated(KeyboardInterrupt):
    """SIGTERM, which is tidied up after as Ctrl-C is."""


def main() -> None:
    # Qbot's arrays are tiny, and its parallelism is by process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, _terminate)
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Runs a command line and returns its exit status."""
    try:
        _app(arguments[0] if arguments else "")(arguments, prog_name="qbot")
    except SystemExit as done:
        # Typer answers Ctrl-C with a silent exit, having let every `with` block finish.
        interruption = _interruption(done)
        if interruption is None:
            return int(done.code or 0)
        return _interrupted(interruption)
    except KeyboardInterrupt as interruption:
        return _interrupted(interruption)
    except QbotError as error:
        return _fail(str(error), error.exit_status)
    except OSError as error:
        if error.filename is None:
            return _fail(f"{error}.", 3)
        return _fail(f"Cannot use {error.filename}: {error.strerror}. Check the path, its permissions and the disk.", 2)
    return 0


def _app(chosen: str) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name, summary in COMMANDS.items():
        if name != chosen:
            app.command(name, help=summary)(lambda: None)
        elif hasattr(module := import_module(f"qbot.cli.{name}"), "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(module.command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"qbot {__version__}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(False, "--version", callback=_show_version, is_eager=True, help="Show the version."),
) -> None:
    """A reinforcement-learning tank that fights in real Robocode from Python."""


def _terminate(*_: object) -> None:
    raise Terminated


def _interruption(error: BaseException | None) -> KeyboardInterrupt | None:
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error


def _interrupted(interruption: KeyboardInterrupt) -> int:
    print("Interrupted.", file=sys.stderr)
    return 128 + (signal.SIGTERM if isinstance(interruption, Terminated) else signal.SIGINT)


def _fail(message: str, status: int) -> int:
    from qbot.cli.output import printable

    print(f"Error: {printable(message)}", file=sys.stderr)
    return status
