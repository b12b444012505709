"""The experiments of van Run's section 5.2 and appendix D."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import StatisticsError, fmean, linear_regression
from typing import NamedTuple

import numpy as np

from qbot.brains.thesis.states import CENTRE, CORNER, SEGMENTS, SIZES
from qbot.experiments.findings import Claim, Estimate, Report, Section, line
from qbot.experiments.trials import Laboratory, Record, Trial
from qbot.game.spec import BattleSpec, Start
from qbot.learning.problem import Ints, all_digits
from qbot.learning.settings import read_choice
from qbot.reports.plots import Chart
from qbot.roster import Entrant
from qbot.strategies.thesis import MOVEMENTS
from qbot.training.course import Course


class Size(NamedTuple):
    """Rounds of one trial against one opponent: for state values, for a sweep, and for appendix D."""

    values: int
    sweep: int
    curve: int


SHORT, FULL = Size(200, 500, 200), Size(10_000, 5000, 5000)

DUCK, FIRE, WALLS = "sample.SittingDuck", "sample.Fire", "sample.Walls"
RAIKO, SHADOW = "jam.RaikoMX 0.32", "abc.Shadow 3.83c"
CORNERS = (Start(150, 150, math.radians(225)), Start(650, 650, math.radians(45)))
"""On 800×800, each facing its own corner."""


class Variant(NamedTuple):
    tau: float
    alpha: float
    ram: str = "ram"
    """The movement that has the ram's place among the four."""

    def __str__(self) -> str:
        return f"τ = {self.tau:g}, α = {self.alpha:g}" + ("" if self.ram == "ram" else f", {self.ram}")

    def settings(self) -> dict[str, str]:
        movements = "+".join(self.ram if name == "ram" else name for name in MOVEMENTS)
        return {"preset": "thesis", "tau": str(self.tau), "alpha": str(self.alpha), "movements": movements}


BEST, PUSHING = Variant(20, 0.1), Variant(20, 0.1, "push")
SWEEPS = {
    "5.5": ("Temperature", [BEST, Variant(40, 0.1), Variant(400, 0.1)]),
    "5.6": ("Lower temperatures", [Variant(10, 0.1), BEST, Variant(30, 0.1)]),
    "5.7": ("Step size", [Variant(40, alpha) for alpha in (0.01, 0.1, 0.2, 0.5, 1)]),
}
FIGURES = ("values", *SWEEPS, "d")
CONTROLS = {
    "ram": ("The ends of figure 5.5", [BEST, BEST._replace(tau=400)]),
    "push": ("The same, with a ram that never backs off", [PUSHING, PUSHING._replace(tau=400)]),
}
"""Not in the thesis, and run only on request. They show what the gain against a duck depends on."""
_RANKINGS = [
    *((BEST, Variant(tau, 0.1)) for tau in (400, 40, 30)),
    (PUSHING, PUSHING._replace(tau=400)),
    *((Variant(40, 0.1), Variant(40, alpha)) for alpha in (0.01, 0.2, 0.5, 1)),
]
"""Pairs of which the first should score more, by the thesis."""
_FACTORS: dict[str, tuple[Callable[[Ints], int], Sequence[str]]] = {
    "energy lead": (lambda digits: digits[2] - digits[1] + 3, [f"{lead:+}" for lead in range(-3, 4)]),
    "distance": (lambda digits: digits[0], SEGMENTS["distance"]),
    "enemy location": (lambda digits: digits[3], SEGMENTS["enemy location"]),
    "own location": (lambda digits: digits[4], SEGMENTS["own location"]),
}


def reproduce_thesis(
    lab: Laboratory, seeds: range, size: Size, only: Sequence[str] | None = None, against: str | None = None
) -> Report:
    """`only` picks figures, and `against` picks one of the two opponents of the sweeps."""
    figures = {read_choice("--only", figure, (*FIGURES, *CONTROLS)) for figure in only or FIGURES}
    sweepers = {name.removeprefix("sample.").lower(): name for name in (DUCK, FIRE)}
    if against:
        sweepers = {against: sweepers[read_choice("--against", against.removeprefix("sample."), sweepers)]}
    missing: list[str] = []

    def installed(*names: str) -> tuple[Entrant, ...]:
        in_simulator = lab.venue.engine == "sim"
        found = (lab.installed(name.replace("sample.", "sim.") if in_simulator else name, missing) for name in names)
        return tuple(filter(None, found))

    engine, version = lab.venue.engine, lab.venue.version()
    report = Report(
        "Van Run's thesis, repeated",
        [f"{'Robocode' if engine == 'robocode' else 'The simulator of Robocode'} {version}, {len(seeds)} seeds."],
        data={"engine": engine, "engine_version": version, "seed": seeds[0], "seeds": len(seeds), "missing": missing},
    )
    report.data |= {"rounds": size._asdict(), "trials": []}
    if "values" in figures:
        _state_values(report, lab, installed(WALLS, FIRE, RAIKO), seeds, size.values)
    if sweeps := {name: sweep for name, sweep in (SWEEPS | CONTROLS).items() if name in figures}:
        _learning(
            report,
            lab,
            installed(*sweepers.values()),
            seeds,
            BattleSpec(size.sweep, 0, 800, 800, starts=CORNERS),
            sweeps,
        )
    if "d" in figures:
        curves = {"D.1-D.2": ("Stronger opponents", [BEST])}
        _learning(
            report, lab, installed(WALLS, SHADOW), seeds, BattleSpec(size.curve, 0, 800, 800, starts=CORNERS), curves
        )
    report.remarks += [f"Not installed, and left out: {name}." for name in missing]
    return report


