"""Builds the real image and runs real containers."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from qbot import QbotError
from qbot.containers.client import connect
from qbot.containers.image import build, build_context, ensure_image
from qbot.library.packaging import package
from qbot.toolchain.robocode import default_version
from rogues import wait_for, write_robot

pytestmark = [pytest.mark.docker, pytest.mark.timeout(1500)]
PROJECT = Path(__file__).parents[2]
USER = 4321


@pytest.fixture(scope="module")
def client():
    try:
        return connect()
    except QbotError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def image(client):
    return ensure_image(client, default_version())


@pytest.fixture
def work(tmp_path):
    """A folder with a jar and a panel."""
    folder = tmp_path / "work"
    (folder / "jars").mkdir(parents=True)
    source = write_robot(tmp_path, "Gunner", "while (true) { turnGunRight(10); fire(1); }")
    shutil.copy(package(source)[0].jar, folder / "jars/gunner.jar")
    (folder / "panel.txt").write_text("rogue.Gunner\nsample.Fire\n")
    folder.chmod(0o777)
    return folder


def run(client, image, work, *arguments, **options):
    settings = {"network_mode": "none", "read_only": True, "volumes": [f"{work}:/work"], "user": str(USER)} | options
    container = client.containers.run(image, list(arguments), detach=True, **settings)
    try:
        assert container.wait()["StatusCode"] == 0, container.logs().decode()
        return json.loads(container.logs(stderr=False)), container.logs(stdout=False).decode()
    finally:
        container.remove(force=True, v=True)


def test_a_locked_down_container_scores_as_the_host_does(client, image, work, qbot):
    fight = "fight", "rogue.Gunner", "--robots", "jars", "--seed", "3", "--rounds", "3", "--json"
    inside, remarks = run(client, image, work, *fight, "--replay", "replay.html")
    assert inside["results"] == json.loads(qbot(*fight, cwd=work).stdout)["results"]
    assert remarks == ""
    assert (work / "replay.html").stat().st_uid == USER
    rumble = "rumble", "--panel", "panel.txt", "--robots", "jars", "--robot", "thesis", "--rounds", "3", "--json"
    inside, _ = run(client, image, work, *rumble)
    assert (len(inside["pairings"]), inside["invalid"]) == (2, [])
    assert inside["pairings"] == json.loads(qbot(*rumble, cwd=work).stdout)["pairings"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_with_no_user_given_files_belong_to_the_folders_owner(client, image, work):
    os.chown(work, 777, 777)
    source = write_robot(work, "FromSource").relative_to(work)
    run(client, image, work, "fight", str(source), "--rounds", "1", "--results", "out.txt", "--json", user=None)
    assert (work / "out.txt").stat().st_uid == 777


def test_docker_runs_need_no_java_and_see_only_what_they_name(client, image, work, qbot):
    (work / "secret.txt").touch()
    (work / "spy.py").write_text(
        "import os, qbot\nclass Spy(qbot.Brain):\n"
        "    def start_round(self): print('sees', *sorted(n for n in os.listdir() if n[0] != '.'))\n"
        "    def act(self, obs): return qbot.Command()\n"
    )
    options = {"cwd": work, "env": {"QBOT_JAVA_HOME": work}}
    done = qbot("fight", "jars/gunner.jar", "--robot", "spy.py", "--replay", "r.html", "--docker", "--json", **options)
    assert json.loads(done.stdout)["results"][1]["name"] == "rogue.Gunner", done.stderr
    assert "sees jars spy.py\n" in done.stderr
    train = "train", "sample.Fire", "--model", "m.npz", "--rounds", "10", "--evaluations", "0", "--docker", "--json"
    assert [json.loads(qbot(*train, **options).stdout)["total_rounds"] for _ in "ab"] == [10, 20]
    rumble = "rumble", "--panel", "panel.txt", "--robots", "jars", "--robot", "sample.SittingDuck", "--rounds", "1"
    assert qbot(*rumble, "--min-aps", "99", "--db", "r.db", "--docker", **options).returncode == 1
    assert sorted(os.listdir(work)) == ["jars", "m.npz", "panel.txt", "r.db", "r.html", "secret.txt", "spy.py"]  # noqa: PTH208


def test_an_interruption_removes_the_confined_container(client, image, work):
    command = [sys.executable, "-m", "qbot", "fight", "sample.Walls", "--rounds", "99999", "--console", "--docker"]
    with subprocess.Popen(command, cwd=work, stderr=subprocess.PIPE, text=True) as process:
        assert "[round 1]" in process.stderr.readline()
        ours = {"all": True, "filters": {"label": f"qbot.pid={process.pid}"}}
        (container,) = client.containers.list(**ours)
        limits = container.attrs["HostConfig"]
        assert (limits["NetworkMode"], limits["ReadonlyRootfs"]) == ("none", True)
        assert limits["Memory"] > 0
        assert limits["PidsLimit"] > 0
        process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=120)[1].endswith("Interrupted.\n")
    assert client.containers.list(**ours) == []


def test_sigterm_stops_the_image_cleanly(client, image):
    command = ["fight", "sample.Walls", "--robot", "thesis", "--rounds", "99999", "--console"]
    container = client.containers.run(image, command, network_mode="none", detach=True)
    try:
        wait_for(lambda: b"[round 1]" in container.logs())
        container.stop(timeout=60)
        assert container.wait()["StatusCode"] == 128 + signal.SIGTERM
        assert container.logs().endswith(b"Interrupted.\n")
    finally:
        container.remove(force=True, v=True)


def test_the_repository_image_brings_its_own_opponents(client, image, work):
    sources = build_context() | {"docker/panel/gunner.jar": (work / "jars/gunner.jar").read_bytes()}
    build(client, sources, "qbot-test-repository", "repository", default_version())
    try:
        result, _ = run(client, "qbot-test-repository", work, "fight", "rogue.Gunner", "--rounds", "1", "--json")
    finally:
        client.images.remove("qbot-test-repository")
    assert result["results"][1]["name"] == "rogue.Gunner"


def test_a_rumble_through_a_scheduler_and_two_worker_containers(client, image, work, qbot):
    """The Compose file's services, on the host's loopback since a test engine may have no other network."""
    services = yaml.safe_load((PROJECT / "docker/compose.yaml").read_text())["services"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    containers = []
    try:
        for name in ("scheduler", "worker", "worker"):
            service = services[name]
            entrypoint = [part.replace("scheduler:8786", f"127.0.0.1:{port}") for part in service["entrypoint"]]
            loopback = ["--host", "127.0.0.1", *(["--port", str(port)] if name == "scheduler" else [])]
            loopback += ["--dashboard-address", "127.0.0.1:0"]
            same = {key: service[key] for key in ("user", "read_only", "cap_drop", "mem_limit", "pids_limit")}
            containers.append(
                client.containers.run(image, loopback, entrypoint=entrypoint, network_mode="host", detach=True, **same)
            )
        wait_for(lambda: containers[0].logs().count(b"Register worker") >= 2, 120)
        rumble = "rumble", "--panel", "panel.txt", "--robots", "jars", "--robot", "thesis", "--json"
        rumble += "--rounds", "3", "--seasons", "3"
        remote = qbot(*rumble, "--scheduler", f"127.0.0.1:{port}", "--db", "remote.db", cwd=work)
        assert remote.returncode == 0, remote.stderr
    finally:
        for container in containers:
            container.remove(force=True, v=True)
    assert json.loads(remote.stdout)["pairings"] == json.loads(qbot(*rumble, cwd=work).stdout)["pairings"]
