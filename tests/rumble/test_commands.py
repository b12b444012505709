"""`qbot rumble` and `qbot compare` as users run them, with real workers, JVMs and a real Dask cluster."""

import csv
import json
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from xml.etree import ElementTree

import psutil
import pytest

from qbot.cli.main import run
from rogues import jvms_in, wait_for, write_robot
from rumbles import has_ended

QBOT = (sys.executable, "-m", "qbot")


def stored(db):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{db}?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT key, played, seconds FROM battles").fetchall()
    return []


def test_a_rumble_in_ci(qbot, tmp_path):
    (tmp_path / "panel.txt").write_text("sample.SittingDuck\nsample.Fire\nno.Such 1.0\n")
    rumble = ("rumble", "--robot", "sample.TrackFire", "--panel", "panel.txt", "--rounds", 2, "--db", "r.db")
    files = ("--junit", "r.xml", "--csv", "r.csv", "--markdown", "r.md", "--report", "r.html")
    done = qbot(*rumble, *files, "--workers", 1, "--min-aps", 40, "--json")
    assert done.returncode == 1, done.stderr
    assert "--allow-invalid" in done.stderr
    assert len(done.stderr.splitlines()) == 2
    result = json.loads(done.stdout)
    duck, fire = result["pairings"]
    assert (duck["share"], duck["battles"]) == (100, 1)
    assert result["aps_ci95"][0] <= result["aps"] == (100 + fire["share"]) / 2 <= result["aps_ci95"][1]
    assert [item["opponent"] for item in result["invalid"]] == ["no.Such 1.0"]
    assert ElementTree.parse(tmp_path / "r.xml").getroot().get("failures") == "1"
    assert len(list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))) == 3
    assert all(f"{result['aps']:.2f}" in (tmp_path / name).read_text() for name in ("r.md", "r.html"))

    allowed = qbot(*rumble, "--min-aps", 40, "--allow-invalid")
    assert allowed.returncode == 0
    assert "2 from an earlier run" in allowed.stdout
    assert "\x1b" not in allowed.stdout + allowed.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--panel nowhere.txt", "no such panel file"),
        ("--panel field40", "qbot robots add"),
        ("--sample 99", "1 to 13"),
        ("--seasons 0", "1 or more"),
        ("--seasons 99999999", "the limit is"),
        ("--min-aps nan", "must be a number"),
        ("--panel p.txt --csv p.txt", "named twice"),
        ("--report nowhere/r.html", "Cannot write"),
        ("--db p.txt", "not a sound results database"),
        ("--robot sample.Fire", "two or more different"),
    ],
)
def test_bad_input_is_refused_before_any_battle(arguments, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.txt").write_text("sample.Walls\n")
    assert run(["rumble", "--robot", "sample.Fire", *arguments.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert (tmp_path / "p.txt").read_text() == "sample.Walls\n"


def test_a_run_with_no_result_still_tells_ci(tmp_path):
    assert run(["rumble", "--robot", "sample.Wals", "--junit", str(tmp_path / "r.xml")]) == 2
    assert "sample.Wals" in ElementTree.parse(tmp_path / "r.xml").find(".//error").get("message")


@pytest.mark.slow
def test_a_killed_run_leaves_nothing_running_and_resumes(qbot, tmp_path):
    arguments = ["rumble", "--robot", "sample.Fire", "--rounds", "4", "--workers", "1", "--db", "r.db", "--json"]
    db = tmp_path / "r.db"
    with subprocess.Popen([*QBOT, *arguments], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as first:
        wait_for(lambda: stored(db))
        jvms_in(tmp_path)[0].kill()
        wait_for(lambda: len(stored(db)) >= 4)
        children = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    assert len(children) == 2
    wait_for(lambda: all(map(has_ended, children)), 20)
    resumed = json.loads(qbot(*arguments).stdout)
    assert 4 <= resumed["reused"] < 13 == resumed["battles"] == len(stored(db))
    assert not resumed["invalid"]


@pytest.mark.slow
def test_a_hung_opponent_is_invalid_in_a_comparison(qbot, tmp_path):
    write_robot(tmp_path, "Hangs", "turnRight(30); while (true) {}")
    (tmp_path / "panel.txt").write_text("rogue/Hangs.java\nsample.Fire\nsample.MyFirstRobot\nsample.Corners\n")
    settings = ("--panel", "panel.txt", "--rounds", 3, "--timeout", 2, "--workers", 1, "--markdown", "c.md")
    done = qbot("compare", "sample.SittingDuck", "sample.Walls", *settings, "--fail-if-weaker", "--json")
    assert done.returncode == 1, done.stderr
    result = json.loads(done.stdout)
    assert [item["opponent"] for item in result["invalid"]] == ["rogue.Hangs"]
    assert len(result["pairings"]) == 3
    assert "is weaker than" in (tmp_path / "c.md").read_text()


TRAVELLER = """
import os, qbot, helper
class Traveller(qbot.Brain):
    def act(self, obs):
        assert os.environ.get("CLIENT_FOLDER", "?") not in __file__
        return qbot.Command(gun=helper.TURN, fire=1)
"""


@pytest.mark.slow
def test_a_cluster_gives_the_same_result_though_a_worker_is_killed(qbot, tmp_path):
    pytest.importorskip("distributed")
    client = tmp_path / "client"
    client.mkdir()
    (client / "traveller.py").write_text(TRAVELLER)
    (client / "helper.py").write_text("TURN = 0.1\n")
    (client / "panel.txt").write_text("sample.Fire\nsample.TrackFire\nsample.RamFire\n")
    arguments = [
        "rumble",
        "--robot",
        "traveller.py",
        "--panel",
        "panel.txt",
        "--rounds",
        "2",
        "--seasons",
        "4",
        "--json",
    ]
    with ExitStack() as stack:

        def start(*command, **settings):
            process = stack.enter_context(subprocess.Popen(command, **settings))
            stack.callback(process.kill)
            return process

        def dask(*words):
            loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            environment = os.environ | {"CLIENT_FOLDER": str(client), "TMPDIR": str(tmp_path)}
            return start(sys.executable, "-m", "dask", *words, *loopback, cwd=tmp_path, env=environment)

        contact = tmp_path / "scheduler.json"
        dask("scheduler", "--port", "0", "--scheduler-file", contact)
        address = json.loads(wait_for(lambda: contact.exists() and contact.read_text()))["address"]
        doomed = dask("worker", address, "--nthreads", "1", "--no-nanny")
        rumble = start(*QBOT, *arguments, "--scheduler", address, "--db", "r.db", cwd=client, stdout=subprocess.PIPE)
        wait_for(lambda: stored(client / "r.db"), 120)
        orphans = psutil.Process(doomed.pid).children(recursive=True)
        doomed.kill()
        assert len(stored(client / "r.db")) < 12
        heir = psutil.Process(dask("worker", address, "--nthreads", "1", "--no-nanny").pid)
        remote = json.loads(rumble.communicate(timeout=200)[0])
        wait_for(lambda: all(map(has_ended, orphans)) and not heir.children(), 20)
    local = json.loads(qbot(*arguments, "--workers", 1, cwd=client).stdout)
    assert (remote["battles"], remote["invalid"]) == (12, [])
    assert remote["pairings"] == local["pairings"]


@pytest.mark.slow
def test_a_scheduler_that_is_not_there(monkeypatch, capsys):
    pytest.importorskip("distributed")
    monkeypatch.setattr("qbot.rumble.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert run(["rumble", "--robot", "sample.Fire", "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}"]) == 2
    assert "Cannot reach a Dask scheduler" in capsys.readouterr().err


def test_without_the_option_dask_is_not_imported():
    script = "import sys, qbot.reports.records, qbot.cli.rumble; assert not {'dask', 'distributed'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", script], check=True)