def _state_values(report: Report, lab: Laboratory, opponents: tuple[Entrant, ...], seeds: range, rounds: int) -> None:
    settings = {"preset": "thesis", "update": "td0", "gun": "circular", "movement": "random"}
    course = Course(opponents, BattleSpec(rounds * len(opponents)), batch=1, evaluations=0)
    runs = lab.run("State values", {"td0": Trial(settings, course)}, seeds)["td0"]
    means = {name: [_means(run, level_of) for run in runs] for name, (level_of, _) in _FACTORS.items()}
    charts, table = [], [["Feature and segment", "Mean state value", "Seeds"]]
    data = report.data.setdefault("state_values", {})
    for name, (_, labels) in _FACTORS.items():
        samples = {x: [seen[x] for seen in means[name] if x in seen] for x in range(len(labels))}
        estimates = {x: Estimate.of(values) for x, values in samples.items() if values}
        lines = [line("", list(estimates), list(estimates.values()))]
        charts.append(Chart(name.capitalize(), "Segment", "Mean state value", lines, labels))
        table += [[f"{name} {labels[x]}", str(value), str(len(samples[x]))] for x, value in estimates.items()]
        data[name] = {labels[x]: value.to_json() for x, value in estimates.items()}
    text = (
        f"TD(0) with the circular gun and random movement, {rounds:,} rounds against each of "
        f"{', '.join(opponent.name for opponent in opponents)}. Each point is the mean over the visited states."
    )
    report.sections.append(Section("figures-5.2-5.4", "Figures 5.2 to 5.4: state values", text, charts, table))
    try:
        slopes = [linear_regression(list(seen), list(seen.values())).slope for seen in means["energy lead"]]
        claims = [("State value rises with the energy lead", slopes, "a segment")]
        for claim, name, better, worse in (
            ("An enemy in a corner is worth more than one in the centre", "enemy location", CORNER, CENTRE),
            ("Being in a corner is worth less than being in the centre", "own location", CENTRE, CORNER),
        ):
            claims.append((claim, [seen[better] - seen[worse] for seen in means[name]], "in value"))
        near = Estimate.of(seen[0] - seen[2] for seen in means["distance"])
    except (StatisticsError, KeyError):
        report.remarks.append("Too few states were visited to judge the state values.")
    else:
        report.claims += [Claim.positive(claim, Estimate.of(values), unit) for claim, values, unit in claims]
        report.claims.append(Claim.level("No distance stands out", near, "in value, close over far"))


def _means(run: Record, level_of: Callable[[Ints], int]) -> dict[int, float]:
    groups, digits = defaultdict(list), all_digits(SIZES)
    for number, value in run.state_values.items():
        groups[int(level_of(digits[int(number)]))].append(value)
    return {level: fmean(values) for level, values in groups.items()}


def _learning(
    report: Report,
    lab: Laboratory,
    opponents: tuple[Entrant, ...],
    seeds: range,
    spec: BattleSpec,
    figures: dict[str, tuple[str, list[Variant]]],
) -> None:
    """Scores while learning, exploration and all, as the thesis plots them."""
    trials = {
        (opponent.name, variant): Trial(variant.settings(), Course((opponent,), spec, batch=1, evaluations=0))
        for opponent in opponents
        for _, variants in figures.values()
        for variant in variants
    }
    if not trials:
        return
    records = lab.run(f"Figures {', '.join(figures)}", trials, seeds)
    first, last = ({key: [run.tenth(end)[0] for run in runs] for key, runs in records.items()} for end in (0, -1))
    names = [opponent.name for opponent in opponents]
    for number, (title, variants) in figures.items():
        charts = [_curves(name, {v: records[name, v] for v in variants}, spec.rounds) for name in names]
        table = [["Trial", "Score, first tenth", "Score, last tenth"]]
        for key in ((name, variant) for name in names for variant in variants):
            table.append([f"{key[0]}, {key[1]}", str(Estimate.of(first[key])), str(Estimate.of(last[key]))])
        text = f"{spec.rounds:,} rounds in battles of ten, from fixed starts on 800×800."
        report.sections.append(Section(f"figure-{number}", f"Figure {number}: {title}", text, charts, table))
    for name, variant in records:
        ends = {"first_tenth": first[name, variant], "last_tenth": last[name, variant]}
        scores = {key: Estimate.of(values).to_json() for key, values in ends.items()}
        report.data["trials"].append({"opponent": name, **variant._asdict(), **scores})
    for name in names:
        for variant, how in ((BEST, ""), (PUSHING, " when the ram is push")):
            if (name, variant) in records:
                rise = Estimate.of_difference(last[name, variant], first[name, variant])
                claim = f"Against {name}, the score rises with training{how}"
                report.claims.append(Claim.positive(claim, rise, "points"))
        for better, worse in _RANKINGS:
            if (name, better) in records and (name, worse) in records:
                halves = ([fmean(r.ours[len(r.ours) // 2 :]) for r in records[name, v]] for v in (better, worse))
                claim = f"Against {name}, {better} beats {worse}"
                report.claims.append(
                    Claim.positive(claim, Estimate.of_difference(*halves), "points in the second half")
                )


def _curves(opponent: str, records: dict[Variant, list[Record]], rounds: int) -> Chart:
    lines = []
    for variant, runs in records.items():
        scores = np.array([run.ours for run in runs])
        stretches = np.array_split(scores, min(10, scores.shape[1]), axis=1)
        x = [rounds * (place + 0.5) / len(stretches) for place in range(len(stretches))]
        lines.append(line(str(variant), x, [Estimate.of(stretch.mean(axis=1)) for stretch in stretches]))
    return Chart(opponent, "Rounds of training", "Score in a round", lines)
