"""Gets fixtures played, from the store or by the workers, and rules on which results count."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from qbot.errors import EngineError, InputError, QbotError
from qbot.roster import Entrant, JavaEntrant
from qbot.rumble.matches import Outcome
from qbot.rumble.schedules import Fixture
from qbot.rumble.store import Store
from qbot.rumble.workers import Pool, WorkerLost

BREAKDOWNS_IN_A_ROW = 5
"""After this many battles that no robot is to blame for, the machine is at fault and the run stops."""


class EntrantFailed(QbotError):
    """The robot under test spoiled a battle."""


class Played(NamedTuple):
    fixture: Fixture
    outcome: Outcome


class Referee:
    """`ours` are the robots under test, whose faults fail the run. `on_settled` is called for each fixture."""

    def __init__(
        self,
        pool: Pool,
        store: Store,
        ours: Collection[Entrant],
        round_limit: float | None = None,
        retry_invalid: bool = False,
        on_settled: Callable[[], object] = lambda: None,
    ) -> None:
        self.played: list[Played] = []
        self.reused = 0
        self.keys: set[str] = set()
        """Of every battle that this run found in the store or put there."""
        self._pool, self._store = pool, store
        self._ours = {entrant.fingerprint for entrant in ours}
        self._sources = {path: path.read_bytes() for entrant in ours for path in entrant.files}
        self._round_limit = round_limit
        self._retry_invalid = retry_invalid
        self._on_settled = on_settled
        self._running: dict[Future[Outcome], Fixture] = {}
        self._faults: dict[str, str] = {}
        self._breakdowns: dict[tuple[str, str], str] = {}
        self._breakdowns_in_a_row = 0

    def play(self, fixtures: Iterable[Fixture]) -> None:
        for fixture in fixtures:
            self._start(fixture)
            # One task in waiting for each worker keeps them busy while results are being saved.
            while len(self._running) >= 2 * self._pool.size:
                self._collect()
        while self._running:
            self._collect()

    def fault(self, robot: Entrant) -> str | None:
        """How this robot spoiled a battle, if it did."""
        return None if robot.fingerprint in self._ours else self._faults.get(robot.fingerprint)

    def objection(self, robot: Entrant, opponent: Entrant) -> str | None:
        """Why this pairing does not count, if it does not."""
        return self.fault(opponent) or self._breakdowns.get((robot.fingerprint, opponent.fingerprint))

    def _start(self, fixture: Fixture) -> None:
        match = fixture.match
        if len(match.entrants) == 2 and not fixture.reserves and any(map(self.fault, match.entrants)):
            self._on_settled()
            return
        stored = self._store.get(key := self._store.key(match))
        if stored and not (stored.faults and self._retry_invalid):
            self.keys.add(key)
            self.reused += not stored.faults
            self._settle(fixture, stored)
        else:
            limit = self._round_limit and self._round_limit * (match.spec.rounds + 1)
            self._running[self._pool.submit(match, limit)] = fixture

    def _collect(self) -> None:
        done, _ = wait(self._running, return_when=FIRST_COMPLETED)
        for future in done:
            fixture = self._running.pop(future)
            self._check_unchanged()
            try:
                outcome = future.result()
            except EngineError as error:
                self._break_down(fixture, error)
                continue
            self._breakdowns_in_a_row = 0
            self._check_ours(fixture, outcome)
            self._store.put(fixture.match, outcome)
            self.keys.add(self._store.key(fixture.match))
            self._settle(fixture, outcome)

    def _check_unchanged(self) -> None:
        """A new build or checkpoint must not be scored, or stored, as the old one."""
        for path, content in self._sources.items():
            if path.read_bytes() != content:
                raise InputError(f"{path} changed during the run. Run again, on a copy if it will change again.")

    def _check_ours(self, fixture: Fixture, outcome: Outcome) -> None:
        entrants = fixture.match.entrants
        for place, fault in outcome.faults.items():
            if entrants[place].fingerprint in self._ours:
                others = ", ".join(entrant.name for at, entrant in enumerate(entrants) if at != place)
                raise EntrantFailed(
                    f"{entrants[place].name} failed against {others} (seed {fixture.match.spec.seed}): {fault}"
                )

    def _settle(self, fixture: Fixture, outcome: Outcome) -> None:
        self._check_ours(fixture, outcome)
        for place, fault in outcome.faults.items():
            self._faults.setdefault(fixture.match.entrants[place].fingerprint, fault)
        if not outcome.faults:
            self.played.append(Played(fixture, outcome))
        elif replay := fixture.without(outcome.faults):
            self._start(replay)
            return
        self._on_settled()

    def _break_down(self, fixture: Fixture, error: EngineError) -> None:
        """Not stored, since the cause may be the machine's and pass: the next run tries the battle again."""
        entrants = fixture.match.entrants
        if isinstance(error, WorkerLost):
            # A Java robot lives in another process. Only a brain can bring a worker down twice.
            brains = [place for place, entrant in enumerate(entrants) if not isinstance(entrant, JavaEntrant)]
            self._check_ours(fixture, Outcome(faults=dict.fromkeys(brains, f"{error} It happened twice.")))
        self._breakdowns_in_a_row += 1
        if self._breakdowns_in_a_row == BREAKDOWNS_IN_A_ROW:
            raise EngineError(f"{BREAKDOWNS_IN_A_ROW} battles in a row broke down. The last: {error}")
        for robot in entrants:
            for opponent in entrants:
                if opponent is not robot:
                    pairing = robot.fingerprint, opponent.fingerprint
                    self._breakdowns.setdefault(pairing, f"The battle was cut short twice. {error}")
        self._on_settled()
