"""What a container sees of this machine: the files that its command names, under their own paths."""

import ast
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from qbot.errors import InputError
from qbot.files import digest
from qbot.library.packaging import source_tree

_ROBOT_SUFFIXES = (".jar", ".java", ".py", ".npz")
_LONGEST_LIST = 5_000_000
# SQLite keeps what it has not yet settled beside the database.
_COMPANIONS = ("", "-wal", "-journal")


def inputs_named(arguments: Iterable[str]) -> set[Path]:
    """Paths in the arguments, robots in the lists among them, and what those robots' sources import."""
    found: set[Path] = set()
    for path in {path for argument in arguments for path in _paths_in(argument)}:
        found |= _with_imports(path)
        if path.is_file() and path.suffix not in _ROBOT_SUFFIXES and path.stat().st_size < _LONGEST_LIST:
            for line in path.read_text(encoding="utf-8-sig", errors="replace").splitlines():
                for listed in (*_paths_in(line), *_paths_in(line, path.parent)):
                    if listed.suffix in _ROBOT_SUFFIXES:
                        found |= _with_imports(listed)
    return {path for path in found if not found.intersection(path.parents)}


def _paths_in(text: str, base: Path = Path()) -> set[Path]:
    """Robots are named as a.jar:pkg.Bot, thesis:model=a.npz,gun=b.py:Gun, module:Class or --panel=file."""
    names = {text, *map(str.strip, re.split(r"[=,;+:\t]", text))} - {""}
    if module := re.fullmatch(r"(?:--robot=)?(\w+)[\w.]*:\w+", text):
        names |= {module[1], f"{module[1]}.py"}
    return {Path(os.path.normpath((base / name).absolute())) for name in names if os.path.exists(base / name)}  # noqa: PTH110


def _with_imports(path: Path) -> set[Path]:
    if path.suffix == ".java":
        return {path, *source_tree(path)[1]}
    found, pending = {path}, [path] if path.suffix == ".py" else []
    while pending:
        # Read, not run: the brain is to run only in the container.
        for name in _imported_names(pending.pop()):
            for sibling in {path.parent / f"{name}.py", path.parent / name} - found:
                if sibling.exists():
                    found.add(sibling)
                    pending += sibling.rglob("*.py") if sibling.is_dir() else [sibling]
    return found


def _imported_names(source: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # the container will report it, with its line
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


@contextmanager
def output_trays(outputs: Sequence[Path], inputs: set[Path]) -> Iterator[dict[Path, Path]]:
    """Yields, for each folder that gets an output, a private tray to mount in its place.

    Files are replaced atomically, which needs a writable folder, and the real one holds more than the
    command names. However the command ends, its outputs are then moved into place.
    """
    folders: dict[Path, list[str]] = {}
    for output in outputs:
        folders.setdefault(output.parent, []).append(output.name)
    with ExitStack() as stack:
        yield {folder: stack.enter_context(_tray(folder, names, inputs)) for folder, names in folders.items()}


@contextmanager
def _tray(folder: Path, names: list[str], inputs: set[Path]) -> Iterator[Path]:
    tray = folder / f".qbot-docker-{digest(map(os.fsencode, sorted(names)))[:8]}"
    files = [name + ending for name in names for ending in _COMPANIONS]
    tray.mkdir(exist_ok=True)
    lock = FileLock(tray / ".host-lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another qbot is writing {folder / names[0]}. Wait for it, or choose another name.") from None
    try:
        before = {name: _stamp(folder / name) for name in files}
        for name in files:
            # A newer file in the tray is the progress of a run that was killed.
            if before[name] > _stamp(tray / name):
                shutil.copy2(folder / name, tray / name)
        for path in inputs:
            if path.is_relative_to(folder) and path != folder:
                _make_mount_point(tray / path.relative_to(folder), path.is_dir())
        try:
            yield tray
        finally:
            _deliver(tray, folder, before)
    finally:
        lock.release()


def _deliver(tray: Path, folder: Path, before: dict[str, int]) -> None:
    if changed := [name for name, stamp in before.items() if _stamp(folder / name) != stamp]:
        raise InputError(f"{folder / changed[0]} changed while the container ran. Its results are kept in {tray}.")
    for name, stamp in before.items():
        if _stamp(tray / name) not in (0, stamp):
            shutil.move(tray / name, (folder / name).resolve())
        elif name.endswith(_COMPANIONS[1:]) and not (tray / name).exists():
            (folder / name).unlink(missing_ok=True)
    shutil.rmtree(tray, ignore_errors=True)


def _stamp(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def _make_mount_point(path: Path, is_folder: bool) -> None:
    """The engine would make it too, but as root, and then the tray could not be removed."""
    (path if is_folder else path.parent).mkdir(parents=True, exist_ok=True)
    if not is_folder:
        path.touch()
