"""Runs tasks on a Dask cluster that shares no disk with this machine.

Each thread of a Dask worker keeps a worker process as `Workers` does, so battles run just as they do here.
"""

import logging
import os
import secrets
import threading
import time
import warnings
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qbot.arena import Venue
from qbot.errors import EngineError, InputError, QbotError
from qbot.files import digest, made_once
from qbot.roster import Entrant
from qbot.rumble.grounds import source_digest
from qbot.rumble.matches import Match
from qbot.rumble.workers import Pool, T, Task, Worker

try:
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask. In Qbot's folder, run: pip install '.[cluster]'") from None

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 5
_RUNS_PER_THREAD = 2


class ClusterError(QbotError):
    """The cluster as a whole cannot be used."""


@dataclass(frozen=True)
class _Run:
    """What every machine must agree on for its results to be one rumble's."""

    id: str
    venue: Venue
    robocode: str
    qbot: str


@dataclass(frozen=True)
class _Parcel:
    """An entrant with its files. They travel with each battle, so that any worker may come or go."""

    entrant: Entrant
    contents: dict[str, bytes]
    """By their paths from the folder that holds them all, in the order of `entrant.files`."""

    @classmethod
    def of(cls, entrant: Entrant) -> "_Parcel":
        files = [Path(os.path.normpath(file.absolute())) for file in entrant.files]
        root = os.path.commonpath([file.parent for file in files]) if files else ""
        return cls(entrant, {file.relative_to(root).as_posix(): file.read_bytes() for file in files})

    def unpack(self, depot: Path) -> Entrant:
        def write(folder: Path) -> None:
            for name, content in self.contents.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)

        folder = made_once(depot / digest([*map(str.encode, self.contents), *self.contents.values()]), write)
        return self.entrant.moved(dict(zip(self.entrant.files, map(folder.joinpath, self.contents), strict=True)))


class _Client(distributed.Client):
    def __del__(self) -> None:
        """Dask's own closes a client that never connected, which stalls and then prints a traceback."""


class Cluster(Pool):
    def __init__(self, address: str, venue: Venue) -> None:
        portable = replace(venue, robocode=None, robots=())
        self._run = _Run(secrets.token_hex(8), portable, venue.version(), source_digest("."))
        self._address = address
        self._pending: set[Any] = set()
        self._threads, self._counted = 1, -float("inf")
        # Dask logs a traceback for each failure that is explained below in a sentence.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        connect: Any = _Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}: {error}. "
                "Check that `dask scheduler` runs there, and that its TLS settings are also made here."
            ) from None
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            self._client.close()
            raise ClusterError(f"The cluster has no workers. Start one with `dask worker {address}`.") from None

    @property
    def size(self) -> int:
        """Follows the workers that join and leave."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS and self._client.status == "running":
            with suppress(OSError):
                self._threads = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._threads

    def submit(self, task: Task[T], limit: float | None = None) -> Future[T]:
        if self._client.status != "running":
            raise self._lost()
        parcels = [_Parcel.of(entrant) for entrant in task.entrants] if isinstance(task, Match) else []
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            remote = self._client.submit(_Errand(self._run, task, parcels, limit), key=f"qbot-{secrets.token_hex(12)}")
        self._pending.add(remote)
        local: Future[T] = Future()
        local.set_running_or_notify_cancel()
        remote.add_done_callback(lambda _: self._deliver(remote, local))
        return local

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.cancel(list(self._pending))
                self._client.run(_end_run, self._run.id, on_error="ignore")
        self._client.close()

    def _deliver(self, remote: Any, local: Future[T]) -> None:
        try:
            value, error = remote.result()
        except distributed.KilledWorker:
            value, error = None, EngineError("Several Dask workers died under this battle.")
        except CancelledError:
            value, error = None, self._lost()
        except Exception as failure:
            value, error = None, ClusterError(f"A Dask worker failed: {failure!r}. Is this Qbot installed there?")
        self._pending.discard(remote)
        if error:
            local.set_exception(error)
        else:
            local.set_result(value)

    def _lost(self) -> ClusterError:
        return ClusterError(f"The scheduler at {self._address} was lost. Run the same command again to resume.")


@dataclass(frozen=True)
class _Errand:
    """Runs in a Dask worker's thread. Qbot's own errors come back as values, to tell them from Dask's."""

    run: _Run
    task: Task[Any]
    parcels: list[_Parcel]
    limit: float | None

    def __call__(self) -> tuple[Any, QbotError | None]:
        task = self.task
        if isinstance(task, Match):
            depot = Path(distributed.get_worker().local_directory, "qbot")
            task = replace(task, entrants=tuple(parcel.unpack(depot) for parcel in self.parcels))
        try:
            return _worker_for(self.run).run(task, self.limit), None
        except QbotError as error:
            return None, error


_workers: dict[tuple[str, int], Worker] = {}
"""In a Dask worker: the process of each run and thread. Runs share none, as their brains' modules may clash."""


def _worker_for(run: _Run) -> Worker:
    thread = threading.get_ident()
    if (run.id, thread) not in _workers:
        if source_digest(".") != run.qbot:
            raise ClusterError(
                f"The Dask worker {distributed.get_worker().address} has another Qbot. Install this one there."
            )
        venue = run.venue if run.venue.version() == run.robocode else replace(run.venue, robocode=run.robocode)
        # A client that was killed never ends its run.
        for stale in [key for key in list(_workers) if key[1] == thread][: 1 - _RUNS_PER_THREAD]:
            _workers.pop(stale).close()
        _workers[run.id, thread] = Worker(venue)
    return _workers[run.id, thread]


def _end_run(run: str) -> None:
    for key in [key for key in list(_workers) if key[0] == run]:
        # Dask's event loop calls this, and must not wait.
        threading.Thread(target=_workers.pop(key).close).start()
