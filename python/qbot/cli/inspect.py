"""`qbot inspect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qbot.cli import options
from qbot.cli.output import out, print_json, printable
from qbot.cli.tables import print_curve, print_table

_NAMED_OPPONENTS = 5


def command(
    model: Annotated[Path, Argument(help="A file that `qbot train` wrote, or `thesis` or `champion` for theirs.")],
    robot: Annotated[str | None, Option(help="The brain, if the model needs code of your own.")] = None,
    json: options.Json = False,
) -> None:
    """Show what a model has learned: values by state feature, preferred strategies and visit counts."""
    from qbot.brains.learner import Mode
    from qbot.learning.models import load_model
    from qbot.roster import Roster
    from qbot.training.bouts import Trainee
    from qbot.training.history import History
    from qbot.training.inspection import Knowledge

    path = model if model.is_file() else _shipped(model)
    saved = load_model(path)
    history = History.of(saved)
    brain = Trainee.named(Roster(), robot, path, {}).create(saved, Mode.EVALUATE)
    knowledge = Knowledge(brain)
    segments, actions = knowledge.by_segment(), knowledge.by_action()
    if json:
        print_json(
            {
                "brain": saved.brain,
                "settings": saved.settings,
                "rounds": brain.agent.episodes,
                **knowledge.coverage(),
                "features": [row._asdict() for row in segments],
                "actions": [row._asdict() for row in actions],
                **history.notes(),
            }
        )
        return
    coverage = knowledge.coverage()
    out.print(printable(f"{model}: the brain {saved.brain}, after {brain.agent.episodes:,} rounds"), soft_wrap=True)
    out.print(printable(", ".join(f"{key}={value}" for key, value in saved.settings.items())))
    for run in history.runs:
        rest = len(run.opponents) - _NAMED_OPPONENTS
        names = ", ".join(run.opponents[:_NAMED_OPPONENTS]) + (f" and {rest} more" if rest > 0 else "")
        out.print(printable(f"{run.done:,} of {run.rounds:,} rounds against {names} ({run.engine}, seed {run.seed})"))
    out.print(
        f"{coverage['visits']:,} choices in {coverage['states_visited']} of {coverage['states']} states, "
        f"and {coverage['pairs_visited']:,} of {coverage['pairs']:,} pairs of state and action\n"
    )
    print_table(
        ("State feature", "Segment", "Preferred there", "Value", "Visits"),
        ((r.feature, r.segment, r.preferred or "", _number(r.value), f"{r.visits:,}") for r in segments),
        texts=3,
    )
    print_table(
        ("Action", "Preferred in %", "Value", "Visits"),
        ((r.action, _number(r.preferred), _number(r.value), f"{r.visits:,}") for r in actions),
    )
    print_curve(history.curve)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _shipped(model: Path) -> Path:
    """The file of the built-in brain that has this name, if any has. Importing a brain is slow."""
    from qbot.brains.champion.brain import SHIPPED_MODEL
    from qbot.brains.thesis.brain import SHIPPED_TABLE

    return {"thesis": SHIPPED_TABLE, "champion": SHIPPED_MODEL}.get(str(model), model)
