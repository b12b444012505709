"""Sorts a referee's battles into each robot's pairings."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from qbot.library.listings import Entry
from qbot.roster import Entrant
from qbot.rumble.opposition import Opposition
from qbot.rumble.referee import Referee
from qbot.rumble.scores import Bout, Invalid, Pairing, Standing


class Tally:
    """With `all_play_all` every robot of a battle is scored; otherwise only the first, which is under test."""

    def __init__(
        self,
        referee: Referee,
        opposition: Opposition,
        field: Sequence[tuple[Entrant, Entry]],
        all_play_all: bool = False,
    ) -> None:
        self._referee, self._opposition, self._field = referee, opposition, field
        self._all_play_all = all_play_all
        self._names = distinct_names([robot for robot, _ in field])
        self._bouts: dict[tuple[str, str], list[Bout]] = defaultdict(list)
        # In the order of the schedule, whichever worker finished first.
        for battle in sorted(referee.played, key=lambda b: (b.fixture.season, b.fixture.match.spec.seed)):
            robots = [entrant.fingerprint for entrant in battle.fixture.match.entrants]
            for place, robot in enumerate(robots if all_play_all else robots[:1]):
                for other, opponent in enumerate(robots):
                    if other != place:
                        self._bouts[robot, opponent].append(Bout(battle, place, other))

    def standing(self, robot: Entrant) -> Standing:
        pairings = []
        invalid = [Invalid(name, reason) for name, reason in self._opposition.missing.items()]
        for opponent, entry in self._field:
            name = self._names[opponent.fingerprint]
            if self._all_play_all and opponent.fingerprint == robot.fingerprint:
                continue
            if reason := self._referee.objection(robot, opponent):
                invalid.append(Invalid(name, reason))
            elif bouts := self._bouts.get((robot.fingerprint, opponent.fingerprint)):
                pairings.append(Pairing(name, entry, bouts))
        own_name = self._names[robot.fingerprint] if self._all_play_all else robot.name
        return Standing(own_name, pairings, invalid, self._opposition.panel.ladder)


def distinct_names(robots: Sequence[Entrant]) -> dict[str, str]:
    """By fingerprint. Two builds with one name are told apart by the start of theirs."""
    names = {robot.fingerprint: robot.name for robot in robots}
    counts = Counter(names.values())
    return {key: f"{name} [{key[:6]}]" if counts[name] > 1 else name for key, name in names.items()}
