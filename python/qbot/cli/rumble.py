"""`qbot rumble`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from qbot.cli import options, panel_options
from qbot.cli.output import err, print_json, progress
from qbot.engines.engine import DEFAULT_TIMEOUT
from qbot.errors import EngineError, InputError, QbotError
from qbot.files import require_writable


def command(
    panel: panel_options.PanelFile = None,
    robot: Annotated[
        list[str] | None,
        Option(help="The robot under test. Default: the best brain. Give several for a round robin."),
    ] = None,
    model: Annotated[Path | None, Option(metavar="FILE", help="The built-in brain's model.")] = None,
    sample: panel_options.Sample = None,
    seasons: Annotated[int, Option(help="Battles against each opponent.")] = 1,
    rounds: panel_options.Rounds = None,
    seed: options.Seed = 0,
    melee: panel_options.Melee = False,
    round_robin: Annotated[bool, Option("--round-robin", help="The panel's robots all meet each other.")] = False,
    workers: panel_options.WorkerCount = None,
    scheduler: panel_options.Scheduler = None,
    db: panel_options.Database = None,
    retry_invalid: panel_options.RetryInvalid = False,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every battle as CSV.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: panel_options.Markdown = None,
    min_aps: Annotated[
        float | None, Option(metavar="APS", help="Exit with 1 below this APS, or if a pairing is invalid.")
    ] = None,
    allow_invalid: Annotated[bool, Option("--allow-invalid", help="Invalid pairings do not fail --min-aps.")] = False,
    engine: options.EngineName = "robocode",
    robocode: options.RobocodeChoice = None,
    robots: options.RobotFolders = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    realtime: panel_options.Realtime = False,
    docker: options.Docker = False,
    json: options.Json = False,
) -> None:
    """Score a robot against a panel, as the RoboRumble does. An interrupted run resumes when repeated."""
    from qbot.library.panels import Panel
    from qbot.reports.junit import write_junit, write_junit_error
    from qbot.reports.markdown import write_markdown
    from qbot.reports.records import rumble_json, write_csv
    from qbot.reports.rumble import write_report
    from qbot.reports.summaries import summarise_rumble
    from qbot.rumble.grounds import Grounds
    from qbot.rumble.opposition import Opposition, choose_panel
    from qbot.rumble.tournament import Gate, run_gauntlet, run_round_robin

    named = robot or []
    require_writable(db, report, csv, junit, markdown, keep=[model, *map(Path, [panel or "", *named])])
    if docker:
        options.leave_to_docker([db, report, csv, junit, markdown], robocode, scheduler=scheduler)
    gate = Gate(min_aps, allow_invalid)
    venue = options.venue(engine, robocode, robots, timeout, realtime)
    grounds = Grounds(venue, workers, scheduler, db, retry_invalid, partial(progress, "Battles"))
    try:
        if model and len(named) > 1:
            raise InputError("--model fits one robot. With several, write each as BRAIN:model=FILE.")
        roster = venue.roster()
        ours = [roster.our_side(name, model) for name in named]
        if not ours and (model or not round_robin):
            ours = [roster.our_side(None, model)]
        if len(named) > 1 and panel is None:
            chosen = Panel("the entrants", ())
        else:
            chosen = choose_panel(panel, venue, sample, melee)
        opposition = Opposition.of(chosen, roster, melee, rounds, seed or 0)
        panel_options.warn_of_missing(opposition)
        if round_robin or len(ours) > 1:
            rumble = run_round_robin(ours, opposition, grounds, seasons)
        else:
            rumble = run_gauntlet(ours[0], opposition, grounds, seasons)
    except QbotError as error:
        if junit:
            with suppress(OSError):
                write_junit_error(junit, error)
        raise

    # Printed first, so that a full disk cannot take the result with it.
    if json:
        print_json(rumble_json(rumble))
    else:
        panel_options.show(summarise_rumble(rumble))
    complaints = gate.complaints(rumble.standing)
    if junit:
        write_junit(junit, rumble, gate)
    if markdown:
        write_markdown(markdown, summarise_rumble(rumble), complaints)
    if csv:
        write_csv(csv, rumble)
    if report:
        write_report(report, rumble, complaints)
    if complaints and min_aps is None:
        raise EngineError(complaints[0])
    if complaints:
        err.print("\n".join(complaints))
        raise Exit(1)
