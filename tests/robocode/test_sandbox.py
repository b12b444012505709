import socket
import zipfile

import psutil
import pytest
from py4j.java_gateway import GatewayConnection, GatewayParameters
from py4j.protocol import Py4JError

import qbot
from qbot.engines.robocode import jvm
from qbot.engines.robocode.staging import Stage
from qbot.library.jars import pack_entries, read_entries, robots_in


class Idle(qbot.Brain):
    def act(self, obs):
        return qbot.Command()


@pytest.mark.parametrize(
    ("name", "reason"),
    [("Writer", "FilePermission"), ("Caller", "ocket"), ("Postman", "qbot.mailbox"), ("Wirer", "qbot.host")],
)
def test_a_trespasser_is_stopped_and_the_result_says_so(robocode_engine, rogues, bait, name, reason):
    result = robocode_engine.fight(Idle(), rogues[name], rounds=2)
    ours, theirs = result.to_json()["results"]
    assert reason in theirs["violation"]
    assert theirs["score"] == 0
    assert "violation" not in ours
    file, server = bait
    assert not file.exists()
    with pytest.raises(BlockingIOError):
        server.accept()


def test_a_robot_that_cannot_start_is_no_free_win(robocode_engine, rogues):
    with pytest.raises(qbot.RobotError, match=r"(?s)rogue\.Stillborn could not be started.*no wheels"):
        robocode_engine.fight(Idle(), rogues["Stillborn"], rounds=2)


def test_an_endless_loop_is_blamed_and_the_jvm_replaced(rogues):
    with qbot.Robocode(timeout=1) as engine:
        hung = engine.pid
        with pytest.raises(qbot.RobotError, match=r"rogue\.Looper hung") as caught:
            engine.fight(Idle(), "sample.Walls", rogues["Looper"], rounds=1)
        assert caught.value.index == 2
        assert not psutil.pid_exists(hung)
        engine.timeout = 20
        assert engine.fight(Idle(), "sample.TrackFire", rounds=1).results[1].firsts == 1


def test_the_host_refuses_to_run_without_the_sandbox(monkeypatch):
    usual = jvm.java_options
    monkeypatch.setattr(jvm, "java_options", lambda jdk: [*usual(jdk), "-DNOSECURITY=true"])
    with qbot.Robocode() as engine, pytest.raises(qbot.EngineError, match="sandbox is off"):
        engine.fight("sample.Walls", "sample.Fire")


def test_the_gateway_is_on_loopback_behind_a_token_that_nobody_can_read(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-DNOSECURITY=true")
    monkeypatch.setenv("USERS_SECRET", "hush")
    with qbot.Robocode() as engine:
        engine.fight("sample.Fire", "sample.SittingDuck", rounds=1)
        process, token = psutil.Process(engine.pid), engine._jvm.token
        assert token not in " ".join([*process.cmdline(), *process.environ().values()])
        assert "USERS_SECRET" not in process.environ()
        assert not [
            file for file in engine._jvm.home.rglob("*.*") if file.is_file() and token.encode() in file.read_bytes()
        ]
        (listening,) = (c.laddr for c in process.net_connections() if c.status == psutil.CONN_LISTEN)
        assert listening.ip in ("127.0.0.1", "::ffff:127.0.0.1")
        with pytest.raises(Py4JError):
            GatewayConnection(GatewayParameters("127.0.0.1", listening.port, auth_token="guess")).start()
        with socket.create_connection(("127.0.0.1", listening.port)) as stranger:
            stranger.sendall(b"qbot\nt\n")
            assert not stranger.recv(100).startswith(b"y")


def test_the_engine_never_sees_entries_that_it_would_trust(rogues, tmp_path):
    risky = ["kotlin/Trusted.class", "inner.jar", "inner.ZIP", "META-INF/MANIFEST.MF"]
    jar = tmp_path / "robot.jar"
    jar.write_bytes(pack_entries(read_entries(rogues["Gambler"].jar) | dict.fromkeys(risky, b"")))
    with zipfile.ZipFile(Stage(tmp_path, 17).add(robots_in(jar)[0]).jar) as staged:
        assert "rogue/Gambler.class" in staged.namelist()
        assert not set(risky) & set(staged.namelist())
