"""Beyond the thesis: do the defaults of `qbot train` get as far in a fifth of the rounds?"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from qbot.errors import InputError
from qbot.experiments.findings import Claim, Estimate, Report, Section, line
from qbot.experiments.trials import Laboratory, Record, Trial
from qbot.game.spec import BattleSpec
from qbot.reports.plots import Chart
from qbot.roster import Entrant
from qbot.strategies.thesis import GUNS, MOVEMENTS
from qbot.training.course import Course

OPPONENTS = ("sim.Walls", "sim.Tracker", "suh.nano.TargetL 1.00", "ratosh.nano.Debo 1.36")
THESIS_ROUNDS = 5000
SPEED_UP = 5

THESIS, TABLE, NETWORK = "thesis", "default table", "default network"
AS_IT_PLAYS, RANDOM, FIXED = "thesis, as it plays", "random choice", "best fixed pair"
_FAST = {TABLE: {}, NETWORK: {"values": "network"}, "table, caution=0.2": {"caution": "0.2"}}


class Standing(NamedTuple):
    """Where a method ended against one opponent, for each seed."""

    share: list[float]
    score: list[float]


class Comparison(NamedTuple):
    opponent: str
    engine: str
    pair: str
    records: dict[str, list[Record]]
    standings: dict[str, Standing]

    def bar(self, measure: str) -> list[float]:
        """What there is to reach: the thesis's learner, with or without its exploration, whichever is higher."""
        both: list[list[float]] = [getattr(self.standings[method], measure) for method in (THESIS, AS_IT_PLAYS)]
        return max(both, key=fmean)


def reproduce_beyond(lab: Laboratory, names: Sequence[str], seeds: range, rounds: int = THESIS_ROUNDS) -> Report:
    """A sparring partner is met in the simulator, and any other opponent in the laboratory's engine."""
    missing: list[str] = []
    comparisons = []
    for name in dict.fromkeys(names):
        here = replace(lab, venue=replace(lab.venue, engine="sim")) if name.startswith("sim.") else lab
        if opponent := here.installed(name, missing):
            comparisons.append(_compare(here, opponent, seeds, rounds))
    if not comparisons:
        raise InputError(f"None of the opponents is installed: {', '.join(missing)}. Add them, or name others.")
    report = Report(
        "Beyond the thesis",
        [
            f"From a blank start, {len(seeds)} seeds: the thesis's learner after {rounds:,} rounds, and "
            f"the defaults of qbot train after {rounds // SPEED_UP:,}.",
            "Evaluated without exploration, on separate seeds.",
            *(f"Not installed, and left out: {name}." for name in missing),
        ],
        [_section(comparisons, "share", "Share of the score, %"), _section(comparisons, "score", "Score in a round")],
        data={"seed": seeds[0], "seeds": len(seeds), "rounds": rounds, "missing": missing},
    )
    report.data["opponents"] = [_json(comparison) for comparison in comparisons]
    for method, measure in product(_FAST, ("score", "share")):
        for comparison in comparisons:
            gain = Estimate.of_difference(getattr(comparison.standings[method], measure), comparison.bar(measure))
            text = f"Against {comparison.opponent}, {method} passes the thesis's {measure}"
            report.claims.append(Claim.positive(text, gain, "points of share" if measure == "share" else "points"))
    return report


def _compare(lab: Laboratory, opponent: Entrant, seeds: range, rounds: int) -> Comparison:
    tested = max(rounds // 50, 2)
    long = Course((opponent,), BattleSpec(rounds), evaluations=2, evaluation_rounds=tested)
    short = replace(long, spec=BattleSpec(rounds // SPEED_UP))
    test = replace(long, spec=BattleSpec(tested))
    # The best pair is picked on a seed of its own, so that luck in the picking does not flatter it.
    pairs = {f"{gun} + {movement}": {"gun": gun, "movement": movement} for gun, movement in product(GUNS, MOVEMENTS)}
    audition = replace(test, evaluation_rounds=max(tested // 2, 2))
    heard = lab.run(
        f"Fixed pairs against {opponent.name}",
        {name: Trial(pair, audition, False) for name, pair in pairs.items()},
        range(seeds.stop, seeds.stop + 1),
    )
    best = max(heard, key=lambda name: heard[name][0].curve[-1].share)
    trials = {
        THESIS: Trial({"preset": "thesis"}, replace(long, batch=1)),
        **{name: Trial(settings, short) for name, settings in _FAST.items()},
        RANDOM: Trial({}, test, False),  # a blank table's values all tie, and ties are drawn at random
        FIXED: Trial(pairs[best], test, False),
    }
    records = lab.run(f"Learners against {opponent.name}", trials, seeds)
    standings = {
        name: Standing([run.curve[-1].share for run in runs], [run.curve[-1].score for run in runs])
        for name, runs in records.items()
    }
    last = [run.tenth(-1) for run in records[THESIS]]
    as_it_plays = Standing([100 * ours / (ours + theirs or 1) for ours, theirs in last], [ours for ours, _ in last])
    standings = {THESIS: standings[THESIS], AS_IT_PLAYS: as_it_plays} | standings
    return Comparison(opponent.name, lab.venue.engine, best, records, standings)


def _section(comparisons: list[Comparison], measure: str, label: str) -> Section:
    charts = []
    for opponent, engine, _, records, standings in comparisons:
        lines = []
        for name in (THESIS, *_FAST):
            points = list(zip(*(run.curve for run in records[name]), strict=True))
            means = [Estimate.of(getattr(point, measure) for point in across) for across in points]
            lines.append(line(name, [across[0].rounds for across in points], means, per_cent=measure == "share"))
        for name in (RANDOM, FIXED):
            level = Estimate.of(getattr(standings[name], measure))
            lines.append(line(name, [0, lines[0].x[-1]], [level, level], dashed=True, per_cent=measure == "share"))
        charts.append(Chart(f"{opponent} ({engine})", "Rounds of training", label, lines))
    table = [["Method", *(comparison.opponent for comparison in comparisons)]]
    for name in comparisons[0].standings:
        table.append([name, *(str(Estimate.of(getattr(c.standings[name], measure))) for c in comparisons)])
    table.append(["which is", *(comparison.pair for comparison in comparisons)])
    text = "The thesis's learner seeks its own score. The others seek their own less the opponent's times the caution."
    return Section(f"beyond-{measure}", label, text, charts, table)


def _json(comparison: Comparison) -> dict[str, Any]:
    methods = {
        name: {measure: Estimate.of(values).to_json() for measure, values in standing._asdict().items()}
        for name, standing in comparison.standings.items()
    }
    return {"opponent": comparison.opponent, "engine": comparison.engine, "pair": comparison.pair, "methods": methods}
