import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from qbot.toolchain.robocode import find_robocode
from rogues import wait_for

PROJECT = Path(__file__).parents[2]


def test_the_thesis_beats_walls(qbot):
    result = json.loads(qbot("fight", "sample.Walls", "--robot", "thesis", "--seed", "1", "--json").stdout)
    assert list(result) == ["engine", "engine_version", "seed", "rounds", "turns", "seconds", "results"]
    assert (result["engine"], result["seed"], result["rounds"]) == ("robocode", 1, 10)
    ours, theirs = result["results"]
    assert (ours["name"], theirs["name"], ours["skipped_turns"]) == ("thesis", "sample.Walls", 0)
    assert ours["share"] == pytest.approx(100 * ours["score"] / (ours["score"] + theirs["score"]))
    assert ours["share"] > 70


def test_the_example_brain_wins():
    done = subprocess.run([sys.executable, PROJECT / "examples/hunter.py"], capture_output=True, text=True, check=True)
    ours, theirs = (int(line.split()[1]) for line in done.stdout.splitlines())
    assert ours > 2 * theirs


def test_a_battle_file_and_its_results_file(qbot, tmp_path):
    (tmp_path / "duel.battle").write_text(
        "robocode.battle.numRounds=2\nrobocode.battle.selectedRobots=sample.SittingDuck*,sample.TrackFire 1.0\n"
    )
    done = qbot("fight", "--battle", "duel.battle", "--results", "out.txt", "--console")
    title, _, first, second = (tmp_path / "out.txt").read_text().splitlines()
    assert title == "Results for 2 rounds"
    assert first.startswith("1st: sample.TrackFire\t")
    assert second.startswith("2nd: sample.SittingDuck\t0 (0%)\t")
    assert "1st sample.TrackFire" in done.stdout
    assert "[round 2] sample.SittingDuck: I have been a sitting duck" in done.stderr


def test_a_users_robocode_folder_is_used_and_never_written_to(qbot, tmp_path):
    usual, home = find_robocode(), tmp_path / "build" / "my robocode"
    (home / "libs").mkdir(parents=True)
    (home / "robots").mkdir()
    for jar in usual.class_path(window=True):
        shutil.copy(jar, home / "libs" / ("robocode.jar" if ".api" in jar.name else jar.name))
    from qbot.library.catalog import Catalog

    shutil.copy(Catalog().find("sample.Fire").jar, home / "robots" / "mine.jar")
    before = {file: file.stat().st_mtime_ns for file in home.rglob("*")}
    arguments = "fight", "sample.SittingDuck", "--robot", "sample.Fire", "--rounds", "1", "--json"
    result = json.loads(qbot(*arguments, env={"ROBOCODE_HOME": home}).stdout)
    assert (result["engine_version"], result["results"][0]["firsts"]) == (usual.version, 1)
    assert {file: file.stat().st_mtime_ns for file in home.rglob("*")} == before


def test_the_doctor_fights_a_trial_round_and_names_what_is_broken(qbot):
    healthy = qbot("doctor", "--json", env={"DOCKER_HOST": "unix:///nonexistent"})
    findings = json.loads(healthy.stdout)
    assert (healthy.returncode, findings["battle"]["status"], findings["containers"]["status"]) == (0, "ok", "missing")
    ill = qbot("doctor", "--robocode", "nowhere", env={"DOCKER_HOST": "unix:///nonexistent"})
    assert ill.returncode == 3
    assert "broken  robocode    nowhere is not a Robocode" in ill.stdout


def test_help_imports_nothing_heavy():
    script = "import sys; from qbot.cli.main import run; run(['--help']); print('loaded', *sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "loaded" in loaded
    assert not {"numpy", "numba", "py4j", "scipy"} & set(loaded)


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("import")), reason="needs Xvfb and ImageMagick")
def test_watch_shows_a_moving_battle_in_robocodes_window(tmp_path):
    from matplotlib.image import imread

    def screenshot():
        subprocess.run(
            ["import", "-window", "root", "-depth", "8", f"PNG24:{tmp_path / 'shot.png'}"], env=env, check=True
        )
        return imread(tmp_path / "shot.png")

    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"], stdout=subprocess.PIPE) as server:
        env = {**os.environ, "DISPLAY": f":{server.stdout.readline().decode().strip()}"}
        fight = [sys.executable, "-m", "qbot", "fight", "sample.Walls", "--robot", PROJECT / "examples/hunter.py"]
        with subprocess.Popen([*fight, "--watch"], env=env) as process:
            try:
                wait_for(lambda: screenshot().mean() > 0.1)
                for _ in range(3):
                    wait_for(lambda: (screenshot() != screenshot()).any(axis=2).sum() > 500)
                assert process.poll() is None
            finally:
                process.terminate()
                server.terminate()
