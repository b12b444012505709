"""Whole rumbles on the real engine, less the worker processes."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from qbot.arena import Venue
from qbot.errors import EngineError, InputError
from qbot.game.spec import BattleSpec
from qbot.library.panels import parse_panel
from qbot.reports.records import comparison_json, rumble_json
from qbot.roster import Partner, Roster
from qbot.rumble import schedules
from qbot.rumble.comparison import compare
from qbot.rumble.matches import Match
from qbot.rumble.opposition import Opposition
from qbot.rumble.referee import EntrantFailed
from qbot.rumble.store import Store, StoreError
from qbot.rumble.tournament import Gate, run_gauntlet, run_round_robin
from qbot.rumble.workers import WorkerLost
from rogues import write_robot
from rumbles import InlineGrounds, InlinePool, battle

ROSTER = Roster()
BRAIN = "import qbot\nclass Mine(qbot.Brain):\n    def act(self, obs):\n        return {}\n"


@pytest.fixture
def grounds(robocode_engine, tmp_path):
    return InlineGrounds(db=tmp_path / "results.db", pool=InlinePool(robocode_engine))


def against(*lines, rounds=1, **settings):
    panel = parse_panel("panel", "\n".join(map(str, lines)).encode())
    return Opposition.of(panel, ROSTER, rounds=rounds, **settings)


def shares(rumble):
    return {pairing.opponent.split()[0]: pairing.share for pairing in rumble.standing.pairings}


class Broken:
    """An engine that fails in battles with one robot, or in all."""

    def __init__(self, engine, error, classname=""):
        self.engine, self.error, self.classname = engine, error, classname

    def fight(self, *robots, **settings):
        if robots[1].classname.startswith(self.classname):
            raise self.error
        return self.engine.fight(*robots, **settings)


def test_a_pairing_is_the_battle_that_its_seed_gives(grounds, robocode_engine):
    rumble = run_gauntlet(ROSTER.find("sample.Fire"), against("sample.RamFire", rounds=3), grounds, seasons=2)
    (pairing,) = rumble.standing.pairings
    again = [robocode_engine.fight("sample.Fire", "sample.RamFire", rounds=3, seed=b.seed) for b in pairing.bouts]
    assert again[0].seed != again[1].seed
    assert rumble.standing.aps == pytest.approx((again[0].results[0].share + again[1].results[0].share) / 2)
    assert sum(pairing.bouts[0].battle.outcome.round_scores[0]) == pytest.approx(again[0].results[0].score, abs=0.6)


def test_the_default_rules_are_the_rumbles():
    assert against("sample.Fire", rounds=None).rules == BattleSpec(35, 0, 800, 600)
    assert against("sample.Fire", rounds=None, melee=True).rules == BattleSpec(35, 0, 1000, 1000)


def test_stored_battles_are_reused_until_something_changes(grounds, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(BRAIN.format("qbot.Command()"))

    def new_battles(grounds=grounds, seasons=1, **settings):
        before = len(grounds.pool.tasks)
        rumble = run_gauntlet(ROSTER.find(file), against("sample.TrackFire", **settings), grounds, seasons)
        assert rumble.effort.battles - rumble.effort.reused == len(grounds.pool.tasks) - before
        return len(grounds.pool.tasks) - before

    assert [new_battles(), new_battles(), new_battles(seasons=2)] == [1, 0, 1]
    assert [new_battles(seed=5), new_battles(rounds=2)] == [1, 1]
    assert new_battles(replace(grounds, venue=Venue(realtime=True))) == 1
    assert new_battles(replace(grounds, venue=Venue("sim"))) == 1
    file.write_text(BRAIN.format("qbot.Command(turn=1)"))
    assert new_battles() == 1


def test_without_a_database_only_an_unfinished_run_is_reused(grounds, robocode_engine, tmp_path, monkeypatch):
    monkeypatch.setattr("qbot.rumble.grounds.cache_folder", lambda: tmp_path)
    robot, opposition = ROSTER.find("sample.TrackFire"), against("sample.Fire", "sample.Target", "sample.RamFire")
    interrupted = InlinePool(Broken(robocode_engine, KeyboardInterrupt(), "sample.RamFire"))
    with pytest.raises(KeyboardInterrupt):
        run_gauntlet(robot, opposition, replace(grounds, db=None, pool=interrupted))
    assert [run_gauntlet(robot, opposition, replace(grounds, db=None)).effort.reused for _ in range(2)] == [2, 0]


def test_a_brain_starts_each_battle_afresh(grounds, tmp_path):
    file = tmp_path / "mine.py"
    remembering = (
        "    met = []\n    def end_battle(self, result):\n        assert not self.met\n        self.met += [1]\n"
    )
    file.write_text(BRAIN.format("qbot.Command()") + remembering)
    assert run_gauntlet(ROSTER.find(file), against("sample.TrackFire"), grounds, seasons=2).effort.battles == 2


@pytest.mark.slow
def test_spoiled_battles_are_never_free_wins(grounds, tmp_path):
    banned = write_robot(tmp_path, "Banned", 'new java.io.FileOutputStream("mine").close();')
    (tmp_path / "corrupt.jar").write_bytes(b"PK junk")
    (tmp_path / "raises.py").write_text(BRAIN.format("1 / 0"))
    opposition = against(banned, "sample.Walls", "no.Such 1.0", tmp_path / "corrupt.jar", tmp_path / "raises.py")
    for _ in range(2):
        standing = run_gauntlet(ROSTER.find("sample.Fire"), opposition, grounds, seasons=3).standing
        assert [(p.opponent.split()[0], p.battles) for p in standing.pairings] == [("sample.Walls", 3)]
        reasons = dict(standing.invalid)
        assert "punished" in reasons["rogue.Banned"]
        assert "No robot is called" in reasons["no.Such 1.0"]
        assert "corrupt or not a jar" in reasons[str(tmp_path / "corrupt.jar")]
        assert "ZeroDivisionError" in reasons["Mine"]
        assert len(grounds.pool.tasks) == 5
    run_gauntlet(ROSTER.find("sample.Fire"), opposition, replace(grounds, retry_invalid=True))
    assert len(grounds.pool.tasks) == 7
    assert [len(gate.complaints(standing)) for gate in (Gate(), Gate(0), Gate(0, True), Gate(99))] == [0, 1, 0, 2]
    with pytest.raises(EntrantFailed, match=r"rogue.Banned failed against sample.Fire"):
        run_gauntlet(ROSTER.find(banned), against("sample.Fire"), grounds)


def test_our_own_failure_fails_the_run(grounds, tmp_path, robocode_engine):
    (tmp_path / "mine.py").write_text(BRAIN.format("1 / 0"))
    robot = ROSTER.find(tmp_path / "mine.py")
    with pytest.raises(EntrantFailed, match="ZeroDivisionError"):
        run_gauntlet(robot, against("sample.Fire"), grounds)
    crashing = InlinePool(Broken(robocode_engine, WorkerLost("It crashed.")))
    with pytest.raises(EntrantFailed, match="It crashed"):
        run_gauntlet(robot, against("sample.Fire"), replace(grounds, pool=crashing))


def test_a_robot_rebuilt_in_mid_run_is_not_scored_as_the_old_one(grounds, tmp_path):
    rewriting = "    def end_battle(self, result):\n        open(__file__, 'w').close()\n"
    (tmp_path / "mine.py").write_text(BRAIN.format("qbot.Command()") + rewriting)
    with pytest.raises(InputError, match="changed during the run"):
        run_gauntlet(ROSTER.find(tmp_path / "mine.py"), against("sample.TrackFire"), grounds)


def test_a_battle_cut_short_is_invalid_and_played_again_next_time(grounds, robocode_engine):
    robot, opposition = ROSTER.find("sample.TrackFire"), against("sample.Fire", "sample.Target")
    flaky = InlinePool(Broken(robocode_engine, EngineError("The JVM died."), "sample.Fire"))
    spoiled = run_gauntlet(robot, opposition, replace(grounds, pool=flaky))
    assert list(shares(spoiled)) == ["sample.Target"]
    assert "The JVM died." in spoiled.standing.invalid[0].reason
    assert list(shares(run_gauntlet(robot, opposition, grounds))) == ["sample.Fire", "sample.Target"]
    dead = InlinePool(Broken(robocode_engine, EngineError("No Java.")))
    with pytest.raises(EngineError, match="in a row"):
        run_gauntlet(robot, opposition, replace(grounds, pool=dead), seasons=100)


def test_a_round_robin(grounds):
    opposition = against("sample.SittingDuck", "sample.Fire", "sample.Fire 1.0", "sample.TrackFire", rounds=2)
    rumble = run_round_robin([ROSTER.find("sample.Fire")], opposition, grounds)
    assert rumble.effort.battles == 3
    assert [len(row.pairings) for row in rumble.table] == [2, 2, 2]
    assert sum(row.aps for row in rumble.table) == pytest.approx(150)
    assert rumble.table[-1].robot.startswith("sample.SittingDuck")
    assert rumble_json(rumble)["robot"].startswith("sample.Fire")


def test_melees_are_full_and_hold_everyone():
    guests = [Partner(f"r{number}") for number in range(20)]
    seasons = [[f.match.entrants for f in schedules.melees([Partner("us")], guests, BattleSpec(), s)] for s in (0, 1)]
    for lineups in seasons:
        assert [len(set(lineup)) for lineup in lineups] == [10, 10, 10]
        assert {robot for lineup in lineups for robot in lineup[1:]} == set(guests)
    assert seasons[0] != seasons[1]


def test_a_melee_is_played_again_without_the_robot_that_spoiled_it(grounds, tmp_path):
    (tmp_path / "raises.py").write_text(BRAIN.format("1 / 0"))
    opposition = against("sample.Walls", tmp_path / "raises.py", "sample.TrackFire", melee=True)
    standing = run_gauntlet(ROSTER.find("sample.SpinBot"), opposition, grounds).standing
    assert [len(match.entrants) for match in grounds.pool.tasks] == [4, 3]
    assert [item.opponent for item in standing.invalid] == ["Mine"]
    (bout,) = standing.pairings[0].bouts
    assert bout.theirs.name.startswith("sample.Walls")
    assert standing.pairings[0].share == 100 * bout.ours.score / (bout.ours.score + bout.theirs.score)


def test_a_challenge_sets_its_rules_and_scoring(grounds):
    lines = ("Guns", "BULLET_DAMAGE", "2 rounds", 500, 400, "Still {", "sample.SittingDuck", "}")
    record = rumble_json(run_gauntlet(ROSTER.find("sample.TrackFire"), against(*lines, rounds=None), grounds))
    assert (record["rounds"], record["field"]) == (2, [500, 400])
    assert record["challenge"]["groups"] == {"Still": pytest.approx(100, abs=1)}


def test_compare_pairs_the_seeds_and_stops_early(grounds):
    a, b = ROSTER.find("sample.SittingDuck"), ROSTER.find("sample.TrackFire")
    found = comparison_json(compare(a, b, against("sample.Fire", "sample.MyFirstRobot", rounds=2), grounds, 32))
    assert (found["verdict"], found["stopped_early"]) == ("weaker", True)
    assert found["difference"] == pytest.approx(found["a"]["aps"] - found["b"]["aps"])
    first, second = ([m.spec.seed for m in grounds.pool.tasks if m.entrants[0] is robot] for robot in (a, b))
    assert first == second
    assert len(set(first)) == 2 * found["seasons"]


def test_a_robot_is_no_different_from_itself(grounds):
    robot = ROSTER.find("sample.TrackFire")
    found = compare(robot, robot, against("sample.Fire"), grounds, 2)
    assert (found.verdict, found.difference.mean, found.effort.battles) == ("undecided", 0, 2)


def test_the_first_format_of_database_opens(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-1.sqlite"), tmp_path))
    with closing(sqlite3.connect(path)) as db:
        (key,) = db.execute("SELECT key FROM battles").fetchone()
    with Store(path, "robocode", "") as store:
        assert store.get(key) == battle([20, 10.5], [5, 5]).outcome


@pytest.mark.parametrize(
    ("sql", "complaint"),
    [("PRAGMA user_version = 2", "Upgrade Qbot"), ("PRAGMA application_id = 0", "another program"), (None, "sound")],
)
def test_other_files_are_refused_and_left_alone(sql, complaint, tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-1.sqlite"), tmp_path))
    if sql:
        with closing(sqlite3.connect(path)) as db:
            db.execute(sql)
    else:
        path.write_text("My notes, which are not a database.")
    before = path.read_bytes()
    with pytest.raises(InputError, match=complaint):
        Store(path, "robocode", "")
    assert path.read_bytes() == before


def test_a_full_disk_keeps_the_battles_before_it(tmp_path):
    fixture, outcome = battle([1.5] * 500, [2.5] * 500)
    matches = [Match(fixture.match.entrants, BattleSpec(500, seed)) for seed in range(50)]
    with Store(tmp_path / "results.db", "robocode", "") as store:
        store._db.execute("PRAGMA max_page_count = 12")
        with pytest.raises(StoreError, match="disk is full"):
            for match in matches:
                store.put(match, outcome)
    with Store(tmp_path / "results.db", "robocode", "") as store:
        saved = matches.index(match)
        assert saved > 0
        assert [store.get(store.key(each)) for each in matches] == [outcome] * saved + [None] * (50 - saved)
