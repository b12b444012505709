"""`qbot compare`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from qbot.cli import options, panel_options
from qbot.cli.output import print_json, progress
from qbot.engines.engine import DEFAULT_TIMEOUT
from qbot.files import require_writable


def command(
    a: Annotated[str, Argument(help="A robot, such as the new build.")],
    b: Annotated[str, Argument(help="The robot to measure it against, such as the old build.")],
    panel: panel_options.PanelFile = None,
    seasons: Annotated[int, Option(help="The most battles that each plays against each opponent.")] = 8,
    sample: panel_options.Sample = None,
    melee: panel_options.Melee = False,
    rounds: panel_options.Rounds = None,
    seed: options.Seed = 0,
    fail_if_weaker: Annotated[bool, Option("--fail-if-weaker", help="Exit with 1 if A is the weaker.")] = False,
    markdown: panel_options.Markdown = None,
    db: panel_options.Database = None,
    workers: panel_options.WorkerCount = None,
    scheduler: panel_options.Scheduler = None,
    retry_invalid: panel_options.RetryInvalid = False,
    realtime: panel_options.Realtime = False,
    engine: options.EngineName = "robocode",
    robocode: options.RobocodeChoice = None,
    robots: options.RobotFolders = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    json: options.Json = False,
) -> None:
    """Find out whether A is stronger than B. Both meet the panel with the same seeds, until it is clear."""
    from qbot.reports.markdown import write_markdown
    from qbot.reports.records import comparison_json
    from qbot.reports.summaries import summarise_comparison
    from qbot.rumble.comparison import compare
    from qbot.rumble.grounds import Grounds
    from qbot.rumble.opposition import Opposition, choose_panel

    require_writable(db, markdown, keep=map(Path, [panel or "", a, b]))
    venue = options.venue(engine, robocode, robots, timeout, realtime)
    roster = venue.roster()
    first, second = roster.find(a), roster.find(b)
    opposition = Opposition.of(choose_panel(panel, venue, sample, melee), roster, melee, rounds, seed or 0)
    panel_options.warn_of_missing(opposition)
    grounds = Grounds(venue, workers, scheduler, db, retry_invalid, partial(progress, "Battles, at most"))
    comparison = compare(first, second, opposition, grounds, seasons)
    if json:
        print_json(comparison_json(comparison))
    else:
        panel_options.show(summarise_comparison(comparison))
    if markdown:
        write_markdown(markdown, summarise_comparison(comparison))
    if fail_if_weaker and comparison.verdict == "weaker":
        raise Exit(1)
