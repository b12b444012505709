"""Model files: NumPy's .npz with a JSON header, never pickle, and never half written."""

import glob
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qbot.errors import InputError
from qbot.files import replacing

FORMAT = 2
"""Format 1 differs only in the champion's state, which had fewer segments."""
MAX_BYTES = 256 * 2**20
_HEADER = "qbot"


@dataclass
class Model:
    """What a brain has learned. `settings` are text, as on the command line; `notes` are any JSON."""

    brain: str
    settings: dict[str, str]
    arrays: dict[str, NDArray[Any]]
    notes: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT


def save_model(model: Model, path: Path) -> None:
    """Replaces `path` in one step. The same model always gives the same bytes."""
    if not _all_numbers(model.arrays):
        raise InputError(f"The model holds values that are not finite numbers, so {path} was left as it was.")
    header = {"format": model.format, "brain": model.brain, "settings": model.settings, "notes": model.notes}
    contents: dict[str, Any] = {_HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8), **model.arrays}
    with replacing(path) as file:
        np.savez_compressed(file, **contents)


def load_model(path: Path) -> Model:
    """Raises `InputError` for a file that is missing, damaged, foreign or newer."""
    if not path.is_file():
        raise InputError(f"There is no model file {path}. `qbot train OPPONENT --model {path}` makes one.")
    try:
        arrays = _read_arrays(path)
        if _HEADER not in arrays:
            raise InputError(f"{path} is an archive, but not a Qbot model. Name a file that `qbot train` wrote.")
        header = json.loads(arrays.pop(_HEADER).tobytes())
        if header["format"] > FORMAT:
            raise InputError(f"{path} has model format {header['format']}, newer than this Qbot reads. Upgrade Qbot.")
        model = Model(header["brain"], header["settings"], arrays, header["notes"], header["format"])
        texts = (model.brain, *model.settings.values())
        if not (all(isinstance(t, str) for t in texts) and isinstance(model.notes, dict) and _all_numbers(arrays)):
            raise ValueError("its contents are malformed")
    except _DAMAGE as error:
        raise InputError(
            f"{path} is truncated, damaged or not a Qbot model ({error}). Restore it, or name another file."
        ) from None
    return model


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keeps other trainers off `path`. The system frees the lock however this process ends."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to hold {path.name}. Create it first.")
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another process is training {path}. Wait for it, or name another file.") from None
    try:
        for draft in target.parent.glob(f".{glob.escape(target.name)}.????????.part"):
            draft.unlink()  # left by a trainer that was killed while it wrote
        yield
    finally:
        lock.release()


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),  # from the archive
    *(ValueError, KeyError, TypeError, AttributeError, TokenError),  # from the arrays and the header
)


def _read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    too_large = InputError(f"{path} unpacks to over {MAX_BYTES >> 20} MB, which no Qbot model does.")
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    with zipfile.ZipFile(BytesIO(path.read_bytes())) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise too_large
        if f"{_HEADER}.npy" not in archive.namelist():
            return {}
        # Reading an entry whole checks its CRC before NumPy parses it.
        entries = {name.removesuffix(".npy"): BytesIO(archive.read(name)) for name in archive.namelist()}
    return {name: np.lib.format.read_array(entry, allow_pickle=False) for name, entry in entries.items()}


def _all_numbers(arrays: dict[str, NDArray[Any]]) -> bool:
    return all(array.dtype.kind in "biuf" and np.isfinite(array).all() for array in arrays.values())
