"""Where Qbot keeps its files, and how it writes them without ever leaving half of one."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from qbot.errors import InputError


def cache_folder() -> Path:
    """Holds what can be made again: downloads, compiled Java and compiled kernels."""
    return Path(os.environ.get("QBOT_CACHE") or platformdirs.user_cache_dir("qbot")).absolute()


def bundled(name: str) -> Path:
    """A top-level folder of the project, which a wheel carries inside the package."""
    package = Path(__file__).parent
    in_wheel = package / "bundled" / name
    return in_wheel if in_wheel.exists() else package.parents[1] / name


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a file that takes the place of `path` only once it is whole and on disk."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)


def made_once(target: Path, make: Callable[[Path], None]) -> Path:
    """A folder in the cache, which `make` fills the first time. Safe when processes start together."""
    if not target.exists():
        from filelock import FileLock

        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if not target.exists():
                with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                    draft = Path(scratch, "draft")
                    draft.mkdir()
                    make(draft)
                    draft.rename(target)
    return target


def digest(parts: Iterable[bytes]) -> str:
    """A short name for some content."""
    combined = hashlib.sha256()
    for part in parts:
        combined.update(hashlib.sha256(part).digest())
    return combined.hexdigest()[:24]


def require_writable(*paths: Path | None, keep: Iterable[Path | None] = ()) -> None:
    """Refuses output files before the work that would fill them. `keep` are inputs that none may replace."""
    taken = {path.resolve() for path in keep if path}
    for path in filter(None, paths):
        target = path.resolve()
        if target in taken:
            raise InputError(f"{path} is named twice, and would be overwritten. Choose another name.")
        if target.exists() and not target.is_file():
            raise InputError(f"{path} is a {'folder' if target.is_dir() else 'device or pipe'}. Name a file.")
        if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
            raise InputError(f"Cannot write {path}: the folder {target.parent} is missing or read-only.")
        taken.add(target)
