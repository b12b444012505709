"""`qbot reproduce`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from qbot.cli import options
from qbot.cli.output import err, out, print_json, printable, progress
from qbot.files import require_writable

if TYPE_CHECKING:
    from qbot.experiments.findings import Report

app = Typer(no_args_is_help=True, help="Repeat the experiments of the two papers, with figures and a page.")

Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Default: reproduced-NAME.")]
Seeds = Annotated[int, Option("--seeds", min=1, max=1000, help="How many times to repeat each trial.")]
FirstSeed = Annotated[int, Option("--seed", min=0, max=2**62, help="The first seed.")]
Workers = Annotated[int | None, Option("--workers", help="Default: one for each core.")]


@app.command()
def soccer(seeds: Seeds = 5, seed: FirstSeed = 1, out: Out = None, json: options.Json = False) -> None:
    """Scardua, Costa and da Cruz's network against a random player, on a model of the soccer server."""
    from qbot.experiments.soccer import PAPER, reproduce_soccer

    folder = _folder(out, "soccer")
    with progress("Series of ten matches", seeds * len(PAPER)) as advance:
        report = reproduce_soccer(range(seed, seed + seeds), advance)
    _show(report, folder, json)


@app.command()
def thesis(
    full: Annotated[bool, Option("--full", help="The thesis's size, which takes hours.")] = False,
    rounds: Annotated[int | None, Option(min=20, help="Of each trial, in place of either size.")] = None,
    only: Annotated[
        list[str] | None, Option(metavar="FIGURE", help="values, 5.5, 5.6, 5.7, D, ram or push; repeatable.")
    ] = None,
    against: Annotated[str | None, Option(metavar="SittingDuck|Fire", help="Sweep against just one.")] = None,
    seeds: Seeds = 5,
    seed: FirstSeed = 1,
    out: Out = None,
    engine: options.EngineName = "robocode",
    workers: Workers = None,
    robots: options.RobotFolders = None,
    robocode: options.RobocodeChoice = None,
    json: options.Json = False,
) -> None:
    """Van Run's state values, sweeps and learning curves. A run that was cut short goes on where it was."""
    from qbot.experiments.thesis import FULL, SHORT, Size, reproduce_thesis
    from qbot.experiments.trials import Laboratory

    size = Size(rounds, rounds, rounds) if rounds else FULL if full else SHORT
    venue, folder = options.venue(engine, robocode, robots), _folder(out, "thesis")
    with _bars() as update:
        report = reproduce_thesis(
            Laboratory(venue, folder, workers, update), range(seed, seed + seeds), size, only, against
        )
    _show(report, folder, json)


@app.command()
def beyond(
    opponent: Annotated[list[str] | None, Option(help="In place of the usual four; repeatable.")] = None,
    rounds: Annotated[int, Option(min=50, help="For the thesis's learner; the others get a fifth.")] = 5000,
    seeds: Seeds = 5,
    seed: FirstSeed = 1,
    out: Out = None,
    workers: Workers = None,
    robots: options.RobotFolders = None,
    robocode: options.RobocodeChoice = None,
    json: options.Json = False,
) -> None:
    """The defaults of `qbot train`, table and network, against the thesis's learner and two baselines."""
    from qbot.experiments.beyond import OPPONENTS, reproduce_beyond
    from qbot.experiments.trials import Laboratory

    venue, folder = options.venue("robocode", robocode, robots), _folder(out, "beyond")
    with _bars() as update:
        lab = Laboratory(venue, folder, workers, update)
        report = reproduce_beyond(lab, opponent or OPPONENTS, range(seed, seed + seeds), rounds)
    _show(report, folder, json)


def _folder(chosen: Path | None, name: str) -> Path:
    folder = chosen or Path(f"reproduced-{name}")
    folder.mkdir(parents=True, exist_ok=True)
    require_writable(folder / "index.html")
    return folder


@contextmanager
def _bars() -> Iterator[Callable[[str, int, int], None]]:
    """A new bar for each stage of an experiment. Yields `update(stage, done, total)`."""
    with ExitStack() as bar:
        shown, advanced, advance = "", 0, None

        def update(stage: str, done: int, total: int) -> None:
            nonlocal shown, advanced, advance
            if advance is None or stage != shown:
                bar.close()
                shown, advanced, advance = stage, 0, bar.enter_context(progress(stage, total))
                if not err.is_terminal:
                    err.print(printable(f"{stage}: {total - done:,} rounds to go"))
            advance(done - advanced)
            advanced = done

        yield update


def _show(report: "Report", folder: Path, json: bool) -> None:
    from qbot.cli.tables import print_table

    results = report.write(folder)
    if json:
        print_json(results)
        return
    for section in report.sections:
        out.print(section.title)
        print_table(section.table[0], section.table[1:])
    if report.claims:
        print_table(("Claim", "Measured", "Verdict"), report.claims, texts=3)
    for remark in (*report.remarks, f"Figures and page: {results['page']}"):
        out.print(printable(remark), soft_wrap=True)
