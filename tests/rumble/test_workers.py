import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest

from qbot.errors import InputError
from qbot.rumble.workers import TaskOverdue, WorkerLost, Workers
from rogues import wait_for
from rumbles import NoEngine, has_ended, meet, misbehave, whereabouts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="pinning and the parent-death signal are Linux's")


def test_workers_are_pinned_keep_their_engines_and_end_with_the_pool(tmp_path, capfd):
    ours = os.sched_getaffinity(0)
    with Workers(NoEngine(), 2) as pool:
        first = pool.map([partial(meet, tmp_path, 2)] * 2)
        later = pool.map([whereabouts] * 6)
    assert len({pid for pid, _, _ in first}) == 2
    assert all(len(cores) == 1 for _, _, cores in first)
    assert all(report in first for report in later)
    assert not any(psutil.pid_exists(pid) for pid, _, _ in first)
    assert os.sched_getaffinity(0) == ours
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("A task may print.")) == ("", 8)


@pytest.mark.parametrize("how", ["SIGKILL", "SIGSTOP", "spin"])
def test_a_lost_worker_is_replaced_and_its_task_retried(how, tmp_path):
    log = tmp_path / "tries"
    with Workers(NoEngine(), 1, patience=60 if how == "SIGKILL" else 2.5) as pool:
        assert pool.submit(partial(misbehave, how, log, 1)).result() == 2
        lost, replacement = map(int, log.read_text().split())
        assert lost != replacement
        assert not psutil.pid_exists(lost)


def test_a_task_is_retried_only_once_and_the_pool_goes_on(tmp_path):
    log = tmp_path / "tries"
    with Workers(NoEngine(), 1) as pool:
        with pytest.raises(WorkerLost, match="signal 9"):
            pool.submit(partial(misbehave, "SIGKILL", log, 99)).result()
        assert len(log.read_text().split()) == 2
        with pytest.raises(ValueError, match="a bug") as caught:
            pool.map([partial(misbehave, "raise", log, 99)])
        assert "in misbehave" in caught.value.__notes__[0]
        assert len(log.read_text().split()) == 3
        with pytest.raises(TaskOverdue):
            pool.submit(partial(misbehave, "sleep", log, 99), limit=0.3).result()


@pytest.mark.parametrize(("ending", "how"), [(signal.SIGINT, "sleep"), (signal.SIGKILL, "spin")])
def test_no_worker_outlives_its_parent(ending, how, tmp_path):
    log = tmp_path / "tries"
    script = (
        "import functools, pathlib, signal, sys, rumbles\n"
        "from qbot.rumble.workers import Workers\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "with Workers(rumbles.NoEngine(), 1) as pool:\n"
        "    pool.map([functools.partial(rumbles.misbehave, sys.argv[1], pathlib.Path(sys.argv[2]), 9)] * 3)"
    )
    command = [sys.executable, "-c", script, how, log]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(wait_for(lambda: log.exists() and log.read_text())))
        parent.send_signal(ending)
    wait_for(lambda: has_ended(worker), 10)
    assert len(log.read_text().split()) == 1


def test_the_number_of_workers_is_checked():
    with pytest.raises(InputError, match="from 1 to"):
        Workers(NoEngine(), 0)
