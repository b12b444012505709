"""One JVM's life, from its private home to its exit."""

import os
import secrets
import shlex
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from qbot.engines import cores
from qbot.errors import EngineError
from qbot.toolchain.java import Jdk, java_environment

_START_SECONDS = 90
_OPENED = (
    "java.base/sun.net.www.protocol.jar",
    "java.base/java.lang.reflect",
    "java.base/java.lang",  # to seed Math.random()
    "java.desktop/javax.swing.text",
    "java.desktop/sun.awt",
)
# Each battle loads new robots, so the optimising compiler's work seldom pays: give it only the hottest code.
_THRIFTY_COMPILER = (
    "-XX:Tier4InvocationThreshold=40000",
    "-XX:Tier4MinInvocationThreshold=5000",
    "-XX:Tier4CompileThreshold=100000",
    "-XX:Tier4BackEdgeThreshold=200000",
    "-XX:MaxInlineLevel=5",
    "-XX:FreqInlineSize=120",
)
# Left out, the constant would be measured for five seconds. The host sets each battle's own limit.
_SETTINGS = "robocode.cpu.constant=5000000\nrobocode.options.battle.desiredTPS=45\n"


def java_options(jdk: Jdk) -> list[str]:
    """What Robocode 1.9 needs in order to start on this Java."""
    options = [f"--add-opens={package}=ALL-UNNAMED" for package in _OPENED]
    return [*options, "-Djava.security.manager=allow"] if jdk.version >= 12 else options


class Jvm:
    """Starts at once and in the background. It exits by itself if this process dies."""

    def __init__(self, jdk: Jdk, class_path: Sequence[Path], window: bool) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="qbot-")).resolve()
        self.token = secrets.token_hex(32)
        self._processes: list[subprocess.Popen[bytes]] = []
        self.stop = weakref.finalize(self, _stop, self._processes, self.home, os.getpid())
        for folder in ("config", "robots"):
            (self.home / folder).mkdir()
        (self.home / "config" / "robocode.properties").write_text(_SETTINGS)
        self.command = [
            jdk.tool("java"),
            *java_options(jdk),
            *("-Xmx1g", "-Xms96m", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
            *_THRIFTY_COMPILER,
            "-XX:+DisableExplicitGC",  # the engine asks for five full collections after each battle
            f"-Djava.awt.headless={str(not window).lower()}",
            f"-Djava.io.tmpdir={self.home}",
            *("-Dfile.encoding=UTF-8", "-Duser.language=en"),
            *("-cp", os.pathsep.join(map(str, class_path))),
            *("qbot.host.Host", str(self.home), str(window)),
        ]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - read if the JVM fails, long after this returns
        weakref.finalize(self, self._log.close)
        # Free to use every core for starting up and compiling; only the threads that play are pinned.
        with cores.all_cores():
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                cwd=self.home,
                env=java_environment(),
                bufsize=0,
                process_group=0,  # Ctrl-C is Python's to handle
            )
        self._processes.append(self.process)
        assert self.process.stdin
        # Not on the command line or in the environment, where `ps` or a robot could read it.
        with suppress(BrokenPipeError):
            self.process.stdin.write(f"{self.token}\n".encode())
        self._port: list[int] = []
        self._announced = threading.Event()
        reading = (self.process, self._port, self._announced)
        threading.Thread(target=_read_output, args=reading, daemon=True).start()

    def port(self) -> int:
        """Waits until the host listens."""
        self._announced.wait(_START_SECONDS)
        if not self._port:
            raise EngineError(f"Robocode did not start. {self.post_mortem()}\nCommand: {shlex.join(self.command)}")
        return self._port[0]

    def post_mortem(self) -> str:
        """Ends the JVM, and says what became of it."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        status = self.process.poll()
        self.stop()
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 3000))
        lines = self._log.read().decode(errors="replace").splitlines()
        said = "\n".join(line for line in lines if not line.startswith("WARNING: "))
        if status is None:
            fate = "stopped answering"
        else:
            fate = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"The JVM {fate}." + (f" It said:\n{said}" if said else "")


def _read_output(process: subprocess.Popen[bytes], port: list[int], announced: threading.Event) -> None:
    """Goes on reading after the port, since a full pipe would stall the JVM."""
    assert process.stdout
    with process.stdout as output:
        for line in output:
            if line.startswith(b"port ") and not port:
                port.append(int(line[5:]))
                announced.set()
    announced.set()


def _stop(processes: list[subprocess.Popen[bytes]], home: Path, owner: int) -> None:
    if os.getpid() != owner:  # a forked child must leave its parent's JVM alone
        return
    for process in processes:
        # The JVM holds nothing worth saving, and a hung robot could delay a gentler end.
        process.kill()
        process.wait()
        assert process.stdin
        process.stdin.close()
    shutil.rmtree(home, ignore_errors=True)
