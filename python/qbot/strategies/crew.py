"""Runs a set of strategies on one shared view, and turns any three of them into a command."""

from collections.abc import Iterable

from numpy.random import Generator

from qbot.game.spec import Rules
from qbot.game.turn import Command, Observation
from qbot.perception import View
from qbot.strategies.strategy import Gun, Movement, Radar, Strategy

_new = tuple.__new__
_UNUSED = Command()[6:]


class Crew:
    """A brain passes its hooks on to this, and on each turn calls `observe`, then `command`."""

    def __init__(self, strategies: Iterable[Strategy]) -> None:
        self.strategies = list(dict.fromkeys(strategies))
        self.view = View(Rules())
        self._observers = [s.observe for s in self.strategies if type(s).observe is not Strategy.observe]

    def start_battle(self, rules: Rules, rng: Generator) -> None:
        self.view = View(rules)
        for strategy in self.strategies:
            strategy.start_battle(self.view, rng)

    def start_round(self) -> None:
        self.view.start_round()
        for strategy in self.strategies:
            strategy.start_round()

    def observe(self, obs: Observation) -> View:
        """Brings the view up to date and shows it to every strategy, active or not."""
        view = self.view
        view.update(obs)
        for observe in self._observers:
            observe(view)
        return view

    def command(self, radar: Radar, gun: Gun, movement: Movement) -> Command:
        view = self.view
        drive = movement.drive(view)
        turn, fire = gun.aim(view, drive)
        return _new(Command, (drive[0], drive[1], turn, radar.sweep(view), fire, drive[2], *_UNUSED))

    def wave_circles(self) -> list[tuple[float, float, float]]:
        """The enemy's waves, as `Thoughts.waves` wants them."""
        return [(wave.x, wave.y, wave.radius(self.view.obs.time)) for wave in self.view.waves]
