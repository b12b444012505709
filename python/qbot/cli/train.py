"""`qbot train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from qbot.cli import options
from qbot.cli.output import engine_title, err, out, print_json, printable, progress
from qbot.cli.tables import print_curve
from qbot.engines.engine import DEFAULT_TIMEOUT
from qbot.errors import InputError
from qbot.files import require_writable
from qbot.game.spec import BattleSpec
from qbot.reports.plots import check_figure_path

if TYPE_CHECKING:
    from qbot.training.checkpoints import Training
    from qbot.training.evaluation import Evaluation


def _setting(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text)


def command(
    model: Annotated[Path, Option(metavar="FILE", help="Where to save; training goes on from it if it exists.")],
    opponents: Annotated[list[str] | None, Argument(help="They are met in turn, one at a time.")] = None,
    panel: Annotated[str | None, Option(metavar="FILE", help="A list of opponents, or `samples`.")] = None,
    robot: Annotated[str | None, Option(help="The brain and its settings. Default: the model's, else thesis.")] = None,
    rounds: Annotated[int, Option(help="How many to add to the model.")] = 1000,
    engine: options.EngineName = "robocode",
    seed: options.Seed = None,
    preset: Annotated[str | None, _setting("fast|thesis", "Qbot's settings (the default) or the thesis's.")] = None,
    values: Annotated[str | None, _setting("table|shared|network", "The value function.")] = None,
    update: Annotated[str | None, _setting("q|sarsa|td0", "The update rule.")] = None,
    traces: Annotated[str | None, _setting("LAMBDA", "Eligibility traces, 0 to 1.")] = None,
    replay: Annotated[str | None, _setting("N", "Transitions replayed after each new one.")] = None,
    alpha: Annotated[str | None, _setting("A[..B]", "The step size; A..B decays from A to B.")] = None,
    tau: Annotated[str | None, _setting("A[..B]", "Boltzmann exploration at this temperature.")] = None,
    epsilon: Annotated[str | None, _setting("A[..B]", "Epsilon-greedy exploration.")] = None,
    half_life: Annotated[str | None, _setting("ROUNDS", "Of the values that decay.")] = None,
    hidden: Annotated[str | None, _setting("N", "The network's hidden units.")] = None,
    caution: Annotated[str | None, _setting("X", "The reward is our score less X times theirs.")] = None,
    evaluations: Annotated[int | None, Option(help="After the one at the start. Default: up to 5; 0 for none.")] = None,
    evaluation_rounds: Annotated[int | None, Option(help="Default: a twentieth of --rounds.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="The learning curve. Default: MODEL.curve.png.")] = None,
    battle_rounds: Annotated[int, Option(help="The length of each battle.")] = 10,
    batch: Annotated[int | None, Option(help="Battles fought from one model. Default: 4, growing to 64.")] = None,
    workers: Annotated[int | None, Option(help="Default: one for each core.")] = None,
    field: options.Field = None,
    start: options.Starts = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    robots: options.RobotFolders = None,
    robocode: options.RobocodeChoice = None,
    docker: options.Docker = False,
    json: options.Json = False,
) -> None:
    """Learn, and save the model. The same command finishes a run that was cut short."""
    from qbot.library.panels import load_panel
    from qbot.training.bouts import Trainee
    from qbot.training.checkpoints import train
    from qbot.training.course import Course

    began = time.perf_counter()
    require_writable(model)
    plot = plot or model.with_suffix(".curve.png")
    check_figure_path(plot)
    require_writable(plot, keep=[model])
    if docker:
        options.leave_to_docker([model, plot], robocode)
    given: dict[str, Any] = options.field_size(field) | ({} if seed is None else {"seed": seed})
    spec = options.with_starts(BattleSpec(rounds, **given), start)
    venue = options.venue(engine, robocode, robots, timeout)
    roster = venue.roster()
    settings = {
        "preset": preset,
        "values": values,
        "hidden": hidden,
        "update": update,
        "traces": traces,
        "replay": replay,
        "alpha": alpha,
        "tau": tau,
        "epsilon": epsilon,
        "half_life": half_life,
        "caution": caution,
    }
    trainee = Trainee.named(roster, robot, model, {key: text for key, text in settings.items() if text is not None})
    names = [*(opponents or ()), *(entry.name for entry in (load_panel(panel).entries if panel else ()))]
    if not names:
        raise InputError("Name an opponent, as in `qbot train sample.Walls --model walls.npz`, or give --panel.")
    course = Course(tuple(map(roster.find, names)), spec, battle_rounds, batch, evaluations, evaluation_rounds)

    with progress("Rounds", rounds) as advance:
        shown = _Shown(advance)
        training = train(trainee, course, venue, model, workers, seed is not None, shown.update)
    drawn = training.history.draw(plot, model.name)
    seconds = time.perf_counter() - began
    if json:
        print_json(_json(training, model, plot if drawn else None, seconds))
    else:
        _print_summary(training, model, plot if drawn else None, seconds)


class _Shown:
    """The bar on a terminal; in a log, a line for each evaluation."""

    def __init__(self, advance: Any) -> None:
        self._advance = advance
        self._done = 0
        self._latest: Evaluation | None = None

    def update(self, done: int, latest: "Evaluation | None") -> None:
        self._advance(done - self._done, latest and f"share {latest.share:.1f}% after {latest.rounds:,}")
        if latest is not self._latest and latest and not err.is_terminal:
            err.print(f"After {latest.rounds:,} rounds: share {latest.share:.1f}%, score {latest.score:.1f}")
        self._done, self._latest = done, latest


def _json(training: "Training", model: Path, plot: Path | None, seconds: float) -> dict[str, Any]:
    run, curve = training.history.runs[-1], [point._asdict() for point in training.history.curve]
    total = training.history.rounds
    return {
        "model": str(model),
        "brain": training.model.brain,
        **{key: getattr(run, key) for key in ("engine", "engine_version", "seed", "opponents", "rounds")},
        "resumed_at": training.resumed_at,
        "total_rounds": total,
        "turns": training.turns,
        "seconds": seconds,
        "settings": training.model.settings,
        "evaluation": curve[-1] if curve and curve[-1]["rounds"] == total else None,
        "curve": curve,
        "plot": plot and str(plot),
    }


def _print_summary(training: "Training", model: Path, plot: Path | None, seconds: float) -> None:
    run = training.history.runs[-1]
    print_curve(training.history.curve)
    if training.resumed_at:
        out.print(f"Took up an unfinished run after {training.resumed_at:,} of its {run.rounds:,} rounds.")
    engine = engine_title(run.engine)
    out.print(
        f"{run.rounds - training.resumed_at:,} rounds in {engine} {run.engine_version}, seed {run.seed}: "
        f"{training.turns:,} turns in {seconds:.1f} s"
    )
    drawn = f", and its learning curve as {plot}" if plot else ""
    out.print(printable(f"Saved {model}, with {training.history.rounds:,} rounds behind it{drawn}."), soft_wrap=True)
