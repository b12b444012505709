"""Imports a user's own Python: a brain or a strategy."""

import importlib
import os
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from qbot.files import digest


def load_module(source: str | Path) -> ModuleType:
    """Imports as `python file.py` and `python -m` would: with the file's folder, or ours, on the path."""
    folder = str(source.parent if isinstance(source, Path) else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    if isinstance(source, Path):
        return _run_file(source, source.read_bytes())
    return importlib.import_module(source)


@cache
def _run_file(path: Path, code: bytes) -> ModuleType:
    # Named by content, so that two versions of one file can meet.
    module = ModuleType(f"{path.stem}_{digest([code, os.fsencode(path)])[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(code, path, "exec"), vars(module))
    return module
