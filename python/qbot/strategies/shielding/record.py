"""How the shield has fared against this opponent."""

FADE = 0.8
TRIAL_MISSES, TRIAL_RIDDLES, TRIAL_BLOCKS = 6, 2, 12
BLOCKS_PER_LESSON = 80


class ShieldRecord:
    def __init__(self) -> None:
        self.blocked = self.missed = 0
        self._riddles = self._lessons = self._in_a_row = 0
        self._recent_blocks = self._recent_misses = 0.0

    def block(self) -> None:
        self.blocked += 1
        self._recent_blocks += 1
        self._in_a_row = 0

    def miss(self) -> None:
        # A learning gun's first shots go anywhere, so the first misses count for little.
        weight = 0.25 if self.on_trial else 1.0
        self.missed += 1
        self._in_a_row += 1
        self._recent_blocks *= FADE
        self._recent_misses = FADE * self._recent_misses + weight

    def hit(self, explained: bool, counted: bool) -> None:
        """A bullet reached us. `explained` says that we can foretell the next one like it."""
        self._lessons += 1
        self._riddles += not explained
        if not counted:
            self.miss()

    @property
    def on_trial(self) -> bool:
        return self.missed <= TRIAL_MISSES and self._riddles < TRIAL_RIDDLES and self.blocked < TRIAL_BLOCKS

    @property
    def blocks_per_miss(self) -> float:
        return self._recent_blocks / (self._recent_misses + 0.25)

    def wants_lesson(self) -> bool:
        """Whether to stand and take a bullet that got past. Only a hit shows its heading."""
        if self._lessons == 0:
            return self.on_trial
        return self._in_a_row == 2 and self._lessons < self.blocked / BLOCKS_PER_LESSON
