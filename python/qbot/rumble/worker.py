"""The inside of a worker process: it holds one engine on one core, and runs the tasks that it is sent.

The parent writes the pickled venue to standard input, then one task at a time. The worker answers each with
any number of heartbeats (None), then a (value, error) pair.
"""

import ctypes
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

from qbot.engines.cores import own_core
from qbot.engines.engine import Engine
from qbot.errors import QbotError

HEARTBEAT = 0.5
_PR_SET_PDEATHSIG = 1


class _Replies:
    """The pipe to the parent, with a heartbeat on it while a task runs."""

    def __init__(self, pipe: BinaryIO) -> None:
        self.busy = False
        self._pipe = pipe
        self._lock = threading.Lock()
        threading.Thread(target=self._beat, daemon=True).start()

    def send(self, reply: bytes) -> None:
        with self._lock:
            self.busy = False
            self._write(reply)

    def _beat(self) -> None:
        while True:
            time.sleep(HEARTBEAT)
            with self._lock:
                if self.busy:
                    self._write(pickle.dumps(None))

    def _write(self, message: bytes) -> None:
        try:
            self._pipe.write(message)
            self._pipe.flush()
        except OSError:
            os._exit(1)  # The parent is gone. The JVM follows, since its standard input closes.


def main() -> None:
    if sys.platform == "linux":
        # A worker that is stuck in compiled code would never notice its pipes closing.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError):
        _serve(*_take_pipes())


def _take_pipes() -> tuple[BinaryIO, _Replies]:
    """Moves the pipes out of the way of brains that print or read."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, _Replies(replies)


def _serve(requests: BinaryIO, replies: _Replies) -> None:
    sys.path[:] = pickle.load(requests)
    venue = pickle.load(requests)
    engine: Engine | None = None
    with own_core(), ExitStack() as stack:
        while True:
            task = pickle.load(requests)
            replies.busy = True
            try:
                engine = engine or stack.enter_context(venue.open())
                reply = pickle.dumps((pickle.loads(task)(engine), None))
            except Exception as error:
                reply = pickle.dumps((None, _portable(error)))
            replies.send(reply)


def _portable(error: Exception) -> Any:
    """The error in a form that survives pickling. One that is a bug keeps its traceback, as a note."""
    trace = "".join(traceback.format_exception(error)).rstrip()
    if not isinstance(error, QbotError | OSError):
        error.add_note(f"In the worker:\n{trace}")
    try:
        return pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(trace)


if __name__ == "__main__":
    main()
