"""How the shield has fared against this opponent, and when to stand and let a bullet through."""

from enum import Enum, auto

FADE = 0.8
TRIAL_SETBACKS, TRIAL_RIDDLES, TRIAL_HITS, TRIAL_BLOCKS = 5, 2, 3, 12
BLOCKS_PER_LESSON = 80
HIT, WILD = 2.0, 0.1
"""What a hit, and a miss that we stand through, count for beside a miss that makes us run."""
BEARABLE = 0.26


class Answer(Enum):
    """What we do about a bullet that got past."""

    DODGE = auto()
    LEARN = auto()
    """Stand, and expect to be hit: only a hit shows the bullet's heading."""
    IGNORE = auto()
    """Stand, and expect it to go wide. A gun that has seen us dodge goes on aiming at the dodge for a while."""


class ShieldRecord:
    """A battle opens with a trial, which lasts until the shield has clearly worked or clearly failed."""

    def __init__(self) -> None:
        self.blocked = self.missed = self.hits = 0
        self._riddles = self._in_a_row = self._setbacks = self._ignored = self._regretted = 0
        self._recent_blocks = self._recent_misses = 0.0

    @property
    def on_trial(self) -> bool:
        return self._setbacks < TRIAL_SETBACKS and self._riddles < TRIAL_RIDDLES and self.blocked < TRIAL_BLOCKS

    @property
    def blocks_per_miss(self) -> float:
        return self._recent_blocks / (self._recent_misses + 0.25)

    def answer(self) -> Answer:
        if self.on_trial:
            return Answer.LEARN if self.hits < TRIAL_HITS else Answer.DODGE
        if self.blocked >= TRIAL_BLOCKS and (self._regretted + 0.5) / (self._ignored + 2) < BEARABLE:
            return Answer.IGNORE
        return Answer.LEARN if self._in_a_row >= 2 and self.hits < self.blocked / BLOCKS_PER_LESSON else Answer.DODGE

    def block(self) -> None:
        self.blocked += 1
        self._recent_blocks += 1
        self._in_a_row = 0

    def miss(self, answer: Answer = Answer.DODGE) -> None:
        self.missed += 1
        if answer is Answer.IGNORE:
            self._ignored += 1
            self._recent_misses += WILD
        elif answer is Answer.DODGE or not self.on_trial:  # a learning gun's first shots go anywhere
            self._recent_misses = FADE * self._recent_misses + (0.25 if self.on_trial else 1.0)
            self._recent_blocks *= FADE
            self._setbacks += 1
            self._in_a_row += 1

    def hit(self, explained: bool, answer: Answer | None) -> None:
        """A bullet reached us. `explained` says that we can foretell the next one like it."""
        if answer is None:
            self.miss()
        self._regretted += answer is Answer.IGNORE
        self._recent_misses += 0.25 if self.on_trial else HIT
        self.hits += 1
        self._riddles += not explained
