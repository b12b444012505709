"""One bullet to be stopped: the guesses tried on it, and the next block."""

import math
from dataclasses import dataclass, field

from qbot.game.rules import ACCELERATION
from qbot.perception import View, Wave
from qbot.perception.duel import ray
from qbot.perception.forecast.layout import Doubles
from qbot.strategies.shielding.block import Block, find_block
from qbot.strategies.shielding.habits import AimHabit
from qbot.strategies.shielding.record import Answer

LEAST_STEP = 2e-6
"""Pixels. Enough to get off a bullet's line, and too little to change what most guns learn of us."""
FINE = 2e-6
"""Radians. A narrower block can be spoiled by the echo, in a learning gun's aim, of one of our own steps."""
MARGIN = 2.0
"""The tolerance that we want of a block, in units of the usual error of our guesses."""
WORTH_A_TRY = 0.3
"""The trust that a second guess needs."""
TIME_TO_BLOCK, TIME_TO_RETRY = 3.5, 18
"""Turns that must be left to the bullet when our gun is cool: for any block, and for one that leaves time to dodge."""


@dataclass(slots=True, eq=False)
class Duty:
    """`straight` is from `habits.sights`. `stirred` says that we moved a short while before the wave was aimed."""

    wave: Wave
    straight: Doubles
    stirred: bool
    guess: float = math.nan
    spent: list[tuple[float, float]] = field(default_factory=list)
    """The headings that our blocks have covered."""
    due: float = math.inf
    """When the block that is in the air should meet the bullet."""
    answer: Answer | None = None
    """Set once the bullet has got past."""
    hopeless: bool = False

    @property
    def waiting(self) -> bool:
        """Whether no block of ours is on its way."""
        return self.due == math.inf

    def plan(self, view: View, habit: AimHabit) -> tuple[Block, float]:
        """A block to fire on the next turn, and the step to take before it. Without one, we are `hopeless`."""
        obs, wave = view.obs, self.wave
        needed, trust = MARGIN * habit.spread, 1.0
        if self._was_fine():
            needed = min(max(2000 * (self.spent[-1][1] - self.spent[-1][0]), FINE), 1e-4)
        else:
            self.guess, trust = habit.best(self.straight, self.spent)
        bullet = ray(wave.x, wave.y, wave.time, wave.speed, self.guess)
        block, step = find_block(bullet, wave.power / 2, obs.x, obs.y, obs.time + 1), 0.0
        if block[1] and block[3] < needed:
            # We are too nearly on its line. Any step may show in later aim, so it is as short as will do.
            step = clockwise(view, -min(max(needed * wave.distance**2 / 16, LEAST_STEP), ACCELERATION))
            x, y = obs.x + step * math.sin(obs.heading), obs.y + step * math.cos(obs.heading)
            stepped = find_block(bullet, wave.power / 2, x, y, obs.time + 1)
            block, step = (stepped, step) if stepped[3] > 2 * block[3] else (block, 0.0)
        self.hopeless = not block[1] or bool(self.spent and trust < WORTH_A_TRY)
        return block, step

    def launch(self, block: Block) -> None:
        self.due = block[2]
        self.spent.append((self.guess - block[3], self.guess + block[3]))

    def is_past(self, view: View, habit: AimHabit, failed: bool) -> bool:
        """Whether it is time to choose between standing and dodging. `failed` says that a block missed just now."""
        turns = self.wave.turns_to(view.me.pose) - view.obs.gun_heat / view.rules.gun_cooling_rate
        if habit.echoes and self._was_fine():
            return self.hopeless or turns < TIME_TO_BLOCK
        if failed and turns > TIME_TO_RETRY:
            return not self._was_fine() and habit.best(self.straight, self.spent)[1] < WORTH_A_TRY
        return self.hopeless or failed or turns < (TIME_TO_RETRY - 2 if self.spent else TIME_TO_BLOCK)

    def _was_fine(self) -> bool:
        return bool(self.spent) and self.spent[-1][1] - self.spent[-1][0] < FINE


def clockwise(view: View, step: float) -> float:
    """The `ahead` that goes this far clockwise round the enemy."""
    return step if math.sin(view.obs.heading - view.bearing) < 0 else -step
