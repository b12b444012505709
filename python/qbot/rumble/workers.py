"""A pool of long-lived worker processes, each pinned to a core and holding an engine.

A task is any picklable callable that takes the engine, such as a `functools.partial` of a module's function.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from qbot.errors import EngineError, InputError, RobotError

if TYPE_CHECKING:
    from qbot.arena import Venue
    from qbot.engines.engine import Engine

T = TypeVar("T")
Task: TypeAlias = Callable[["Engine"], T]

MAX_WORKERS = 1024
PATIENCE = 60.0
"""Seconds without a heartbeat after which a worker counts as stuck."""
_TICK = 0.25
_GRACE = 5.0
# Each worker has one core, so the numerical libraries' thread pools would only get in its way.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerLost(EngineError):
    """A worker process died or froze while it ran a task."""


class TaskOverdue(EngineError):
    """A task was still running at its time limit."""


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Worker:
    """One worker process, started on demand and replaced when lost. Call `run` from one long-lived thread:
    on Linux the process dies with the thread that started it."""

    def __init__(self, venue: Venue, patience: float = PATIENCE) -> None:
        self._venue = venue
        # A brain may hold the interpreter for as long as the engine lets it think.
        self._patience = max(patience, 2 * (venue.timeout or float("inf")))
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = False
        self._silence = 0.0
        self._verdict: EngineError | None = None

    def run(self, task: Task[T], limit: float | None = None) -> T:
        """Runs the task, and once more if the worker or its JVM fails under it. `limit` is in seconds."""
        request = pickle.dumps(task)
        try:
            result: T = self._attempt(request, limit)
        except RobotError:
            raise
        except EngineError:
            result = self._attempt(request, limit)
        return result

    def interrupt(self) -> None:
        """Asks the process to end, from any thread. No other takes its place."""
        with self._lock:
            self._closed = True
            if self._process:
                self._process.terminate()

    def close(self) -> None:
        if not self._closed:
            self.interrupt()
        if process := self._process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE)
            self._discard(process)

    def _attempt(self, request: bytes, limit: float | None) -> Any:
        process, messages = self._running()
        assert process.stdin and process.stdout
        try:
            with self._guarded(process, limit or float("inf")):
                for message in (*messages, request):
                    pickle.dump(message, process.stdin)
                process.stdin.flush()
                while (reply := pickle.load(process.stdout)) is None:
                    self._silence = 0.0
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE)
            self._discard(process)
            raise self._verdict or WorkerLost(f"A worker process {_fate(process.returncode)}.") from None
        value, error = reply
        if error:
            raise error
        return value

    def _running(self) -> tuple[subprocess.Popen[bytes], tuple[object, ...]]:
        """The process, and what it must be told before its next task."""
        with self._lock:
            if self._closed:
                raise WorkerLost("The workers have been closed.")
            if self._process:
                return self._process, ()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "qbot.rumble.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_ONE_THREAD | dict(os.environ),
                start_new_session=True,  # Ctrl-C is for the parent, which then closes the workers in order
            )
            return self._process, (sys.path, self._venue)

    @contextmanager
    def _guarded(self, process: subprocess.Popen[bytes], limit: float) -> Iterator[None]:
        done = threading.Event()
        self._silence, self._verdict = 0.0, None

        def guard() -> None:
            # Counting ticks, not clock time, forgives a parent that was itself suspended.
            elapsed = 0.0
            while not self._verdict:
                if done.wait(_TICK):
                    return
                elapsed += _TICK
                self._silence += _TICK
                if self._silence > self._patience:
                    self._verdict = WorkerLost(f"A worker process was stuck for {self._patience:g} s.")
                elif elapsed > limit:
                    self._verdict = TaskOverdue(f"It was still running after {limit:g} s.")
            _kill_group(process)

        threading.Thread(target=guard, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _discard(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            if self._process is process:
                self._process = None
                _kill_group(process)
                with suppress(OSError), process:  # closes the pipes, and waits
                    pass


class Pool(ABC):
    """Somewhere to run tasks."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many tasks can run at once."""

    @abstractmethod
    def submit(self, task: Task[T], limit: float | None = None) -> Future[T]:
        """Queues a task. Its future holds what it returned or raised."""

    @abstractmethod
    def close(self) -> None:
        """Abandons whatever is queued or running, and frees the workers."""

    def map(self, tasks: Iterable[Task[T]]) -> list[T]:
        """Runs all the tasks and returns their values in order, or raises the first one's error."""
        futures = [self.submit(task) for task in tasks]
        try:
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Workers(Pool):
    """Up to `count` worker processes on this machine, by default one for each core.

    Open it outside `own_core()`: processes inherit the cores that their parent may use.
    """

    def __init__(self, venue: Venue, count: int | None = None, patience: float = PATIENCE) -> None:
        self._count = usable_cores() if count is None else count
        if not 1 <= self._count <= MAX_WORKERS:
            raise InputError(f"The number of workers must be from 1 to {MAX_WORKERS}, not {count}.")
        self._workers = [Worker(venue, patience) for _ in range(self._count)]
        self._local = threading.local()
        self._threads = ThreadPoolExecutor(self._count, "qbot-worker", self._adopt, (list(self._workers),))

    @property
    def size(self) -> int:
        return self._count

    def submit(self, task: Task[T], limit: float | None = None) -> Future[T]:
        return self._threads.submit(lambda: self._local.worker.run(task, limit))

    def close(self) -> None:
        for worker in self._workers:
            worker.interrupt()
        for worker in self._workers:
            worker.close()
        # Last, because a process would be killed with its thread before it had tidied up.
        self._threads.shutdown(cancel_futures=True)

    def _adopt(self, spare: list[Worker]) -> None:
        self._local.worker = spare.pop()


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    """Kills a worker and whatever it started."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _fate(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
