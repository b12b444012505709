"""Where a rumble is played and its results are kept."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from qbot.arena import Venue
from qbot.engines.engine import DEFAULT_TIMEOUT
from qbot.errors import InputError
from qbot.files import bundled, cache_folder, digest
from qbot.roster import Entrant
from qbot.rumble.referee import Referee
from qbot.rumble.store import FORMAT_VERSION, Store
from qbot.rumble.workers import Pool, Workers
from qbot.toolchain.robocode import find_robocode

MAX_BATTLES = 1_000_000
_TIMEOUTS_PER_ROUND = 3
"""A battle is given up once its rounds average this many timeouts, as when a robot dawdles over every turn."""

Progress = Callable[[int], AbstractContextManager[Callable[[], object]]]
"""Given the number of battles to come, yields what to call after each."""


def _silent(_: int) -> AbstractContextManager[Callable[[], object]]:
    return nullcontext(lambda: None)


@dataclass(frozen=True)
class Grounds:
    """With no `db`, battles are kept in the cache only until their run is over, so that it can be resumed."""

    venue: Venue = field(default_factory=Venue)
    workers: int | None = None
    scheduler: str | None = None
    db: Path | None = None
    retry_invalid: bool = False
    progress: Progress = _silent

    @contextmanager
    def open(self, ours: Collection[Entrant], battles: int) -> Iterator[Referee]:
        if battles > MAX_BATTLES:
            raise InputError(
                f"That is {battles:,} battles, and the limit is {MAX_BATTLES:,}. Use --sample or fewer seasons."
            )
        timeout = self.venue.timeout
        round_limit = timeout and _TIMEOUTS_PER_ROUND * max(timeout, DEFAULT_TIMEOUT)
        with self._store() as store, self._pool() as pool, self.progress(battles) as advance:
            referee = Referee(pool, store, ours, round_limit, self.retry_invalid, advance)
            yield referee
            if self.db is None:
                store.forget(referee.keys)

    def _store(self) -> Store:
        path = self.db or cache_folder() / f"unfinished-{FORMAT_VERSION}.sqlite"
        if self.db is None:
            path.parent.mkdir(parents=True, exist_ok=True)
        venue = self.venue
        code = source_digest("engines", "game")
        conditions = repr((code, _robocode_build(venue), venue.timeout, venue.realtime))
        return Store(path, f"{venue.engine} {venue.version()}", conditions)

    def _pool(self) -> Pool:
        if self.scheduler is None:
            return Workers(self.venue, self.workers)
        if self.workers is not None:
            raise InputError("With --scheduler, the cluster's workers are used. Leave out --workers.")
        from qbot.rumble.cluster import Cluster

        return Cluster(self.scheduler, self.venue)


def source_digest(*packages: str) -> str:
    """Identifies those packages of Qbot, together with its Java."""
    python = (file for name in packages for file in sorted((Path(__file__).parents[1] / name).rglob("*.py")))
    java = (file for name in ("java-bridge", "robots") for file in sorted(bundled(name).rglob("*.java")))
    return digest(file.read_bytes().replace(b"\r\n", b"\n") for file in (*python, *java))


def _robocode_build(venue: Venue) -> str:
    """Tells apart two builds that give one version. Maven's is pinned by checksums."""
    libs = find_robocode(venue.robocode).libs if venue.engine == "robocode" else None
    return digest(jar.read_bytes() for jar in sorted(libs.glob("robocode*.jar"))) if libs else ""
