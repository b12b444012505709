"""The simulator behind the `Engine` interface."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from qbot.engines.battle import Battle, Seat, Standing
from qbot.engines.engine import DEFAULT_TIMEOUT, Engine, NativeRobot
from qbot.engines.frames import COMMAND_SIZE, STATUS_SIZE, pack_command, read_frame
from qbot.engines.sim.compiling import bind
from qbot.engines.sim.partner_names import partner_number
from qbot.engines.sim.seats import LONGEST_EVENT, advance
from qbot.engines.sim.state import FLYING, SEAT, Arenas, fixed_starts, new_arenas, release_of
from qbot.errors import EngineError
from qbot.game.results import Score
from qbot.game.snapshot import BulletState, RobotState, Snapshot
from qbot.game.spec import BattleSpec
from qbot.game.turn import Command, Observation
from qbot.toolchain.robocode import default_version

TURNS_AT_A_TIME = 20_000
"""Ctrl-C cannot break into a kernel, so a long round must come back to Python now and then."""
CONSOLE_LIMIT = 1 << 20
_NO_COMMAND = pack_command(Command())


class SimEngine(Engine):
    """Runs brains and sparring partners under the physics of Robocode `version`, by default the default one."""

    name = "sim"

    def __init__(self, version: str | None = None, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        super().__init__(timeout)
        self.version = version or default_version()
        release_of(self.version)
        self._battle: SimBattle | None = None

    def start(
        self,
        spec: BattleSpec,
        robots: Sequence[Seat | NativeRobot],
        record: bool = False,
        console: bool = False,
    ) -> Battle:
        self.close()
        self._battle = SimBattle(self.version, spec, robots, record, console)
        return self._battle

    def close(self) -> None:
        if self._battle:
            self._battle.close()


class SimBattle(Battle):
    def __init__(
        self, version: str, spec: BattleSpec, robots: Sequence[Seat | NativeRobot], record: bool, console: bool
    ) -> None:
        partners = [SEAT if isinstance(robot, Seat) else partner_number(robot) for robot in robots]
        names = [robot.name if isinstance(robot, Seat) else str(robot) for robot in robots]
        seats = [place for place, partner in enumerate(partners) if partner == SEAT]
        super().__init__(SimEngine.name, version, spec, names, seats)
        self._arenas = new_arenas(1, spec, partners, version)
        commands = np.tile(np.frombuffer(_NO_COMMAND), (len(seats), 1)).reshape(len(seats), COMMAND_SIZE)
        frames = np.zeros((len(seats), STATUS_SIZE + 2 + LONGEST_EVENT * self._arenas.events.shape[1]))
        starts = fixed_starts(spec, len(robots))
        self._advance = bind(advance, self._arenas, starts, commands, frames, later=(0, 0))
        # Memory views, because they are read and written several times quicker than arrays.
        self._commands: list[Any] = [row.data.cast("B") for row in commands]
        self._frames: list[Any] = [row.data for row in frames]
        self._record, self._console = record, console
        self._recording: list[Snapshot] = []
        self._said: list[list[str]] = []
        self._playing = self._closed = False

    def start_round(self) -> list[Observation | None]:
        if self._closed or self._playing or self.round == self.spec.rounds:
            raise EngineError("No round can start: the battle is over, or a round is still in progress.")
        self._playing = True
        self._arenas.fields["round_number"] = self.round
        self._advance(self.spec.round_seed(self.round), 0)
        self._recording = [self.snapshot()] if self._record else []
        self._said = [[] for _ in self.names]
        return [read_frame(frame[1 : int(frame[0]) + 1].tolist(), self.event_names) for frame in self._frames]

    def step(self, commands: Sequence[Command | None]) -> list[Observation | None]:
        if not self._playing:
            raise EngineError("No round is in progress. Call start_round first.")
        frames = self._frames
        for seat, frame in enumerate(frames):
            if frame[0] > 0:
                command = commands[seat]
                self._commands[seat][:] = pack_command(command)
                if self._console and command and command.say is not None:
                    self._said[self.seats[seat]].append(f"{command.say}\n")
        self._advance(0, 1)
        if self._record:
            self._take_picture()
        observations: list[Observation | None] = []
        for frame in frames:
            length = frame[0]
            observations.append(
                read_frame(frame[1 : int(length) + 1].tolist(), self.event_names) if length > 0 else None
            )
        return observations

    def snapshot(self) -> Snapshot:
        return snapshot_of(self._arenas, 0)

    def recording(self) -> list[Snapshot]:
        return self._recording

    def close(self) -> None:
        self._playing, self._closed = False, True

    def _take_picture(self) -> None:
        snapshot = self.snapshot()
        if snapshot.time > self._recording[-1].time:
            self._recording.append(snapshot)

    def _finish_round(self) -> tuple[int, list[Standing]]:
        if not self._playing:
            raise EngineError("No round is in progress. Call start_round first.")
        over = False
        while not over:
            over = self._advance(0, 1 if self._record else TURNS_AT_A_TIME)
            if self._record:
                self._take_picture()
        self._playing = False
        last_events = {
            place: read_frame(frame[1 : 1 - int(frame[0])].tolist(), self.event_names).events
            for place, frame in zip(self.seats, self._frames, strict=True)
            if frame[0] < 0
        }
        gains = self._arenas.robots[0][[*Score._fields[:6], "rank"]].tolist()
        standings = []
        for place, (*points, rank) in enumerate(gains):
            gain = (*points, rank == 1, rank == 2, rank == 3)
            total = Score._make(old + new for old, new in zip(self.standings[place].total, gain, strict=True))
            console = "".join(self._said[place])[:CONSOLE_LIMIT]
            standings.append(Standing(total, last_events.get(place, ()), console=console))
        return int(self._arenas.fields["time"][0]), standings


def snapshot_of(arenas: Arenas, row: int) -> Snapshot:
    field = arenas.fields[row]
    robots = arenas.robots[row][list(RobotState._fields)].tolist()
    bullets = arenas.bullets[row, : field["bullet_count"]][[*BulletState._fields, "fuse"]].tolist()
    return Snapshot(
        int(field["time"]),
        tuple(map(RobotState._make, robots)),
        tuple(BulletState(*bullet) for *bullet, fuse in bullets if fuse == FLYING),
    )
