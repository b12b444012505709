"""Turns a choice of strategies every 105 turns into a command on every turn. Who chooses is left open."""

from collections.abc import Mapping

from numpy.random import Generator

from qbot.brains.thesis.states import state_of
from qbot.game.spec import Rules
from qbot.game.turn import Command, Observation
from qbot.learning.problem import State
from qbot.strategies import Crew, Gun, Movement, Radar
from qbot.strategies.thesis import GUNS, MOVEMENTS, RADARS

INTERVAL = 105
_REST = Command(ahead=0.0, turn=0.0, gun=0.0, radar=0.0)


class Steering:
    """On each turn call `observe`; if it returns True, `choose` an action for `state()`; then `command`.

    An action is gun + (number of guns) × movement. By default the strategies are the thesis's own.
    """

    def __init__(
        self,
        radar: Radar | None = None,
        guns: Mapping[str, Gun] | None = None,
        movements: Mapping[str, Movement] | None = None,
        interval: int = INTERVAL,
    ) -> None:
        guns = guns or {name: kind() for name, kind in GUNS.items()}
        movements = movements or {name: kind() for name, kind in MOVEMENTS.items()}
        self.radar = radar or RADARS["lock"]()
        self.actions = [(gun, movement) for movement in movements for gun in guns]
        """The names of each action's gun and movement."""
        self._pairs = [(guns[gun], movements[movement]) for gun, movement in self.actions]
        self.crew = Crew([self.radar, *guns.values(), *movements.values()])
        self._interval = interval
        self._due = 0
        self._won = False
        self.choose(0)

    def start_battle(self, rules: Rules, rng: Generator) -> None:
        self.crew.start_battle(rules, rng)

    def start_round(self) -> None:
        self.crew.start_round()
        self._due = 0

    def observe(self, obs: Observation) -> bool:
        """Shows the turn to every strategy, and says whether a choice is due."""
        # The scores are final once the last enemy is dead, so nothing after that is worth a thought.
        self._won = not obs.others
        if self._won:
            return False
        self.crew.observe(obs)
        if obs.time < self._due:
            return False
        self._due = obs.time + self._interval
        return True

    def state(self) -> State:
        return state_of(self.crew.view)

    def choose(self, action: int) -> None:
        self.gun, self.movement = self._pairs[action]

    def command(self) -> Command:
        return _REST if self._won else self.crew.command(self.radar, self.gun, self.movement)

    def wave_circles(self) -> list[tuple[float, float, float]]:
        return [] if self._won else self.crew.wave_circles()
