"""Qbot as others get it: from a wheel or a git URL, as a GitHub Action, and as a pytest plugin."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

PROJECT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_qbot_fights_outside_the_checkout(tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, PROJECT)
    requirement = next(tmp_path.glob("*.whl"), f"git+{PROJECT.as_uri()}")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-deps", requirement)
    # Borrows the dependencies, but not the checkout, whose own link in that folder stays unread.
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    result = run(tmp_path / "venv/bin/qbot", "fight", "sample.Fire", "--robot", "thesis", "--json", cwd=tmp_path)
    assert json.loads(result)["results"][0]["share"] > 50
    script = "import qbot.containers.image as i; print(i.__file__, *i.build_context())"
    origin, *context = run(tmp_path / "venv/bin/python", "-c", script, cwd=tmp_path).split()
    assert origin.startswith(str(site))
    assert {"docker/Dockerfile", "docker/bin/qbot", "pyproject.toml", "java-bridge/qbot/host/Host.java"} < set(context)


@pytest.mark.slow
def test_the_actions_steps_pass_a_strong_robot_and_fail_a_weak_one(tmp_path):
    action = yaml.safe_load((PROJECT / "action.yml").read_text())
    install, rumble = (step for step in action["runs"]["steps"] if "run" in step)
    (tmp_path / "panel.txt").write_text("sample.Fire\nsample.Corners\n")

    def run_step(step, **given):
        inputs = {name: spec.get("default") for name, spec in action["inputs"].items()} | given
        env = {key: inputs[re.search(r"inputs\.([\w-]+)", value)[1]] for key, value in step.get("env", {}).items()}
        env |= {"RUNNER_TEMP": tmp_path, "GITHUB_ACTION_PATH": PROJECT, "GITHUB_OUTPUT": tmp_path / "output"}
        env |= {"GITHUB_STEP_SUMMARY": tmp_path / "summary", "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(shell, env=os.environ | env, cwd=tmp_path).returncode

    assert run_step(install) == 0
    given = {"panel": "panel.txt", "rounds": "5", "min-aps": "60"}
    assert run_step(rumble, robot=str(PROJECT / "examples/hunter.py"), **given) == 0
    assert run_step(rumble, robot="sample.SittingDuck", **given) == 1
    strong, weak = (float(line.removeprefix("aps=")) for line in (tmp_path / "output").read_text().split())
    assert strong > 60 > weak
    assert "APS" in (tmp_path / "summary").read_text()
    assert {"report.html", "junit.xml"} < {file.name for file in (tmp_path / "qbot-results").iterdir()}


def test_the_plugin_shares_one_jvm_and_loads_nothing_until_asked(tmp_path):
    (tmp_path / "test_mine.py").write_text("""
import sys
pids = set()

def test_without():
    assert [name for name in sys.modules if name.startswith("qbot")] == ["qbot", "qbot.pytest_plugin"]

def test_strong(robocode):
    assert robocode.fight("sample.TrackFire", "sample.SittingDuck", rounds=1).results[0].share > 50
    pids.add(robocode.pid)

def test_weak(robocode):
    assert pids == {robocode.pid}
    assert robocode.fight("sample.SittingDuck", "sample.Walls", rounds=1).results[0].share < 50
""")
    assert "3 passed" in run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", cwd=tmp_path)
