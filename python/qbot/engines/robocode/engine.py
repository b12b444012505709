"""The engine that keeps one JVM and runs battle after battle in it."""

from __future__ import annotations

import gc
import os
import platform
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from qbot.engines import cores
from qbot.engines.battle import Battle, Seat
from qbot.engines.engine import DEFAULT_TIMEOUT, Engine, NativeRobot
from qbot.engines.robocode import link as wire
from qbot.engines.robocode.battle import RobocodeBattle
from qbot.engines.robocode.bridge import build_bridge
from qbot.engines.robocode.jvm import Jvm
from qbot.engines.robocode.link import Link, doubles, numbers
from qbot.engines.robocode.staging import Stage, Staged
from qbot.errors import EngineError, InputError, UnloadableRobotError
from qbot.files import cache_folder, digest, made_once
from qbot.game.spec import BattleSpec
from qbot.library.catalog import Catalog
from qbot.library.jars import JavaRobot
from qbot.toolchain.java import find_jdk
from qbot.toolchain.robocode import find_robocode, kotlin_jar

# Robots' classes and threads can outlive their battle, so a JVM is not kept for ever.
_BATTLES_PER_JVM = 500


class RobocodeEngine(Engine):
    """Real Robocode with its sandbox on. A JVM that dies or hangs is replaced at the next battle."""

    name = "robocode"

    def __init__(
        self,
        robocode: str | None = None,
        robots: Sequence[Path] = (),
        timeout: float | None = DEFAULT_TIMEOUT,
        realtime: bool = False,
        watch: bool = False,
    ) -> None:
        super().__init__(timeout)
        if watch and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise InputError("There is no display to watch on: DISPLAY is not set. Use --replay instead.")
        self.installation = find_robocode(robocode)
        self.version = self.installation.version
        self.catalog = Catalog(robots, self.installation)
        self._realtime, self._watch = realtime, watch
        self._jdk = find_jdk()
        self._bridge = build_bridge(self._jdk, self.installation)
        self._kotlin: list[Path] = []
        self._battle: RobocodeBattle | None = None
        self._link: Link | None = None
        # Started now, so that it boots while the caller loads its brains.
        self._jvm: Jvm | None = None
        self._launch()

    @property
    def pid(self) -> int | None:
        """The JVM's process id, while there is one."""
        return self._jvm.process.pid if self._jvm else None

    def start(
        self,
        spec: BattleSpec,
        robots: Sequence[Seat | NativeRobot],
        record: bool = False,
        console: bool = False,
    ) -> Battle:
        spec.rules(len(robots))
        lineup = [self.catalog.find(robot) if isinstance(robot, str) else robot for robot in robots]
        if self._battle:
            self._battle.close()
        bodies = [self._bridge.robot if isinstance(robot, Seat) else robot for robot in lineup]
        staged = self._stage_all(bodies)
        link = self._connect()
        tape = link.jvm.home / "recording"
        tape.unlink(missing_ok=True)
        seats = [place for place, robot in enumerate(lineup) if isinstance(robot, Seat)]
        battle = RobocodeBattle(self.version, spec, [robot.name for robot in lineup], seats, link, tape)
        request = [self._settings(link, spec, console), os.fsencode(tape) if record else b""]
        starts = [*spec.starts, *[None] * len(lineup)]
        for place, body in enumerate(bodies):
            position = doubles(place in seats, *(starts[place] or ()))
            request += [os.fsencode(staged[place].jar), body.classname.encode(), position]
        with ExitStack() as until_the_end:
            until_the_end.callback(self._after_battle, link, battle)
            if cores.CAN_PIN and not self._watch:
                cores.gather(int(link.call(wire.THREAD_ID)[0]), until_the_end)
            if self._realtime:
                # A full collection over all that Numba has loaded outlasts a turn.
                battle.on_first_round = gc.freeze
                until_the_end.callback(gc.unfreeze)
            battle.call(wire.BEGIN, *request)
            self._stage.wipe_saved_data()
            battle.on_close = until_the_end.pop_all().close
        self._battle = battle
        return battle

    def close(self) -> None:
        if self._link:
            self._link.sound = False
        if self._battle:
            self._battle.close()
        self._retire()

    def _launch(self) -> None:
        class_path = [*self.installation.class_path(self._watch), *self._bridge.class_path, *self._kotlin]
        self._jvm = Jvm(self._jdk, class_path, self._watch)
        self._stage = Stage(self._jvm.home / "robots", self._jdk.version)
        self._battles = 0

    def _connect(self) -> Link:
        assert self._jvm
        self._link = self._link or Link(self._jvm)
        return self._link

    def _retire(self) -> None:
        if self._link:
            self._link.close()
        if self._jvm:
            self._jvm.stop()
        self._link = self._jvm = None

    def _stage_all(self, robots: Sequence[JavaRobot]) -> list[Staged]:
        if self._jvm is None or (self._link and self._jvm.process.poll() is not None) or not self._jvm.stop.alive:
            self._retire()
            self._launch()
        staged = []
        for place, robot in enumerate(robots):
            try:
                staged.append(self._stage.add(robot))
            except InputError as error:
                raise UnloadableRobotError(f"{robot.name} cannot fight: {error}", place) from error
        if not self._kotlin and any(robot.needs_kotlin for robot in staged):
            self._kotlin = [kotlin_jar()]
            self._retire()
            return self._stage_all(robots)
        return staged

    def _settings(self, link: Link, spec: BattleSpec, console: bool) -> bytes:
        # Someone who is watching may pause the battle.
        timeout = 0 if self._watch else self.timeout or 0
        turn_nanos = self._cpu_constant(link) if self._realtime else 0
        rules = spec.gun_cooling_rate, spec.inactivity_time, spec.hide_enemy_names, spec.sentry_border
        return doubles(spec.width, spec.height, spec.rounds, *rules, timeout, turn_nanos, console)

    def _cpu_constant(self, link: Link) -> float:
        def measure(folder: Path) -> None:
            print("Robocode is measuring this machine's turn limit, once.", file=sys.stderr)
            (folder / "nanoseconds").write_text(str(numbers(link.call(wire.MEASURE_CPU)[0])[0]))

        machine = digest([f"{platform.node()} {self._jdk.version} {self.version}".encode()])
        return float((made_once(cache_folder() / "turn-limit" / machine, measure) / "nanoseconds").read_text())

    def _after_battle(self, link: Link, battle: RobocodeBattle) -> None:
        self._battle = None
        self._battles += 1
        # A punished robot stays banned in that JVM, and may have left threads running.
        if self._battles >= _BATTLES_PER_JVM or any(standing.violation for standing in battle.standings):
            link.sound = False
        try:
            if link.sound:
                with suppress(EngineError):
                    link.call(wire.ABANDON)
        finally:
            if not link.sound:
                self._retire()
