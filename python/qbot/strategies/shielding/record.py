"""How the shield has fared against this opponent, and when to stand and let a bullet through."""

import math
from enum import Enum, auto

FADE, HEALING = 0.85, 0.5
"""What each setback, and each new round, leaves of the recent record."""
TRIAL_SETBACKS, TRIAL_RIDDLES, TRIAL_HITS = 8, 2, 5
"""A trial's allowances: for misses, for hits that we could not have foretold, and for hits taken to learn from."""
CREDIT = 0.15
"""What each block adds to those allowances."""
TRIAL_RUN = 10
"""The blocks in a row that prove the shield."""
BLOCKS_PER_LESSON = 60
HOPE = 30
"""Early blocks count threefold, up to this many extra, because the first misses were the price of learning."""
IMPATIENCE = 5.0
"""How much the damage that we take while moving speaks for a shield that once worked."""
HIT, WILD = 3.0, 0.05
"""What a hit, and a miss that we stand through, count for beside a miss that makes us run."""
OFF_CENTRE = 0.42
"""A bullet that the forecast thinks less likely than this to be coming straight at us seldom is."""
DODGING, ECHO_COST = 0.22, 0.15
"""In hits: the cost of a dodge, and of each later miss that it causes."""


class Answer(Enum):
    """What we do about a bullet that got past."""

    DODGE = auto()
    LEARN = auto()
    """Stand, and expect to be hit: only a hit shows the bullet's heading."""
    IGNORE = auto()
    """Stand, because that has cost less than dodging."""
    WILD = auto()
    """Stand, and expect it to go wide. A gun that has seen us dodge goes on aiming at the dodge for a while."""


class ShieldRecord:
    """A battle opens with a trial, which lasts until the shield has clearly worked or clearly failed."""

    def __init__(self) -> None:
        self.blocked = self.missed = self.hits = 0
        self.stung = False
        """Whether the last thing that happened was a hit that we did not expect."""
        self.stops = 0
        """How often we have come to rest after moving."""
        self._echoes = self._trusted = self._misled = 0
        self._impatience = 0.0
        self.run = 0
        """Blocks since the last miss."""
        self._riddles = self._in_a_row = self._setbacks = 0
        self._proven = False
        self._stood = [[0.0, 0.0], [0.0, 0.0]]
        """When settled and when stirred: the recent bullets that we ignored, and how many of them hit."""
        self._recent_blocks = self._recent_misses = self._misses = 0.0

    @property
    def on_trial(self) -> bool:
        excess = max(self._setbacks - TRIAL_SETBACKS, self._riddles - TRIAL_RIDDLES)
        return not self._proven and excess < CREDIT * self.blocked

    @property
    def all_blocks_per_miss(self) -> float:
        """Over the whole battle."""
        return (self.blocked + min(2 * self.blocked, HOPE) + self._impatience) / (self._misses + 0.5)

    @property
    def blocks_per_miss(self) -> float:
        """Of late, or over the battle when the shield has not been up of late."""
        return (self._recent_blocks + self.all_blocks_per_miss) / (self._recent_misses + 1)

    def heal(self, damage: float) -> None:
        """A new round. Whatever spoiled the shield in the last may be over. `damage` is all that we have taken."""
        self._impatience = self._proven * IMPATIENCE * math.sqrt(max(damage - 12 * self.hits, 0.0))
        self._recent_blocks *= HEALING
        self._recent_misses *= HEALING
        self._stood = [[0.9 * count for count in counts] for counts in self._stood]

    def answer(self, centred: float, stirred: bool) -> Answer:
        """`centred` is the forecast's chance that the bullet is coming straight at us.

        `stirred` says that we moved a short while before it was aimed.
        """
        ignored, regretted = self._stood[stirred]
        bearable = min(DODGING + ECHO_COST * (self._echoes + 1.5) / (self.stops + 1), 0.4)
        if self.on_trial:
            return Answer.LEARN if self.hits < TRIAL_HITS + CREDIT * self.blocked else Answer.DODGE
        if self.stung:
            return Answer.DODGE
        if centred < OFF_CENTRE and (self._misled + 0.3) / (self._trusted + 3) < bearable:
            return Answer.WILD
        if self._proven and (regretted + 0.5) / (ignored + 2) < bearable:
            return Answer.IGNORE
        return Answer.LEARN if self._in_a_row >= 2 and self.hits < self.blocked / BLOCKS_PER_LESSON else Answer.DODGE

    def block(self) -> None:
        self.blocked += 1
        self._recent_blocks += 1
        self._in_a_row, self.stung = 0, False
        self.run += 1
        self._proven |= self.run >= TRIAL_RUN

    def miss(self, answer: Answer, stirred: bool = False) -> None:
        self.missed += 1
        self._echoes += stirred
        self.run = 0
        if answer is Answer.WILD:
            self._trusted += 1
        elif answer is Answer.IGNORE:
            ignored, regretted = self._stood[stirred]
            self._stood[stirred] = [0.93 * ignored + 1, 0.93 * regretted]
        if answer in (Answer.WILD, Answer.IGNORE):
            self._recent_misses += WILD
            self._misses += WILD
        elif answer is Answer.DODGE or not self.on_trial:  # a learning gun's first shots go anywhere
            self._setback(0.5 if self.on_trial else 1.0)
            self._setbacks += 1
            self.stung = False
            self._in_a_row += 1

    def hit(self, riddle: bool, answer: Answer | None, stirred: bool) -> None:
        """A bullet reached us. `riddle` says that we could not have foretold it."""
        self._stood[stirred][1] += answer is Answer.IGNORE
        self._setback(0.15 if self.on_trial else HIT)
        self.hits += 1
        self._misled += answer is Answer.WILD
        self.stung = not self.on_trial and answer is not Answer.LEARN
        self._riddles += riddle

    def _setback(self, size: float) -> None:
        self._recent_misses = FADE * self._recent_misses + size
        self._recent_blocks *= FADE
        self._misses += size
