"""Tasks for workers, and rumbles made without them."""

import os
import signal
import time
from array import array
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from qbot.errors import QbotError
from qbot.game.results import RobotResult, Score
from qbot.game.spec import BattleSpec
from qbot.library.listings import Entry
from qbot.roster import Partner
from qbot.rumble.grounds import Grounds
from qbot.rumble.matches import Match, Outcome
from qbot.rumble.referee import Played
from qbot.rumble.schedules import Fixture
from qbot.rumble.scores import Bout, Pairing
from qbot.rumble.workers import Pool


class InlinePool(Pool):
    """Runs each task at once on the tests' shared engine, which spares a JVM for every rumble."""

    size = 1

    def __init__(self, engine):
        self.engine = engine
        self.tasks = []

    def submit(self, task, limit=None):
        self.tasks.append(task)
        future = Future()
        try:
            future.set_result(task(self.engine))
        except QbotError as error:
            future.set_exception(error)
        return future

    def close(self):
        pass


@dataclass(frozen=True)
class InlineGrounds(Grounds):
    pool: Pool | None = None

    def _pool(self):
        return self.pool


def battle(*round_scores, season=0):
    """A battle in which each robot made these scores, round by round."""
    rounds = list(zip(*round_scores, strict=True))
    totals = [
        Score(bullet_damage=sum(scores), firsts=sum(row[place] == max(row) for row in rounds))
        for place, scores in enumerate(round_scores)
    ]
    results = tuple(RobotResult.of(f"r{place}", total, totals, 0, None) for place, total in enumerate(totals))
    match = Match(tuple(Partner(row.name) for row in results), BattleSpec(len(rounds), season))
    return Played(Fixture(season, match), Outcome(results, tuple(array("d", s) for s in round_scores), 100, 0.5))


def pairing(name, *battles, rating=None, place=1):
    return Pairing(name, Entry(name, rating), [Bout(played, 0, place) for played in battles])


@dataclass(frozen=True)
class NoEngine:
    """A venue for tests of the workers themselves."""

    timeout: float = 0.1

    def open(self):
        return Path(os.devnull).open()


def whereabouts(engine):
    print("A task may print.")
    return os.getpid(), id(engine), os.sched_getaffinity(0)


def meet(folder, count, engine):
    """Returns only once `count` workers are in it together."""
    (folder / str(os.getpid())).touch()
    while len(list(folder.iterdir())) < count:
        time.sleep(0.01)
    return whereabouts(engine)


def misbehave(how, log, times, engine):
    """Fails in that way on its first `times` tries, and returns the number of tries."""
    with log.open("a") as file:
        file.write(f"{os.getpid()}\n")
    tries = len(log.read_text().split())
    if tries <= times:
        if how == "raise":
            raise ValueError("a bug in the task")
        if how == "sleep":
            time.sleep(600)
        if how == "spin":
            sum(range(10**15))  # holds the interpreter, as compiled code does
        os.kill(os.getpid(), getattr(signal, how))
    return tries


def has_ended(process):
    import psutil

    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
