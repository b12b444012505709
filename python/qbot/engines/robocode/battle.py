"""A battle in the real engine, one Py4J call a turn."""

from collections.abc import Callable, Sequence
from pathlib import Path

from qbot.engines.battle import Battle, Standing
from qbot.engines.frames import pack_command, read_frame
from qbot.engines.robocode import link as wire
from qbot.engines.robocode.link import Link, doubles, numbers, text
from qbot.errors import EngineError, RobotError, UnloadableRobotError
from qbot.game.results import Score
from qbot.game.snapshot import BulletState, RobotState, Snapshot
from qbot.game.spec import BattleSpec
from qbot.game.turn import Colors, Command, Observation

_ROBOT_SIZE, _BULLET_SIZE = len(RobotState._fields), len(BulletState._fields)
_FIRST_NOTE = Command._fields.index("colors")
_NO_NOTES = (None, None, None)


class RobocodeBattle(Battle):
    def __init__(
        self,
        version: str,
        spec: BattleSpec,
        names: Sequence[str],
        seats: Sequence[int],
        link: Link,
        tape: Path,
    ) -> None:
        super().__init__("robocode", version, spec, names, seats)
        self._link = link
        self._tape = tape
        self._observations: list[Observation | None] | None = None
        self._open = True
        self.on_first_round: Callable[[], None] = lambda: None
        self.on_close: Callable[[], None] = lambda: None

    def call(self, verb: bytes, *fields: bytes) -> list[bytes]:
        if not self._open:
            raise EngineError("This battle is over. Start another.")
        try:
            return self._link.call(verb, *fields)
        except RobotError as error:
            kind = UnloadableRobotError if str(error).startswith("could not be") else RobotError
            raise kind(f"{self.names[error.index]} {error}", error.index) from None

    def start_round(self) -> list[Observation | None]:
        if self._observations is not None or self.round == self.spec.rounds:
            raise EngineError("No round can start: end the one in progress, or start another battle.")
        if self.round == 0:
            self.on_first_round()
        return self._observe(self.call(wire.START_ROUND, doubles(self.spec.round_seed(self.round))))

    def step(self, commands: Sequence[Command | None]) -> list[Observation | None]:
        packed = []
        for seat, obs in enumerate(self._observations or ()):
            command = commands[seat]
            if obs is None:
                packed.append(b"")
                continue
            packed.append(pack_command(command))
            if command and command[_FIRST_NOTE:] != _NO_NOTES:
                self._decorate(seat, command)
        return self._observe(self.call(wire.STEP, *packed))

    def _observe(self, frames: list[bytes]) -> list[Observation | None]:
        names = self.event_names
        observations = [read_frame(numbers(frame), names) if frame else None for frame in frames]
        self._observations = observations
        return observations.copy()

    def _decorate(self, seat: int, command: Command) -> None:
        notes = ["" if rgb is None else str(rgb & 0xFFFFFF) for rgb in command.colors or Colors()]
        notes.append("" if command.say is None else f"{command.say}\n")
        notes += (str(part) for pair in (command.debug or {}).items() for part in pair)
        self.call(wire.DECORATE, doubles(seat), *(note.encode(errors="replace") for note in notes))

    def _finish_round(self) -> tuple[int, list[Standing]]:
        if self._observations is None:
            raise EngineError("No round is in progress. Call start_round first.")
        self._observations = None
        turns, *fields = self.call(wire.END_ROUND)
        standings = []
        for at in range(0, len(fields), 4):
            totals, frame, violation, console = fields[at : at + 4]
            *points, firsts, seconds, thirds, skipped = numbers(totals)
            score = Score._make([*points, int(firsts), int(seconds), int(thirds)])
            events = read_frame(numbers(frame), self.event_names).events if frame else ()
            standings.append(Standing(score, events, int(skipped), text(violation) or None, text(console)))
        return int(numbers(turns)[0]), standings

    def snapshot(self) -> Snapshot:
        return self._pictures(self.call(wire.PICTURE)[0])[0]

    def recording(self) -> list[Snapshot]:
        return self._pictures(self._tape.read_bytes()) if self._tape.exists() else []

    def _pictures(self, packed: bytes) -> list[Snapshot]:
        values, at, snapshots = numbers(packed), 0, []
        while at < len(values):
            time, flying = int(values[at]), int(values[at + 1])
            at += 2
            robots, bullets = [], []
            for _ in self.names:
                *state, alive = values[at : at + _ROBOT_SIZE]
                robots.append(RobotState._make([*state, bool(alive)]))
                at += _ROBOT_SIZE
            for _ in range(flying):
                bullets.append(BulletState(int(values[at]), *values[at + 1 : at + _BULLET_SIZE]))
                at += _BULLET_SIZE
            snapshots.append(Snapshot(time, tuple(robots), tuple(bullets)))
        return snapshots

    def close(self) -> None:
        if self._open:
            self._open = False
            self.on_close()
