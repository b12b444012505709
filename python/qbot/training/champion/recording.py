"""Records the waves of a duel once, so that forecasters can be fitted without fighting again."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from qbot.brains.champion.migration import FORMAT_1_STATES
from qbot.brains.champion.modes import MODES, SIZES
from qbot.engines.battle import Battle
from qbot.engines.engine import Spectator
from qbot.errors import InputError
from qbot.game.brain import Brain
from qbot.game.results import RoundResult
from qbot.game.turn import Observation
from qbot.learning.models import Model, load_model, save_model
from qbot.learning.problem import Step
from qbot.perception.duel import Incoming, Outgoing
from qbot.perception.forecast.forecaster import Forecast, Forecaster
from qbot.perception.forecast.layout import COLUMNS, LOG_ROWS, THEM, TIME, US, Doubles
from qbot.perception.forecast.network import Weights
from qbot.strategies import Crew

KIND = "waves"
TARGETS = {"dodge": US, "aim": THEM}
# A journal has a line for each wave: the arguments of `consult`, when it was settled, the arguments of
# `settle`, and the heading of the bullet if it was the enemy's.
ROW, SETTLED, WATCHED, OUTCOME, BULLET, HEADING, LINE = 0, 4, 5, 7, 8, 9, 10


class _Journalist(Forecaster):
    def __init__(self, like: Forecaster) -> None:
        super().__init__(like.log, like.target, like.field, like.weights)
        self.lines: dict[int, list[float]] = {}
        self.latest = 0

    def consult(self, row: int, x: float, y: float, power: float) -> Forecast:
        self.latest = row
        self.lines[row] = [row, x, y, power, *[math.nan] * 6]
        return super().consult(row, x, y, power)

    def settle(self, forecast: Forecast, watched: tuple[float, float], outcome: float, bullet: float) -> None:
        self.lines[forecast.row][SETTLED:HEADING] = self.latest, *watched, outcome, bullet
        super().settle(forecast, watched, outcome, bullet)


class WaveRecorder(Spectator):
    """Watches the first robot of a duel, whose strategies `crew` runs."""

    record = True

    def __init__(self, crew: Crew) -> None:
        self._crew = crew
        self._journals: dict[str, _Journalist] = {}
        self._rows = np.zeros((0, COLUMNS))

    def after_act(self, place: int, brain: Brain, obs: Observation) -> None:
        if not self._journals:
            view = self._crew.view
            for name, tracker in (("dodge", view.tracker(Incoming)), ("aim", view.tracker(Outgoing))):
                tracker.forecaster = self._journals[name] = _Journalist(tracker.forecaster)

    def after_round(self, battle: Battle, result: RoundResult) -> None:
        log, first = self._crew.view.tracker(Incoming).log, len(self._rows)
        if log.row >= LOG_ROWS:  # the ring has begun to overwrite itself
            return
        self._rows, snapshots = log.rows[: log.row + 1].copy(), battle.recording()
        for row, line in self._journals["dodge"].lines.items():
            time = int(log.rows[row, TIME]) + 2
            if row >= first and time < len(snapshots):
                shooter = snapshots[time - 1].robots[1]
                for bullet in snapshots[time].bullets:
                    if bullet.owner == 1 and math.hypot(bullet.x - shooter.x, bullet.y - shooter.y) < 20:
                        line[HEADING] = bullet.heading

    def save(self, path: Path, episodes: Sequence[Sequence[Step]] = ()) -> None:
        """`episodes` are the learner's choices in the same duel."""
        choices = [(number, s.state.number, s.action, s.reward) for number, steps in enumerate(episodes) for s in steps]
        arrays = {
            "choices": np.array(choices).reshape(-1, 4),
            "log": self._rows,
            "field": np.array(self._journals["aim"].field),
        }
        for name, journal in self._journals.items():
            kept = [line for line in journal.lines.values() if line[SETTLED] < len(self._rows)]
            lines = np.array(kept).reshape(-1, LINE)
            arrays |= {name: np.nan_to_num(lines), f"{name} known": np.isfinite(lines)}
        save_model(Model(KIND, {}, arrays), path)


class Recording:
    """One side of a recorded duel: "dodge" for the enemy's shots, "aim" for ours."""

    def __init__(self, path: Path, side: str) -> None:
        model = load_model(path)
        if model.brain != KIND:
            raise InputError(f"{path} holds no recorded waves. Name a folder that `record` filled.")
        self.side, self.rows = side, model.arrays["log"]
        self.opponent = path.stem.rpartition("-")[2]
        """Its place in the panel, with which `record` ends the file's name."""
        self.choices: Doubles = model.arrays["choices"]
        """A row for each choice of mode: the round, the state, the action and the reward."""
        if model.format == 1:  # the later segments were not noted, and at random they teach nothing
            later = np.random.default_rng(0).integers(math.prod(SIZES) // FORMAT_1_STATES, size=len(self.choices))
            self.choices = self.choices + np.outer(later, (0, FORMAT_1_STATES, 0, 0))
        if ((self.choices[:, 1:3] < 0) | (self.choices[:, 1:3] >= (math.prod(SIZES), len(MODES)))).any():
            raise InputError(f"{path} has states or modes that the champion lacks. Move it out of the folder.")
        self.field = float(model.arrays["field"][0]), float(model.arrays["field"][1])
        self.lines: Doubles = np.where(model.arrays[f"{side} known"], model.arrays[side], np.nan)

    def replay(self, weights: Weights) -> Iterator[tuple[Forecaster, Forecast, float]]:
        """Each wave as it was first seen, with the guess factor that was to be forecast."""
        log = np.zeros((LOG_ROWS, COLUMNS))
        log[: len(self.rows)] = self.rows
        forecaster = Forecaster(log, TARGETS[self.side], self.field, weights)
        flying: list[tuple[Forecast, list[float]]] = []
        for line in self.lines.tolist():
            for earlier in [wave for wave in flying if wave[1][SETTLED] < line[ROW]]:
                flying.remove(earlier)
                low, high, outcome, bullet = earlier[1][WATCHED:HEADING]
                forecaster.inputs(earlier[0])
                forecaster.settle(earlier[0], (low, high), outcome, bullet)
            forecast = forecaster.consult(int(line[ROW]), *line[1:SETTLED])
            flying.append((forecast, line))
            truth = line[OUTCOME] if math.isnan(line[HEADING]) else forecast.factor(line[HEADING])
            if not math.isnan(truth):
                yield forecaster, forecast, truth
