"""Robot jars. They are other people's files, so nothing in one is trusted."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import javaproperties

from qbot.errors import InputError
from qbot.library.classfile import read_class, robot_classes

MAX_BYTES = 100_000_000
MAX_ENTRIES = 20_000


@dataclass(frozen=True)
class JavaRobot:
    """One robot in a jar. `digest` identifies the jar by its content; `version` may be empty."""

    classname: str
    version: str
    jar: Path
    digest: str

    @property
    def name(self) -> str:
        return f"{self.classname} {self.version}".strip()

    @property
    def entry(self) -> str:
        """Its path inside the jar, less the extension."""
        return self.classname.replace(".", "/")


def robots_in(jar: Path) -> list[JavaRobot]:
    """The robots that the jar declares in properties files, or else those among its classes."""
    entries = read_entries(jar)
    versions = {}
    for name, data in entries.items():
        stem = name.removesuffix(".properties")
        if stem != name and f"{stem}.class" in entries:
            with suppress(ValueError):
                properties = javaproperties.loads(data)
                if "robot.classname" in properties:
                    versions[stem.replace("/", ".")] = properties.get("robot.version", "").strip()
    if not versions:
        versions = dict.fromkeys(robots_among(entries), "")
    if not versions:
        raise InputError(f"{jar} holds no robot. A robot is a public class that extends one of Robocode's.")
    digest = hashlib.sha256(jar.read_bytes()).hexdigest()[:24]
    return [JavaRobot(name, version, jar.absolute(), digest) for name, version in sorted(versions.items())]


def robots_among(entries: Mapping[str, bytes]) -> list[str]:
    """The class names of the robots among a jar's entries."""
    classes = []
    for name, data in entries.items():
        if name.endswith(".class"):
            with suppress(ValueError):
                classes.append(read_class(data))
    return [name for name in robot_classes(classes) if f"{name.replace('.', '/')}.class" in entries]


def read_entries(jar: Path) -> dict[str, bytes]:
    """Every file in the jar by its name. Refuses one that is corrupt, huge, or reaches outside itself."""
    try:
        if jar.stat().st_size > MAX_BYTES:
            raise _too_big(jar)
        with zipfile.ZipFile(jar) as archive:
            files = [info for info in archive.infolist() if not info.is_dir()]
            if len(files) > MAX_ENTRIES or sum(info.file_size for info in files) > MAX_BYTES:
                raise _too_big(jar)
            return {_safe_name(jar, info.filename): _read(archive, info) for info in files}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{jar} is corrupt or not a jar ({error}). Download or build it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {jar}: {error.strerror or error}.") from error


def pack_entries(entries: Mapping[str, bytes]) -> bytes:
    """A jar whose bytes depend on nothing but the entries."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(entries):
            archive.writestr(zipfile.ZipInfo(name), entries[name])
    return packed.getvalue()


def properties_file(classname: str, version: str = "") -> bytes:
    """The least that makes Robocode accept a class in a jar as a robot."""
    properties = {"robot.classname": classname} | ({"robot.version": version} if version else {})
    return javaproperties.dumps(properties, timestamp=False).encode("latin-1")


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("Java cannot read its compression")
    # A bounded read, because the declared size may be a lie.
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _safe_name(jar: Path, name: str) -> str:
    name = name.replace("\\", "/")
    if name.startswith("/") or ":" in name or ".." in name.split("/"):
        raise InputError(f"{jar} has the entry {name!r}, which points outside it. Do not use this jar.")
    return name


def _too_big(jar: Path) -> InputError:
    return InputError(
        f"{jar} is too big for a robot: the limits are {MAX_BYTES // 10**6} MB unpacked and {MAX_ENTRIES:,} files."
    )
