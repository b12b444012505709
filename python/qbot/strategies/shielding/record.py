"""How the shield has fared against this opponent."""

FADE = 0.8
TRIAL_MISSES, TRIAL_RIDDLES, TRIAL_BLOCKS = 5, 2, 12
BLOCKS_PER_LESSON = 80
HIT = 2.0
"""What a miss counts for on top of itself if the bullet goes on to hit us."""


class ShieldRecord:
    """A battle opens with a trial, which lasts until the shield has clearly worked or clearly failed."""

    def __init__(self) -> None:
        self.blocked = self.missed = self.hits = 0
        self._riddles = self._in_a_row = self._setbacks = 0
        self._recent_blocks = self._recent_misses = 0.0

    def block(self) -> None:
        self.blocked += 1
        self._recent_blocks += 1
        self._in_a_row = 0

    def miss(self, harmless: bool = False) -> None:
        """A learning gun's first shots go anywhere. While none has hit us they are `harmless`, and prove nothing."""
        self.missed += 1
        if harmless:
            return
        self._recent_misses = FADE * self._recent_misses + (0.25 if self.on_trial else 1.0)
        self._recent_blocks *= FADE
        self._setbacks += 1
        self._in_a_row += 1

    def hit(self, explained: bool, counted: bool) -> None:
        """A bullet reached us. `explained` says that we can foretell the next one like it."""
        if not counted:
            self.miss()
        self._recent_misses += 0.25 if self.on_trial else HIT
        self.hits += 1
        self._riddles += not explained

    @property
    def on_trial(self) -> bool:
        undecided = self._setbacks < TRIAL_MISSES and self._riddles < TRIAL_RIDDLES
        return undecided and self.blocked < TRIAL_BLOCKS

    @property
    def blocks_per_miss(self) -> float:
        return self._recent_blocks / (self._recent_misses + 0.25)

    def wants_lesson(self) -> bool:
        """Whether to stand and take a bullet that got past. Only a hit shows its heading."""
        if self.on_trial:
            return self.hits == 0
        return self._in_a_row >= 2 and self.hits < self.blocked / BLOCKS_PER_LESSON
