"""Puts robots into the library: from jars, folders, sources, links and participants lists."""

import re
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Literal, NamedTuple

from qbot.errors import InputError
from qbot.files import digest, replacing
from qbot.library.catalog import library_folder
from qbot.library.downloads import Downloader, is_url
from qbot.library.jars import MAX_BYTES, JavaRobot, robots_in
from qbot.library.listings import Entry
from qbot.library.packaging import package
from qbot.library.panels import Panel, load_panel, parse_panel

PARALLEL_DOWNLOADS = 8
_ZIP_START = b"PK"


class Addition(NamedTuple):
    name: str
    """The robot, or the source that gave none."""
    status: Literal["added", "replaced", "present", "failed"]
    reason: str = ""


class Job(NamedTuple):
    """One jar, source tree or download. `source` is the argument that led to it."""

    source: str
    name: str
    run: Callable[[], list[Addition]]


@dataclass(frozen=True)
class Shelf:
    """A different build under a name that is already there is refused, unless `replace` is set."""

    folder: Path = field(default_factory=library_folder)
    replace: bool = False
    robocode: str | None = None
    downloader: Downloader = field(default_factory=Downloader)
    _writing: threading.Lock = field(default_factory=threading.Lock)

    def jobs(self, source: str) -> list[Job]:
        """What it takes to add one source. One that cannot be read gives a job that fails."""
        try:
            found = self._url_jobs(source) if is_url(source) else self._path_jobs(Path(source))
        except InputError as error:
            found = [(source, partial(_fail, error))]
        return [Job(source, name, run) for name, run in found]

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, list[Addition]]]:
        """Yields each job as it ends. A bad jar or dead link fails only its own; a full disk stops all."""
        self.folder.mkdir(parents=True, exist_ok=True)
        # Unlike an executor's, these threads do not hold up Ctrl-C until their downloads time out.
        with ThreadPool(PARALLEL_DOWNLOADS) as threads:
            try:
                yield from threads.imap_unordered(_attempt, jobs)
            finally:
                threads.terminate()
                with self._writing:  # lets a jar that is half written finish
                    pass

    def _path_jobs(self, path: Path) -> Sequence[tuple[str, Callable[[], list[Addition]]]]:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if path.is_dir():
            has_code = any(path.rglob("*.java")) or any(path.rglob("*.class"))
            paths = sorted(path.glob("*.[jJ][aA][rR]") if has_code else path.rglob("*.[jJ][aA][rR]"))
            if has_code or not paths:
                paths.append(path)
        elif path.suffix.lower() in (".jar", ".zip", ".java"):
            paths = [path]
        else:
            return self._list_jobs(load_panel(path))
        return [(str(each), partial(self._add_path, each)) for each in paths]

    def _url_jobs(self, url: str) -> Sequence[tuple[str, Callable[[], list[Addition]]]]:
        if url.lower().endswith(".jar"):
            return [(url, lambda: self._add_bytes(url, self.downloader.fetch(url)))]
        data = self.downloader.fetch(url)
        if data.startswith(_ZIP_START):
            return [(url, partial(self._add_bytes, url, data))]
        return self._list_jobs(parse_panel(url, data))

    def _list_jobs(self, panel: Panel) -> Sequence[tuple[str, Callable[[], list[Addition]]]]:
        if not any(entry.url for entry in panel.entries):
            raise InputError(f"{panel.name} has no links. A participants list has lines of `name version,URL`.")
        return [(entry.name, partial(self._add_listed, entry)) for entry in panel.entries]

    def _add_path(self, path: Path) -> list[Addition]:
        return self._shelve(package(path, self.robocode))

    def _add_listed(self, entry: Entry) -> list[Addition]:
        if not self.replace:
            classname, _, version = entry.name.partition(" ")
            with suppress(InputError):
                robots_in(self._place(classname, version))
                return [Addition(entry.name, "present")]
        if not entry.url:
            raise InputError("The list has no link for it. Find its jar and add that.")
        return self._add_bytes(entry.url, self.downloader.fetch(entry.url), entry.name)

    def _add_bytes(self, url: str, data: bytes, wanted: str | None = None) -> list[Addition]:
        if not data.startswith(_ZIP_START):
            raise InputError(f"{url} gave a web page or other file, not a jar.")
        with tempfile.TemporaryDirectory(prefix="qbot-") as scratch:
            jar = Path(scratch, "download.jar")
            jar.write_bytes(data)
            try:
                robots = robots_in(jar)
            except InputError as error:
                raise InputError(str(error).replace(str(jar), url)) from None
            # A listed link may add only the robot that it is listed for.
            chosen = [robot for robot in robots if wanted in (None, robot.name, robot.classname)]
            if not chosen:
                raise InputError(f"{url} holds {robots[0].name}, not {wanted}.")
            return self._shelve(chosen)

    def _shelve(self, robots: list[JavaRobot]) -> list[Addition]:
        """Each robot gets a copy of the jar under its own name, by which it is found without opening any."""
        data = robots[0].jar.read_bytes()
        if len(data) * len(robots) > 10 * MAX_BYTES:
            raise InputError(f"It holds {len(robots):,} robots, too many for a jar of its size. Use --robots.")
        with self._writing:
            return [self._put(robot, data) for robot in robots]

    def _put(self, robot: JavaRobot, data: bytes) -> Addition:
        place = self._place(robot.classname, robot.version)
        taken = place.exists()
        if taken and place.read_bytes() == data:
            return Addition(robot.name, "present")
        if taken and not self.replace:
            return Addition(robot.name, "failed", "The library has another build of it. Give --replace.")
        with replacing(place) as file:
            file.write(data)
        return Addition(robot.name, "replaced" if taken else "added")

    def _place(self, classname: str, version: str) -> Path:
        name = f"{classname}_{version}" if version else classname
        # The jar chose these names, and they must not lead out of the folder.
        safe = re.sub(r"[^A-Za-z0-9_.$+-]|^\.", "-", name)[:150]
        if safe != name:
            safe += f"-{digest([name.encode(errors='replace')])[:8]}"
        return self.folder / f"{safe}.jar"


def _attempt(job: Job) -> tuple[Job, list[Addition]]:
    try:
        return job, job.run()
    except InputError as error:
        return job, [Addition(job.name, "failed", str(error))]


def _fail(error: InputError) -> list[Addition]:
    raise error
