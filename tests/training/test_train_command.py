import json
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from qbot.cli.main import run
from qbot.learning.models import Model, load_model, save_model

QUICK = ["train", "sim.RamFire", "--engine", "sim", "--workers", "1"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `qbot` in this process, which spares its imports. The workers are real."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run(list(map(str, arguments))), *capsys.readouterr())


def test_train_add_to_and_inspect(command, tmp_path):
    status, out, _ = command(*QUICK, "--model", "a.npz", "--rounds", 20, "--values", "network", "--hidden", 3, "--json")
    first = json.loads(out)
    assert (status, first["engine"], first["total_rounds"], first["evaluation"]["rounds"]) == (0, "sim", 20, 20)
    assert (tmp_path / "a.curve.png").read_bytes().startswith(b"\x89PNG")

    (tmp_path / "panel.txt").write_bytes(b"\xef\xbb\xbfsim.Tracker\r\n\r\n")
    status, out, _ = command(*QUICK, "--panel", "panel.txt", "--model", "a.npz", "--rounds", 20, "--tau", "9..3")
    assert status == 0
    assert "40 rounds behind it" in out

    seen = json.loads(command("inspect", "a.npz", "--json")[1])
    assert [point["rounds"] for point in seen["curve"]] == [0, 20, 20, 40]
    assert [run["opponents"] for run in seen["runs"]] == [["sim.RamFire"], ["sim.RamFire", "sim.Tracker"]]
    assert [seen["settings"][key] for key in ("values", "hidden", "explore")] == ["network", "3", "boltzmann"]
    assert sum(row["visits"] for row in seen["actions"]) == seen["visits"] > 40
    assert "guess-factor + wave-surfing" in command("inspect", "a.npz")[1]


def test_a_killed_run_resumes_to_the_very_model_that_any_number_of_workers_gives(command, tmp_path):
    arguments = [*QUICK, "--rounds", "200", "--battle-rounds", "5", "--evaluations", "0", "--model"]
    with subprocess.Popen(
        [sys.executable, "-m", "qbot", *arguments, "cut.npz", "--seed", "3"], cwd=tmp_path
    ) as trainer:
        try:
            while not (tmp_path / "cut.npz").exists():
                assert trainer.poll() is None
                time.sleep(0.005)
            psutil.Process(trainer.pid).suspend()
            workers = psutil.Process(trainer.pid).children()
            before = (tmp_path / "cut.npz").read_bytes()
            status, _, err = command(*arguments, "cut.npz")
            assert (status, "Another process is training cut.npz" in err) == (2, True)
            assert (tmp_path / "cut.npz").read_bytes() == before
        finally:
            trainer.kill()
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, 3)[1])

    resumed = json.loads(command(*arguments, "cut.npz", "--json")[1])
    assert 0 < resumed["resumed_at"] < 200
    assert (resumed["total_rounds"], resumed["seed"]) == (200, 3)
    assert command(*arguments, "whole.npz", "--seed", 3, "--workers", 2)[0] == 0
    assert (tmp_path / "cut.npz").read_bytes() == (tmp_path / "whole.npz").read_bytes()


def test_a_failing_opponent_leaves_the_last_checkpoint(command, tmp_path):
    (tmp_path / "flaky.py").write_text(
        "import os, qbot\n"
        "class Flaky(qbot.Brain):\n"
        "    def act(self, obs):\n"
        f"        assert not os.path.exists({str(tmp_path / 'a.npz')!r})\n"
        "        return qbot.Command()\n"
    )
    sizes = "--rounds", 5, "--battle-rounds", 2, "--batch", 1, "--evaluations", 0
    status, _, err = command("train", "flaky.py", "--engine", "sim", "--model", "a.npz", *sizes)
    assert (status, "AssertionError" in err) == (3, True)
    assert load_model(tmp_path / "a.npz").arrays["episodes"] == 2


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_bytes(b"PK\x03\x04 cut short"), "truncated"),
        (lambda path: np.savez(path, x=np.zeros(2)), "not a Qbot model"),
        (lambda path: np.savez(path, qbot=np.frombuffer(b'{"format": 99}', np.uint8)), "Upgrade Qbot"),
        (lambda path: save_model(Model("chess", {}, {}), path), "'chess'"),
        (lambda path: save_model(Model("thesis", {}, {}), path), "does not fit"),
        (lambda path: save_model(Model("thesis", {}, {}, {"curve": [3]}), path), "damaged"),
    ],
)
@pytest.mark.parametrize("verb", [[*QUICK, "--model"], [*QUICK, "--robot", "thesis", "--model"], ["inspect"]])
def test_a_bad_model_is_refused_and_left_as_it_was(command, tmp_path, write, cause, verb):
    write(path := tmp_path / "a.npz")
    before = path.read_bytes()
    status, _, err = command(*verb, "a.npz")
    assert status == 2
    assert cause in err
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rounds", "0"], "number of rounds"),
        (["--alpha", "fast"], "alpha must be"),
        (["--robot", "sim.Walls"], "no model to train"),
        (["--robot", "thesis:tau=5", "--tau", "6"], "Give it once"),
        (["--plot", "curve.gif"], "Cannot draw into"),
        (["--model", "nowhere/a.npz"], "missing or read-only"),
        (["--workers", "0"], "number of workers"),
        (["sample.Walls"], "simulator cannot run"),
    ],
)
def test_bad_options_write_nothing(command, tmp_path, arguments, cause):
    status, _, err = command(*QUICK, "--model", "a.npz", *arguments)
    assert status == 2
    assert cause in err
    assert not list(tmp_path.glob("[!.]*"))


@pytest.mark.slow
def test_training_in_robocode_beats_fire(qbot):
    trained = qbot("train", "sample.Fire", "--model", "fire.npz", "--rounds", 200, "--evaluations", 0, "--seed", 1)
    assert trained.returncode == 0, trained.stderr
    fight = json.loads(
        qbot("fight", "sample.Fire", "--model", "fire.npz", "--rounds", 35, "--seed", 2, "--json").stdout
    )
    assert fight["results"][0]["share"] > 80
