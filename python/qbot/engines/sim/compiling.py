"""How the simulator's kernels are compiled and called.

They allocate nothing, so they do without Numba's reference counting, which would cost more than the physics.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numba
from numba.core import event

from qbot.jit import kernel

F = TypeVar("F", bound=Callable[..., Any])

_INNER = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def hot(function: F) -> F:
    """A kernel that runs every turn, and is merged into its callers. Only other kernels can call it."""
    return kernel(function, forceinline=True, **_INNER)


def cold(function: F) -> F:
    """A kernel that runs now and then. Only other kernels can call it."""
    return kernel(function, forceinline=False, **_INNER)


def entry(function: F) -> F:
    """A kernel that Python calls."""
    return kernel(function, _nrt=False, no_cfunc_wrapper=True)


def threaded_entry(function: F) -> F:
    """A kernel that Python calls, and that lets other threads run meanwhile."""
    return kernel(function, _nrt=False, no_cfunc_wrapper=True, nogil=True)


def bind(function: Any, *arguments: Any, later: tuple[Any, ...] = ()) -> Callable[..., Any]:
    """Compiles a kernel now, and fixes its first arguments. `later` are examples of the remaining ones.

    Numba's check of the arguments' types takes longer than a turn, so the result skips it: the remaining
    arguments must have exactly the types of their examples.
    """
    if numba.config.DISABLE_JIT:
        return partial(function, *arguments)
    types = tuple(numba.typeof(argument) for argument in (*arguments, *later))
    with event.install_listener("numba:compile", _Notice()):
        return partial(function.compile(types), *arguments)


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait. Numba calls it only when the cache has no machine code."""

    given = False

    def on_start(self, _: object) -> None:
        if not _Notice.given:
            _Notice.given = True
            print("Compiling the simulator. This happens once, and takes a few seconds.", file=sys.stderr)

    def on_end(self, _: object) -> None:
        pass
