"""The one way in which Qbot compiles plain Python with Numba."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba

from qbot.files import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_SOURCE_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from (qbot[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@overload
def kernel(function: F, /, **options: Any) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: F | None = None, /, **options: Any) -> F | Callable[[F], F]:
    """Compiles `function` on its first call and keeps the machine code in the cache folder.

    Numba notices a change only in the function's own file, so the cache is also keyed by every Qbot
    module that the file imports. `options` go to `numba.njit`; use `inlined` for the usual one.
    """
    if function is None:
        return lambda later: kernel(later, **options)
    source = Path(function.__code__.co_filename)
    callers_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder() / "kernels" / _stamp(source))
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy", **options)(function))
    finally:
        numba.config.CACHE_DIR = callers_folder


def inlined(function: F) -> F:
    """A kernel that is pasted into its callers, which spares the reference counting of array arguments."""
    return kernel(function, inline="always")


@cache
def _stamp(source: Path) -> str:
    found, pending = set(), [source]
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += _read(path)[1]
    return hashlib.sha256("".join(sorted(_read(path)[0] for path in found)).encode()).hexdigest()[:16]


@cache
def _read(source: Path) -> tuple[str, list[Path]]:
    """A module's text, and the files of the Qbot modules that it imports."""
    text = source.read_text(encoding="utf-8")
    imported: list[Path] = []
    for module, names in _IMPORT.findall(text):
        base = _SOURCE_ROOT.joinpath(*module.split("."))
        imported += [base.with_suffix(".py"), *(base / f"{name}.py" for name in re.findall(r"\w+", names))]
    return text, [path for path in imported if path.is_file()]
