"""One robot's shots at the other: forecasts for new waves, and lessons from old ones."""

import math
from dataclasses import dataclass, field

import numpy as np

from qbot.game.rules import HALF_ROBOT
from qbot.perception.forecast import experts, memory, mixture, simple_guns
from qbot.perception.forecast import layout as at
from qbot.perception.forecast.layout import BINS, EXPERTS, RING, Doubles, Floats, Frame
from qbot.perception.forecast.network import Weights
from qbot.perception.forecast.situation import describe
from qbot.perception.steering import Field

EDGES = np.arange(BINS + 1) / at.PER_FACTOR - at.WIDEST
WIDTHS = np.array([[-1.25], [-0.7], [0.7], [1.25]])
"""A robot covers between these many of its half-widths: its box is square, and moves as the wave crosses."""
CAPACITIES = (24_000, 3_000, 1_000)

# What a bin passes on to its neighbour. Simulated guns are sharp, and sparse memories need the most blur.
SPREADS = np.full(EXPERTS, 0.45, np.float32)
SPREADS[at.SHOT_VISIT : at.TABLE] = 0.6
SPREADS[at.HEAD_ON : at.MEAN_SPEED] = 0.3
SPREADS[at.MEAN_SPEED : at.REACHABLE] = 0.55
SPREADS[[at.SEEN + 1, at.RECENT_SEEN]] = 0.7


@dataclass(slots=True, eq=False)
class Forecast:
    """A wave that was aimed on `row` of the log. `chances` are those of its bins of guess factors."""

    row: int
    power: float
    frame: Frame
    situation: Floats
    sheet: Floats
    chances: Floats = field(init=False)

    def factor(self, heading: float) -> float:
        return math.remainder(heading - self.frame[2], math.tau) / self.frame[3]

    def hit_chances(self, factors: Doubles, distance: float) -> Doubles:
        """For each guess factor, the chance that the outcome is within a robot's width of it."""
        half = math.atan2(HALF_ROBOT, distance) / abs(self.frame[3])
        sums = np.interp(factors + half * WIDTHS, EDGES, np.concatenate(([0.0], self.chances.cumsum())))
        chances: Doubles = 0.7 * (sums[3] - sums[0]) + 0.3 * (sums[2] - sums[1])
        return chances


class Forecaster:
    """Follows the shots at `target`, which is `US` or `THEM`. Ask for forecasts in the order of their rows."""

    def __init__(self, log: Doubles, target: int, field: Field, weights: Weights) -> None:
        self.log, self.target, self.field, self.weights = log, target, field, weights
        self.memories = [np.zeros((at.MEMORY_ROWS, size), np.float32) for size in CAPACITIES]
        self.record = np.zeros((4, EXPERTS), np.float32)
        self.record[mixture.WEIGHT] = 1 / EXPERTS
        self.waves = self.seen = self._outcomes = self._spelt = 0
        self._counts = np.zeros(3, np.int64)
        self._tables = np.zeros((memory.TABLES, BINS, memory.SEGMENTS), np.float32)
        self._recent = np.zeros((BINS, 1), np.float32)
        self._symbols = np.zeros((simple_guns.ALPHABETS, at.LOG_ROWS), np.int16)
        self._likelihoods = np.zeros((mixture.REMEMBERED, EXPERTS), np.float32)

    def sizes(self) -> tuple[int, int, int]:
        """How many entries each memory has been given."""
        return int(self._counts[memory.VISITS]), int(self._counts[memory.SHOTS]), self.seen

    def consult(self, row: int, x: float, y: float, power: float) -> Forecast:
        """What the experts on movement make of a shot from (`x`, `y`). `conclude` completes it."""
        log, target, field = self.log, self.target, self.field
        memory.catch_up(log, row, target, field, self._counts, *self.memories[:2], self._tables, self._recent)  # type: ignore[call-arg]
        simple_guns.spell(log, self._spelt, row, target, self._symbols)
        self._spelt = row
        situation, sheet = np.empty(at.SITUATION, np.float32), np.zeros((BINS, EXPERTS), np.float32)
        frame = describe(log, row, target, x, y, power, field, situation)
        shot = log, row, target, frame, field
        for which, size in enumerate(self.sizes()[:2]):
            experts.from_visits(*shot, situation, self.memories[which], size, self.weights.scales[which], which, sheet)
        body = tuple(log[row & RING, target : target + 4].tolist())
        experts.from_tables(body, frame, field, situation, self._tables, self._recent, sheet)
        simple_guns.extrapolate(*shot, situation, sheet)
        simple_guns.match_patterns(*shot, self._symbols, sheet)
        experts.smooth(sheet, 0, at.SEEN, SPREADS)
        return Forecast(row, power, frame, situation, sheet)

    def inputs(self, forecast: Forecast) -> tuple[Floats, Floats]:
        """Adds what the bullets seen so far tell, and returns the network's inputs."""
        situation, sheet = forecast.situation, forecast.sheet
        experts.from_bullets(situation, self.memories[2], self.seen, self.weights.scales[2], sheet)
        experts.smooth(sheet, at.SEEN, EXPERTS, SPREADS)
        return mixture.network_inputs(self.record, sheet, situation, self.waves, self.seen)

    def conclude(self, forecast: Forecast) -> Forecast:
        """Sets the chances. Call it again for a wave in flight when another bullet has been seen."""
        inputs, context = self.inputs(forecast)
        forecast.chances = self.weights.layers(inputs[None], context[None])[3][0]
        return forecast

    def settle(self, forecast: Forecast, watched: tuple[float, float], outcome: float, bullet: float) -> None:
        """Learns from a wave that is over. All are guess factors, NaN if unknown.

        `outcome` is what was to be forecast, and would have shown itself within `watched`. `bullet` is
        where the real bullet flew, if the target saw it.
        """
        self.waves += 1
        mixture.expose(self.record, forecast.sheet, *watched)
        if not math.isnan(outcome):
            mixture.credit(self.record, self._likelihoods, self._outcomes, forecast.sheet, outcome)
            self._outcomes += 1
        mixture.reweigh(self.record, self._likelihoods, self._outcomes)
        if not math.isnan(bullet):
            memory.store(self.memories[2], self.seen, forecast.situation, bullet, 0.0, 0.0)
            self.seen += 1


def warm_up(weights: Weights) -> None:
    """Loads every kernel, so that none is loaded in the middle of a round."""
    forecaster = Forecaster(np.zeros((at.LOG_ROWS, at.COLUMNS)), at.US, (800.0, 600.0), weights)
    forecaster.settle(forecaster.conclude(forecaster.consult(0, 100.0, 100.0, 2.0)), (0.0, 1.0), 0.0, 0.0)
