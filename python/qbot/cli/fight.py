"""`qbot fight`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from qbot.cli import options
from qbot.cli.output import engine_title, err, out, print_json, printable, progress
from qbot.engines import cores
from qbot.engines.battle import Battle
from qbot.engines.engine import DEFAULT_TIMEOUT, Spectator
from qbot.errors import InputError
from qbot.files import replacing, require_writable
from qbot.game.results import BattleResult, RoundResult
from qbot.game.spec import BattleSpec
from qbot.library.battle_file import ordinal, read_battle_file, results_file


def command(
    opponents: Annotated[list[str] | None, Argument(help="Names, jars, sources or brains.")] = None,
    robot: options.Robot = None,
    model: Annotated[Path | None, Option(metavar="FILE", help="A model for our brain; it is only read.")] = None,
    engine: options.EngineName = "robocode",
    rounds: Annotated[int | None, Option(help="Default: 10.")] = None,
    seed: options.Seed = None,
    field: options.Field = None,
    start: options.Starts = None,
    hide_names: Annotated[bool, Option("--hide-names", help="Robots do not learn each other's names.")] = False,
    battle: Annotated[Path | None, Option(metavar="FILE", help="Take robots and rules from a .battle file.")] = None,
    results: Annotated[Path | None, Option(metavar="FILE", help="Write Robocode's results file.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Write a replay as one HTML file.")] = None,
    watch: Annotated[bool, Option("--watch", help="Show the battle in Robocode's window.")] = False,
    console: Annotated[bool, Option("--console", help="Show what the robots print.")] = False,
    realtime: Annotated[bool, Option("--realtime", help="Apply Robocode's limit on each turn.")] = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    robots: options.RobotFolders = None,
    robocode: options.RobocodeChoice = None,
    docker: options.Docker = False,
    json: options.Json = False,
) -> None:
    """Run one battle, and print Robocode's score table."""
    given = {"rounds": rounds, "seed": seed, "hide_enemy_names": hide_names or None, **options.field_size(field)}
    settings: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if battle and (opponents or robot or model):
        raise InputError("--battle names all the robots. To add a brain, list it in the file's selectedRobots.")
    if battle:
        names, spec = read_battle_file(battle, **settings)
    elif opponents:
        names, spec = opponents, BattleSpec(**settings)
    else:
        raise InputError("Name an opponent, as in `qbot fight sample.Walls`, or give --battle FILE.")
    spec = options.with_starts(spec, start)
    require_writable(results, replay, keep=[battle, model])
    if docker:
        options.leave_to_docker([results, replay], robocode, watch=watch)
    venue = options.venue(engine, robocode, robots, timeout, realtime, watch)

    spectators: list[Spectator] = [_Consoles()] if console else []
    if replay:
        from qbot.reports.replay import Replay

        spectators.append(recorder := Replay(spec.rounds))
    # What a brain prints must not get into the JSON.
    with redirect_stdout(sys.stderr) if json else nullcontext(), venue.open() as arena:
        roster = venue.roster()
        entrants = [] if battle else [roster.our_side(robot, model)]
        entrants += map(roster.find, names)
        lineup = [entrant.build() for entrant in entrants]
        with progress("Rounds", spec.rounds) as advance, cores.own_core():
            result = arena.fight(*lineup, spec=spec, spectators=[*spectators, _Progress(advance)])
    if json:
        print_json(result.to_json())
    else:
        _print_table(result)
    if results:
        with replacing(results) as file:
            file.write(results_file(result).encode())
    if replay:
        recorder.save(replay, result)


class _Progress(Spectator):
    def __init__(self, advance: Callable[..., None]) -> None:
        self._advance = advance

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        self._advance(1, f"{battle.names[0]} has won {battle.standings[0].total.firsts}")


class _Consoles(Spectator):
    console = True

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        for name, standing in zip(battle.names, battle.standings, strict=True):
            for line in standing.console.splitlines():
                err.print(printable(f"[round {result.round + 1}] {name}: {line}"))


def _print_table(result: BattleResult) -> None:
    from rich import box
    from rich.table import Column, Table

    headings = [
        "Score",
        "Share",
        "Surv",
        "Surv\nbonus",
        "Bullet\ndmg",
        "Bullet\nbonus",
        "Ram\ndmg",
        "Ram\nbonus",
    ]
    figures = (Column(text, justify="right", no_wrap=True) for text in [*headings, "1sts", "2nds", "3rds"])
    robot = Column("Robot", overflow="fold")
    table = Table("", robot, *figures, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for place, row in enumerate(sorted(result.results, key=lambda row: -row.score), 1):
        points = row.survival, row.last_survivor_bonus, row.bullet_damage, row.bullet_bonus
        counts = *points, row.ram_damage, row.ram_bonus, row.firsts, row.seconds, row.thirds
        table.add_row(ordinal(place), printable(row.name), str(row.score), f"{row.share:.1f}%", *map(str, counts))
    out.print(table)
    for row in result.results:
        if row.violation:
            out.print(printable(f"{row.name} was stopped. {row.violation}"), soft_wrap=True)
        if row.skipped_turns:
            out.print(printable(f"{row.name} skipped {row.skipped_turns} turns."))
    engine = engine_title(result.engine)
    out.print(
        f"{result.rounds} round{'s' * (result.rounds > 1)} in {engine} {result.engine_version}, seed {result.seed}: "
        f"{result.turns:,} turns in {result.seconds:.1f} s"
    )
