"""Imports a user's own Python: a brain or a strategy."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

from qbot.files import digest

# Top-level names that the last load brought in from the user's folder.
_users_modules: set[str] = set()


def load_module(source: str | Path) -> ModuleType:
    """Imports as `python file.py` and `python -m` would, and afresh each time.

    So nothing kept in a module or a class passes from one battle to the next, and two versions of a
    brain can meet, each with its own helper modules.
    """
    for name in [name for name in sys.modules if name.partition(".")[0] in _users_modules]:
        del sys.modules[name]
    _users_modules.clear()
    folder = str(source.parent if isinstance(source, Path) else Path.cwd())
    if folder in sys.path:
        sys.path.remove(folder)
    sys.path.insert(0, folder)
    known = set(sys.modules)
    try:
        return _run_file(source) if isinstance(source, Path) else importlib.import_module(source)
    finally:
        new = {name for name in sys.modules.keys() - known if "." not in name}
        _users_modules.update(name for name in new if name == str(source).partition(".")[0] or _files(name, folder))


def sources_of(module: ModuleType) -> tuple[Path, ...]:
    """The module's file, its package, and the modules and packages beside it that it imported."""
    file = Path(module.__file__ or "")
    root = file.parents[module.__name__.count(".") + (file.stem == "__init__")]
    installed = root.name in ("site-packages", "dist-packages")
    names = {name.partition(".")[0] for name in ([module.__name__] if installed else sys.modules)} - {"qbot"}
    return (file, *sorted({path for name in names for path in _files(name, str(root))} - {file}))


def _files(name: str, folder: str) -> list[Path]:
    """The files of an imported top-level module or package, if it lies in `folder`."""
    origin = getattr(sys.modules.get(name), "__file__", None)
    if not (origin and origin.startswith(folder)):
        return []
    if Path(origin) == Path(folder, name, "__init__.py"):
        return list(Path(folder, name).rglob("*.py"))
    return [Path(origin)] if Path(origin) == Path(folder, f"{name}.py") else []


def _run_file(path: Path) -> ModuleType:
    module = ModuleType(f"{path.stem}_{digest([bytes(path)])[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
