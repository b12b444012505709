"""Turns Java sources and folders of classes into jars in the cache."""

import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from qbot.errors import InputError
from qbot.files import cache_folder, digest, replacing
from qbot.library.classfile import read_class
from qbot.library.jars import (
    MAX_BYTES,
    MAX_ENTRIES,
    JavaRobot,
    pack_entries,
    properties_file,
    robots_among,
    robots_in,
)
from qbot.toolchain.java import find_jdk
from qbot.toolchain.robocode import Installation, find_robocode

_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


def package(path: Path, robocode: Installation | str | None = None) -> list[JavaRobot]:
    """The robots in a jar, a Java source, or a folder of classes or sources. Never writes beside `path`."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_file() and path.suffix.lower() != ".java":
        return robots_in(path)
    installation = robocode if isinstance(robocode, Installation) else find_robocode(robocode)
    if path.is_file():
        return _package_source(path, installation)
    files = _files_under(path)
    sources = [file for file in files if file.suffix == ".java"]
    if not any(map(_is_uncompiled, sources)):
        return package_classes(path)
    return _store(path, _compile(path, sources, sources, installation), files)


def package_classes(folder: Path) -> list[JavaRobot]:
    """The robots among a folder's classes, as they are."""
    files = _files_under(folder)
    return _store(folder, _classes(files), files)


def source_tree(source: Path) -> tuple[Path, list[Path]]:
    """The root of a Java source's packages, and the files that it may use."""
    declared = _PACKAGE.search(_text(source))
    folders = tuple(declared[1].split(".")) if declared else ()
    if folders and source.parent.parts[-len(folders) :] == folders:
        top = source.parents[len(folders) - 1]
        return top.parent, _files_under(top)
    return source.parent, [source, *source.parent.glob("*.java"), *source.parent.glob("*.properties")]


def _package_source(source: Path, robocode: Installation) -> list[JavaRobot]:
    source = source.absolute()
    root, files = source_tree(source)
    sources = [source, *(file for file in files if file.suffix == ".java")]
    robots = _store(source, _compile(root, sources, [source], robocode), files)
    return [robot for robot in robots if robot.classname.rpartition(".")[2] == source.stem] or robots


def _is_uncompiled(source: Path) -> bool:
    compiled = source.with_suffix(".class")
    # Unpacking leaves a source and its class a moment apart.
    return not compiled.exists() or source.stat().st_mtime > compiled.stat().st_mtime + 2


def _compile(root: Path, sources: Sequence[Path], wanted: Sequence[Path], robocode: Installation) -> dict[str, bytes]:
    """Compiles `wanted`, and whichever other `sources` they use."""
    with tempfile.TemporaryDirectory(prefix="qbot-") as scratch:
        tree, out = Path(scratch, "sources"), Path(scratch, "classes")
        # Copied by package and as plain UTF-8: javac rejects a byte-order mark, and a Latin-1 name in a comment.
        copies = {}
        for source in dict.fromkeys(sources):
            text = _text(source)
            declared = _PACKAGE.search(text)
            copy = tree.joinpath(*(declared[1].split(".") if declared else ()), f"{source.stem}.java")
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(text, encoding="utf-8")
            copies[source] = copy
        api = robocode.class_path()[0]
        complaint = find_jdk().compile([copies[s] for s in wanted], [api], out, "-sourcepath", str(tree))
        if complaint is not None:
            for source, copy in copies.items():
                complaint = complaint.replace(str(copy), str(source))
            raise InputError(f"The Java source in {root} does not compile:\n{complaint}")
        return _classes(out.rglob("*.class"))


def _classes(files: Iterable[Path]) -> dict[str, bytes]:
    """Class files under the names that they give themselves, wherever they lie."""
    entries = {}
    for file in files:
        if file.suffix == ".class":
            data = file.read_bytes()
            try:
                entries[f"{read_class(data).name.replace('.', '/')}.class"] = data
            except ValueError as error:
                raise InputError(f"{file} is {error}. Compile it again, or delete it.") from error
    return entries


def _store(origin: Path, entries: dict[str, bytes], files: Sequence[Path]) -> list[JavaRobot]:
    robots = robots_among(entries)
    if not robots:
        raise InputError(f"{origin} holds no robot. A robot is a public class that extends one of Robocode's.")
    extras = [file for file in files if file.suffix == ".properties" or file.parent.suffix == ".data"]
    for classname in robots:
        stem = classname.replace(".", "/")
        folder, _, short = stem.rpartition("/")
        entries[f"{stem}.properties"] = properties_file(classname)
        for file in extras:
            if file.name == f"{short}.properties" and classname.encode() in file.read_bytes():
                entries[f"{stem}.properties"] = file.read_bytes()
            elif file.parent.as_posix().endswith(f"{folder}/{short}.data"):
                entries[f"{stem}.data/{file.name}"] = file.read_bytes()
    packed = pack_entries(entries)
    jar = cache_folder() / "packaged" / f"{digest([packed])}.jar"
    if not jar.exists():
        jar.parent.mkdir(parents=True, exist_ok=True)
        with replacing(jar) as out:
            out.write(packed)
    return robots_in(jar)


def _files_under(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += (Path(parent, name) for name in sorted(names) if not name.endswith(".jar"))
        if len(files) > MAX_ENTRIES:
            break
    if len(files) > MAX_ENTRIES or sum(file.lstat().st_size for file in files) > MAX_BYTES:
        raise InputError(
            f"{folder} has over {MAX_ENTRIES:,} files or {MAX_BYTES // 10**6} MB. Name the robot's own folder."
        )
    return files


def _text(source: Path) -> str:
    return source.read_text(encoding="utf-8-sig", errors="replace")
