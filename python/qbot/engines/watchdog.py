"""Breaks into a brain that hangs."""

import ctypes
import signal
import threading
import time
from types import FrameType
from typing import Self


class Hung(BaseException):
    """Raised inside the brain. Not an `Exception`, so that the brain's own handlers let it through."""


class Watchdog:
    """Raises `Hung` in the thread that entered it when `task` stays the same object for `timeout` seconds.

    The watched thread only assigns `task`, which costs nothing next to a turn; None means that it is idle.
    """

    def __init__(self, timeout: float | None) -> None:
        self.timeout = timeout
        self.task: object = None
        self._overdue: object = None
        self._done = threading.Event()
        self._watched = threading.get_ident()
        # Only a signal breaks into sleep or blocking input, and only the main thread takes signals.
        self._by_signal = hasattr(signal, "pthread_kill") and threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self.timeout is not None:
            if self._by_signal:
                self._callers_handler = signal.signal(signal.SIGURG, self._on_signal)
            self._thread = threading.Thread(target=self._watch, args=(self.timeout,), daemon=True)
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.timeout is not None:
            self._done.set()
            self._thread.join()
            if self._by_signal:
                signal.signal(signal.SIGURG, self._callers_handler)

    def _watch(self, timeout: float) -> None:
        seen, since = None, 0.0
        while not self._done.wait(min(timeout / 5, 1.0)):
            task = self.task
            if task is None or task is not seen:
                seen, since = task, time.monotonic()
            elif time.monotonic() - since >= timeout:
                self._overdue, seen = task, None
                if self._by_signal:
                    signal.pthread_kill(self._watched, signal.SIGURG)
                else:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._watched), ctypes.py_object(Hung))

    def _on_signal(self, _: int, __: FrameType | None) -> None:
        if self.task is not None and self.task is self._overdue:
            raise Hung("the brain was here when its time ran out")
