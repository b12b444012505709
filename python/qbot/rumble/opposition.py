"""A panel made ready to fight: its robots found, and its rules settled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import exists

from qbot.arena import Venue
from qbot.engines.sim.partner_names import PARTNERS
from qbot.errors import InputError
from qbot.game.spec import BattleSpec
from qbot.library.listings import Entry
from qbot.library.panels import DEFAULT_PANEL, Panel, load_panel
from qbot.roster import Entrant, Roster
from qbot.rumble import schedules
from qbot.rumble.schedules import Fixture


@dataclass(frozen=True)
class Opposition:
    panel: Panel
    rules: BattleSpec
    """Its seed is the one from which every battle's is drawn."""
    deals_melees: bool
    found: dict[str, Entrant]
    """By their names in the panel."""
    missing: dict[str, str]
    """The names that lead to no usable robot, and why."""

    @classmethod
    def of(
        cls, panel: Panel, roster: Roster, melee: bool = False, rounds: int | None = None, seed: int = 0
    ) -> "Opposition":
        """The rumble's rules, or the challenge's own."""
        width, height = schedules.MELEE_FIELD if melee else schedules.DUEL_FIELD
        usual_rounds = schedules.ROUNDS
        if challenge := panel.challenge:
            if melee and not challenge.melee:
                raise InputError(f"{panel.name} sets its own battles and field. Leave out --melee.")
            width, height, usual_rounds, melee = challenge.width, challenge.height, challenge.rounds, False
        rules = BattleSpec(usual_rounds if rounds is None else rounds, seed, width, height)
        found, missing = {}, {}
        for name, *_ in panel.entries:
            beside = exists(panel.folder / name.partition(":")[0])  # noqa: PTH110 - a name may be no legal path
            try:
                found[name] = roster.find(panel.folder / name if beside and "." in name else name)
            except InputError as error:
                missing[name] = str(error)
        if missing and not found:
            raise InputError(f"No robot of {panel.name} can be used. {next(iter(missing.values()))}")
        return cls(panel, rules, melee, found, missing)

    @property
    def is_melee(self) -> bool:
        return self.deals_melees or bool(self.panel.challenge and self.panel.challenge.melee)

    @property
    def robots(self) -> list[tuple[Entrant, Entry]]:
        """Each robot once, though the panel may name it both with and without its version."""
        unique: dict[str, tuple[Entrant, Entry]] = {}
        for entry in self.panel.entries:
            if robot := self.found.get(entry.name):
                unique.setdefault(robot.fingerprint, (robot, entry))
        return list(unique.values())

    def season(self, robot: Entrant, season: int) -> Iterator[Fixture]:
        """`robot` meets every opponent."""
        opponents = [opponent for opponent, _ in self.robots]
        if self.deals_melees:
            return schedules.melees([robot], opponents, self.rules, season)
        lineups = [[opponent] for opponent in opponents]
        if self.is_melee and self.panel.challenge:
            named = self.panel.challenge.lineups
            lineups = [[self.found[name] for name in lineup if name in self.found] for lineup in named]
        return schedules.gauntlet(robot, list(filter(None, lineups)), self.rules, season)

    def all_play_all(self, robots: Sequence[Entrant], season: int) -> Iterator[Fixture]:
        if self.is_melee:
            return schedules.melees([], robots, self.rules, season)
        return schedules.round_robin(robots, self.rules, season)


def choose_panel(source: str | None, venue: Venue, sample: int | None = None, melee: bool = False) -> Panel:
    """By default the sample robots, or in the simulator its sparring partners."""
    if source is None and venue.engine == "sim":
        panel = Panel("the sparring partners", tuple(map(Entry, PARTNERS)))
    else:
        panel = load_panel(source or DEFAULT_PANEL)
    if sample is not None:
        panel = panel.sample(sample)
    # The shipped ratings are from duels, and say little about a melee.
    return panel.unrated() if melee and source == "field40" else panel
