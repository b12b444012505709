"""The experiment of Scardua, Costa and da Cruz: a network learns which action applies, and so wins at soccer."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

import numpy as np

from qbot.experiments.findings import Claim, Estimate, Report, Section, line
from qbot.experiments.pitch import CYCLES, Action, Pitch
from qbot.learning.agent import Agent
from qbot.learning.problem import Problem, State
from qbot.learning.settings import Settings
from qbot.reports.plots import Chart, Line

MATCHES = 10
PAPER = {0.0: (40, 41, 4), 0.2: (51, 37, 6), 0.8: (76, 30, 10)}
"""For each probability of the best action: the goals for, the goals against, and the wins."""

# No discount at all: the paper's values are the immediate rewards.
_LEARNER = {"values": "network", "hidden": "10", "discount": "0", "alpha": "0.05"}


class Series(NamedTuple):
    """The goals for and against in each match of one learner, which keeps its network throughout."""

    matches: list[tuple[int, int]]

    @property
    def goals_for(self) -> int:
        return sum(ours for ours, _ in self.matches)

    @property
    def goals_against(self) -> int:
        return sum(theirs for _, theirs in self.matches)

    @property
    def wins(self) -> int:
        return sum(ours > theirs for ours, theirs in self.matches)

    @property
    def lead(self) -> int:
        return _lead(self.matches)


def play_series(greedy: float, seed: int, matches: int = MATCHES, cycles: int = CYCLES) -> Series:
    """The learner takes its best action with probability `greedy`. Its opponent always picks at random."""
    settings = Settings().changed(_LEARNER | {"epsilon": str(1 - greedy)})
    agent = Agent(Problem((1,), (len(Action),), features=4), settings, np.random.default_rng(seed % 2**64))
    agent.learning = greedy > 0
    random = Random(seed)
    scores = []
    for _ in range(matches):
        pitch, reward = Pitch(random), 0.0
        for _ in range(cycles):
            action = agent.act(_state(pitch), reward)
            reward = 1.0 if pitch.applies(0, action) else -1.0
            pitch.step((action, random.randrange(len(Action))))
        agent.finish(reward)
        scores.append((pitch.goals[0], pitch.goals[1]))
    return Series(scores)


def reproduce_soccer(seeds: range, advance: Callable[[], None] = lambda: None) -> Report:
    """Calls `advance` after each series. The first seed stands for the paper's single run."""
    results: dict[float, list[Series]] = {greedy: [] for greedy in PAPER}
    for greedy, runs in results.items():
        for seed in seeds:
            runs.append(play_series(greedy, seed))
            advance()
    return Report(
        "Learning to Behave by Environment Reinforcement, repeated",
        [
            "Scardua, Costa and da Cruz used the RoboCup soccer server. This is a model of that server.",
            f"{MATCHES} matches of {CYCLES:,} cycles at each probability, for each of {len(seeds)} seeds.",
        ],
        [_section(results)],
        _claims(results),
        {"seed": seeds[0], "seeds": len(seeds), "experiments": [_json(*pair) for pair in results.items()]},
    )


def _lead(matches: list[tuple[int, int]]) -> int:
    return sum(ours - theirs for ours, theirs in matches)


def _state(pitch: Pitch) -> State:
    # Distances go in as logarithms: what matters is one metre on a pitch of a hundred.
    ball_angle, to_ball, opponent_angle, to_opponent = pitch.view(0)
    inputs = (ball_angle / math.pi, math.log(to_ball + 0.1), opponent_angle / math.pi, math.log1p(to_opponent) / 4)
    return State(0, np.array(inputs))


def _over_seeds(runs: list[Series], column: str) -> Estimate:
    return Estimate.of(getattr(series, column) for series in runs)


def _json(greedy: float, runs: list[Series]) -> dict[str, Any]:
    columns = ("goals_for", "goals_against", "wins")
    return {
        "greedy": greedy,
        **{column: getattr(runs[0], column) for column in (*columns, "matches")},
        "over_seeds": {column: _over_seeds(runs, column).to_json() for column in columns},
        "paper": dict(zip(columns, PAPER[greedy], strict=True)),
    }


def _section(results: dict[float, list[Series]]) -> Section:
    x = list(results)
    ours = {c: [_over_seeds(runs, c) for runs in results.values()] for c in ("goals_for", "goals_against", "wins")}
    paper = list(zip(*PAPER.values(), strict=True))
    goals = [
        line("learner", x, ours["goals_for"]),
        line("random player", x, ours["goals_against"]),
        Line("learner, in the paper", x, paper[0], dashed=True),
        Line("random player, in the paper", x, paper[1], dashed=True),
    ]
    wins = [line("here", x, ours["wins"]), Line("in the paper", x, paper[2], dashed=True)]
    leads = [
        line(
            f"probability {greedy:g}",
            range(1, MATCHES + 1),
            [Estimate.of(s.matches[n][0] - s.matches[n][1] for s in runs) for n in range(MATCHES)],
        )
        for greedy, runs in results.items()
    ]
    table = [["Best action", "Paper", "Wins", "First seed", "Wins", "Goals for", "Goals against", "Wins"]]
    for place, (greedy, runs) in enumerate(results.items()):
        (scored, conceded, won), first = PAPER[greedy], runs[0]
        cells = (f"{scored}:{conceded}", won, f"{first.goals_for}:{first.goals_against}", first.wins)
        table.append([f"{greedy:g}", *map(str, cells), *(str(column[place]) for column in ours.values())])
    label = "Probability of the best action"
    return Section(
        "soccer",
        "Ten matches against a random player",
        "The last three columns, and the bands, are means over the seeds with 95% intervals.",
        [
            Chart("Goals", label, "Goals in ten matches", goals),
            Chart("Wins", label, "Wins in ten matches", wins),
            Chart("Match by match", "Match", "Learner's lead in goals", leads),
        ],
        table,
    )


def _claims(results: dict[float, list[Series]]) -> list[Claim]:
    # With no learning, every match is a sample of its own.
    level = Estimate.of(ours - theirs for series in results[0] for ours, theirs in series.matches)
    claims = [Claim.level("Two random players are level", level, "goals of lead in a match")]
    for (low, before), (high, after) in pairwise(results.items()):
        for text, column, sign in (
            ("the learner's lead grows", "lead", 1),
            ("the learner scores more", "goals_for", 1),
            ("the random player scores less", "goals_against", -1),
        ):
            change = Estimate.of_difference(*([sign * getattr(s, column) for s in runs] for runs in (after, before)))
            claims.append(Claim.positive(f"From {low:g} to {high:g}, {text}", change, "goals"))
    late = Estimate.of(_lead(s.matches[MATCHES // 2 :]) - _lead(s.matches[: MATCHES // 2]) for s in results[0.2])
    claims.append(Claim.positive("At 0.2 the lead grows from the first five matches to the last", late, "goals"))
    wins = [series.wins for series in results[max(results)]]
    verdict = "holds" if min(wins) == MATCHES else "fails"
    return [*claims, Claim("At 0.8 the learner wins every match", f"{sum(wins)} of {MATCHES * len(wins)}", verdict)]
