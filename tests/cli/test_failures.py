"""Every failure ends soon, with a clear message and the right status, and leaves nothing behind."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from qbot.library.jars import pack_entries, read_entries
from qbot.library.packaging import package
from rogues import jvms_in, wait_for, write_robot

JAVA = ("--robot", "sample.Fire")


@pytest.fixture
def scratch(tmp_path):
    folder = tmp_path / "temporary"
    folder.mkdir()
    yield folder
    wait_for(lambda: not jvms_in(folder), 10)
    assert not list(folder.iterdir())


@pytest.fixture
def fails(qbot, scratch):
    def check(arguments, status, *phrases, env=None):
        done = qbot("fight", *arguments, "--json", env={"TMPDIR": scratch, **(env or {})})
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        for phrase in phrases:
            assert phrase in done.stderr
        assert "qbot/cli" not in done.stderr
        assert not jvms_in(scratch)
        return done.stderr

    return check


def write_brain(folder, body):
    (folder / "brain.py").write_text(
        f"import math, pathlib, time, qbot\nclass Mine(qbot.Brain):\n    def act(self, obs):\n        {body}\n"
    )
    return "brain.py:Mine"


def test_a_misspelt_robot(fails):
    fails(["sample.Wals", *JAVA], 2, "Did you mean sample.Walls")


def test_a_corrupt_jar(fails, tmp_path):
    (tmp_path / "my.Bot_1.0.jar").write_text("<html>Not found</html>")
    fails(["my.Bot 1.0", "--robots", tmp_path, *JAVA], 2, "my.Bot_1.0.jar is corrupt")


def test_a_jar_for_a_newer_java(fails, tmp_path):
    entries = read_entries(package(write_robot(tmp_path, "Future"))[0].jar)
    compiled = entries["rogue/Future.class"]
    entries["rogue/Future.class"] = compiled[:6] + (44 + 21).to_bytes(2) + compiled[8:]
    (tmp_path / "future.jar").write_bytes(pack_entries(entries))
    fails(["future.jar", *JAVA], 2, "built for Java 21", "javac --release")


def test_source_that_does_not_compile(fails, tmp_path):
    source = write_robot(tmp_path, "Broken", "ahed(1);")
    fails([source, *JAVA], 2, "does not compile", f"{source}:5", "ahed")


def test_no_usable_java(fails, tmp_path):
    fails(["sample.Walls"], 2, "not a JDK from 11 to 19", "Install JDK 17", env={"QBOT_JAVA_HOME": tmp_path})


@pytest.mark.slow
def test_no_network_on_the_first_run(fails, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = {"QBOT_CACHE": tmp_path / "cache", "QBOT_MAVEN": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        fails(["sample.Walls", "--robocode", "1.9.4.7"], 3, "Could not download", "--robocode", env=env)
    assert not list((tmp_path / "cache").rglob("*.jar"))


@pytest.mark.parametrize(
    ("body", "phrases"),
    [
        (
            "return 1 / (obs.time - 3) and qbot.Command()",
            ["failed on turn 3", 'brain.py", line 4', "ZeroDivisionError"],
        ),
        ("time.sleep(1000)", ["took over 1 s", "time.sleep(1000)"]),
        ("return qbot.Command(turn=math.nan)", ["Command.turn is nan"]),
        ("return {'ahead': 1}", ["must return a qbot.Command, not dict"]),
    ],
)
def test_a_faulty_brain(fails, tmp_path, body, phrases):
    timeout = "1" if "sleep" in body else "20"
    said = fails(["sample.Walls", "--robot", write_brain(tmp_path, body), "--timeout", timeout], 3, *phrases)
    assert "engines/engine.py" not in said


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ([], "Name an opponent"),
        (["sample.Walls", "--rounds", "0"], "number of rounds"),
        (["sample.Walls", "--field", "big"], "800x600"),
        (["sample.Walls", "--start", "900,10,0"], "cannot start at"),
        (["sample.Walls", "--replay", "missing/r.html"], "folder"),
        (["sample.Walls", "--robocode", "nowhere"], "libs/robocode.jar"),
        (["sample.Walls", "--engine", "sim", *JAVA], "sim.Walls"),
        (["--battle", "missing.battle"], "missing.battle"),
    ],
)
def test_bad_options(fails, arguments, phrase):
    fails(arguments, 2, phrase)


@pytest.fixture
def endless(tmp_path, scratch):
    """A `qbot fight` that is in the middle of a battle."""
    brain = write_brain(tmp_path, "obs.time == 9 and pathlib.Path('begun').touch(); return qbot.Command()")
    command = [sys.executable, "-m", "qbot", "fight", "sample.Walls", "--robot", brain, "--rounds", "99999", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background ignores Ctrl-C, and would pass that on.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "TMPDIR": str(scratch)}, **pipes) as process:
        signal.signal(signal.SIGINT, usual)
        wait_for((tmp_path / "begun").exists)
        yield process
        process.kill()


def test_a_killed_jvm_is_an_error_and_never_a_score(endless, scratch):
    (jvm,) = jvms_in(scratch)
    jvm.kill()
    printed, said = endless.communicate(timeout=30)
    assert (endless.returncode, printed) == (3, "")
    assert "no score" in said
    assert "killed by signal 9" in said


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption(endless, how):
    endless.send_signal(how)
    assert endless.communicate(timeout=30) == ("", "Interrupted.\n")
    assert endless.returncode == 128 + how


def test_the_jvm_tidies_up_after_a_killed_python(endless, scratch):
    assert jvms_in(scratch)
    assert list(scratch.iterdir())
    endless.kill()
    wait_for(lambda: not jvms_in(scratch), 10)
    assert not list(scratch.iterdir())


def test_what_a_brain_prints_stays_out_of_the_json(qbot, tmp_path):
    brain = write_brain(tmp_path, "obs.time or print('hello'); return qbot.Command()")
    done = qbot("fight", "sample.TrackFire", "--robot", brain, "--rounds", "1", "--json")
    assert json.loads(done.stdout)["results"][1]["firsts"] == 1
    assert "hello" in done.stderr
