"""Shares out the processor's cores among Qbot's processes. Does nothing outside Linux.

A turn is a chain of hand-offs between threads, and waking a thread on another core costs more than the
turn's work. So each worker and its JVM keep to one core, and no two take the same while another is free.
"""

import itertools
import os
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

CAN_PIN = sys.platform == "linux"


class Claim:
    """The least used of `allowed` cores. Claims are names of Unix sockets, which the kernel frees at any death."""

    def __init__(self, allowed: set[int]) -> None:
        self.allowed = allowed
        self.core = min(allowed)
        self._held: socket.socket | None = None
        self._sharers = 64
        self.improve()

    def improve(self) -> None:
        """Moves to a core with fewer claims, if there is one."""
        # Containers cannot see each other's claims, so start where the scheduler has found room for us.
        here = int(Path("/proc/thread-self/stat").read_text().rpartition(")")[2].split()[36])
        cores = sorted(self.allowed, key=lambda core: core != here)
        for sharers, core in itertools.product(range(self._sharers), cores):
            name = socket.socket(socket.AF_UNIX)
            try:
                name.bind(f"\0qbot-core-{core}-{sharers}")
            except OSError:
                name.close()
                continue
            self.release()
            self.core, self._sharers, self._held = core, sharers, name
            return

    def release(self) -> None:
        if self._held:
            self._held.close()


class _Owned(threading.local):
    claim: Claim | None = None


_owned = _Owned()


@contextmanager
def own_core() -> Iterator[None]:
    """Pins the calling thread to a core of its own, and afterwards frees it. Engines follow it there."""
    if not CAN_PIN or _owned.claim:
        yield
        return
    claim = _owned.claim = Claim(os.sched_getaffinity(0))
    try:
        os.sched_setaffinity(0, {claim.core})
        yield
    finally:
        os.sched_setaffinity(0, claim.allowed)
        claim.release()
        _owned.claim = None


@contextmanager
def all_cores() -> Iterator[None]:
    """Lifts `own_core` for a while, so that a process or thread started meanwhile does not inherit it."""
    claim = _owned.claim
    if claim:
        os.sched_setaffinity(0, claim.allowed)
    try:
        yield
    finally:
        if claim:
            os.sched_setaffinity(0, {claim.core})


def gather(thread: int, until: ExitStack) -> None:
    """Pins a JVM's thread, and those that it starts, to the caller's own core or else to a free one."""
    claim = _owned.claim
    if claim:
        claim.improve()
        os.sched_setaffinity(0, {claim.core})
    else:
        claim = Claim(os.sched_getaffinity(0))
        until.callback(claim.release)
    os.sched_setaffinity(thread, {claim.core})
    # A woken thread then waits its turn, rather than cutting in only to block on the waker's lock.
    with suppress(PermissionError):
        os.sched_setscheduler(thread, os.SCHED_BATCH, os.sched_param(0))
