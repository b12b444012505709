"""Results in SQLite, committed battle by battle."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Self

from qbot.errors import InputError, QbotError
from qbot.game.results import RobotResult
from qbot.rumble.matches import Match, Outcome

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"Qbot", "big")

_SCHEMA = """
CREATE TABLE battles (
    key TEXT PRIMARY KEY,  -- a digest of the engine, the rules, the seed and the robots' content
    played TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    engine TEXT NOT NULL,
    rules TEXT NOT NULL,  -- JSON
    turns INTEGER NOT NULL,
    seconds REAL NOT NULL
);
CREATE TABLE robots (
    battle TEXT NOT NULL REFERENCES battles ON DELETE CASCADE,
    place INTEGER NOT NULL,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    result TEXT,  -- JSON: Robocode's score columns. NULL in a spoiled battle
    round_scores TEXT,  -- JSON
    fault TEXT,  -- how this robot spoiled the battle
    PRIMARY KEY (battle, place)
)"""


class StoreError(QbotError):
    """Results could not be read or saved."""


class Store:
    """The battles of one engine in a database file, which may also hold those of others.

    `engine` is its name for people; `conditions` is whatever else about it can change a result.
    """

    def __init__(self, path: Path, engine: str, conditions: str) -> None:
        self.path = path
        self._engine, self._conditions = engine, conditions
        try:
            self._db = sqlite3.connect(path.absolute(), timeout=60, isolation_level=None)
        except sqlite3.Error as error:
            raise InputError(f"{path} cannot be opened as a results database: {error}.") from None
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    def key(self, match: Match) -> str:
        robots = [entrant.fingerprint for entrant in match.entrants]
        identity = json.dumps([self._engine, self._conditions, asdict(match.spec), robots], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()

    def get(self, key: str) -> Outcome | None:
        with self._explained():
            rows = self._db.execute(
                "SELECT turns, seconds, result, round_scores, fault FROM battles JOIN robots ON battle = key"
                " WHERE key = ? ORDER BY place",
                (key,),
            ).fetchall()
        if not rows:
            return None
        turns, seconds, results, round_scores, faults = zip(*rows, strict=True)
        if any(faults):
            return Outcome(faults={place: fault for place, fault in enumerate(faults) if fault})
        return Outcome(
            tuple(RobotResult(**json.loads(result)) for result in results),
            tuple(array("d", json.loads(scores)) for scores in round_scores),
            turns[0],
            seconds[0],
        )

    def put(self, match: Match, outcome: Outcome) -> None:
        key = self.key(match)
        with self._explained(), self._transaction():
            self._db.execute("DELETE FROM battles WHERE key = ?", (key,))
            self._db.execute(
                "INSERT INTO battles (key, engine, rules, turns, seconds) VALUES (?, ?, ?, ?, ?)",
                (key, self._engine, json.dumps(asdict(match.spec)), outcome.turns, outcome.seconds),
            )
            for place, entrant in enumerate(match.entrants):
                result = scores = None
                if outcome.results:
                    result = json.dumps(asdict(outcome.results[place]))
                    scores = json.dumps(list(outcome.round_scores[place]))
                self._db.execute(
                    "INSERT INTO robots VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (key, place, entrant.name, entrant.fingerprint, result, scores, outcome.faults.get(place)),
                )

    def forget(self, keys: Iterable[str]) -> None:
        with self._explained(), self._transaction():
            self._db.executemany("DELETE FROM battles WHERE key = ?", ((key,) for key in keys))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def _prepare(self) -> None:
        with self._explained():
            self._db.execute("PRAGMA foreign_keys = ON")
            with self._transaction():
                if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    for statement in _SCHEMA.split(";"):
                        self._db.execute(statement)
                    self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            (application,) = self._db.execute("PRAGMA application_id").fetchone()
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if application != _APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database. Give --db a new file.")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} is in format {version}, and this Qbot reads up to {FORMAT_VERSION}. "
                "Upgrade Qbot, or give --db a new file."
            )

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._db:
            # Taking the write lock at once lets two runs on one file wait for each other, not fail.
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"Results cannot be saved in {self.path}: {error}. The battles already there are safe: "
                "make room or mend the cause, and run the same command again."
            ) from None
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} is not a sound results database ({error}). Give --db a new file.") from None
