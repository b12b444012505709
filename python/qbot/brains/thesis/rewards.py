"""The reward: the engine's score for the round, and when it is paid."""

from collections.abc import Iterable
from inspect import unwrap

from qbot.game import physics
from qbot.game.events import BulletHit, Event, HitByBullet, HitRobot
from qbot.game.results import RoundResult
from qbot.game.rules import RAM_DAMAGE

_damage = unwrap(physics.bullet_damage)  # uncompiled, since loading a kernel would cost more than it saves


class Purse:
    """Pays our score, less the best opponent's times `caution`.

    With `early`, the points for each hit go to the choice that made it, and the end of the round pays only
    the rest. The sum is the same, so the best policy is too, but the learner can tell what earned what.
    """

    def __init__(self, caution: float, early: bool) -> None:
        self._caution, self._early = caution, early
        self.start_round()

    def start_round(self) -> None:
        self._earned = self._paid = 0.0

    def note(self, events: Iterable[Event]) -> None:
        for event in events:
            if type(event) is BulletHit:
                self._earned += _damage(event.bullet.power)
            elif type(event) is HitByBullet:
                self._earned -= self._caution * _damage(event.bullet.power)
            elif type(event) is HitRobot:
                self._earned += 2 * RAM_DAMAGE * (1 if event.my_fault else -self._caution)

    def pay(self) -> float:
        """The reward for the choice that is ending."""
        due = self._earned - self._paid if self._early else 0.0
        self._paid += due
        return due

    def settle(self, result: RoundResult) -> float:
        """The reward for the last choice of the round."""
        theirs = max(score.total for place, score in enumerate(result.scores) if place != result.index)
        return result.score - self._caution * theirs - self._paid
