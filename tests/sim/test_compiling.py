"""The simulator with and without Numba's compiler, each in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import qbot as package

BRAIN = """
import qbot
class Spinner(qbot.Brain):
    def act(self, obs):
        return qbot.Command(ahead=100, turn=0.1, gun=0.2, radar=0.2, fire=2 if obs.scans else None)
"""
BATCH = """
import gymnasium, numpy as np, qbot.envs
duels = gymnasium.make_vec("Qbot/Duel-v0", 2, opponent="sim.Tracker")
duels.reset(seed=1)
for actions in np.random.default_rng(0).uniform(-1, 1, (350, 2, 5)):
    print([part.round(5).tolist() if part.dtype != bool else part.tolist() for part in duels.step(actions)[:4]])
"""


def test_plain_python_without_java_fights_the_same_battle(qbot, tmp_path):
    (tmp_path / "spinner.py").write_text(BRAIN)
    fight = (
        "fight sim.RamFire sim.Tracker sim.Walls sim.SpinBot --robot spinner.py --engine sim --rounds 1 --seed 5 --json"
    )
    no_java = {"PATH": tmp_path, "JAVA_HOME": tmp_path, "NUMBA_DISABLE_JIT": 1, "PYTHONWARNINGS": "error"}
    compiled, plain = qbot(*fight.split()), qbot(*fight.split(), env=no_java | {"QBOT_CACHE": tmp_path / "cache"})
    assert (plain.returncode, plain.stderr) == (0, "")
    assert json.loads(plain.stdout) | {"seconds": 0} == json.loads(compiled.stdout) | {"seconds": 0}
    assert not list(tmp_path.glob("cache/**/*.*")), "it compiled or downloaded something"


def python(code, **env):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | env, capture_output=True, text=True, check=True
    )


@pytest.mark.slow
def test_plain_python_steps_the_same_batch():
    plain = python(BATCH, NUMBA_DISABLE_JIT="1").stdout
    assert plain == python(BATCH).stdout
    assert "True" in plain


@pytest.mark.slow
def test_it_compiles_once_says_so_and_writes_nothing_beside_its_source(tmp_path):
    source = tmp_path / "site"
    shutil.copytree(Path(package.__file__).parent, source / "qbot", ignore=shutil.ignore_patterns("__pycache__"))
    files = set(source.rglob("*"))
    for folder in filter(Path.is_dir, files):
        folder.chmod(0o555)
    code = "import qbot; qbot.Simulator().fight('sim.Walls', 'sim.SpinBot', rounds=1); print(qbot.__file__)"
    env = {"PYTHONPATH": str(source), "QBOT_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    first, second = python(code, **env), python(code, **env)
    assert first.stdout.startswith(str(source))
    assert first.stderr.count("Compiling") == 1
    assert second.stderr == ""
    assert set(source.rglob("*")) == files
