"""What only the real engine does. What both engines do is in tests/contract."""

import os
import sys
import time
from dataclasses import replace

import psutil
import pytest

import qbot
from qbot import events
from qbot.engines.battle import Seat
from qbot.engines.cores import own_core
from qbot.library.jars import pack_entries, read_entries, robots_in


class Spinner(qbot.Brain):
    def __init__(self):
        self.seen, self.rounds = [], []

    def act(self, obs):
        self.seen.append(obs)
        return qbot.Command(ahead=100, turn=0.1, radar=1.0, fire=1.0 if obs.scans else None)

    def end_round(self, result):
        self.rounds.append(result)


class Consoles(qbot.Spectator):
    console = True

    def __init__(self):
        self.text = ""

    def after_round(self, battle, result):
        self.text += "".join(standing.console for standing in battle.standings)


def scores(result):
    return result.turns, result.results


def test_a_seed_repeats_a_battle_even_against_math_random(robocode_engine, rogues):
    first, again, other = (robocode_engine.fight(Spinner(), rogues["Gambler"], rounds=2, seed=s) for s in (5, 5, 6))
    assert scores(first) == scores(again) != scores(other)


def test_different_entrants_meet_the_same_starts(robocode_engine):
    def starts(opponent):
        brain = Spinner()
        robocode_engine.fight(brain, opponent, rounds=3, seed=2)
        return [obs[2:5] for obs in brain.seen if obs.time == 0]

    assert starts("sample.Fire") == starts("sample.RamFire")
    assert len(set(starts("sample.Fire"))) == 3


def test_a_fixed_start_holds_where_an_opponent_ended_the_last_round(robocode_engine):
    # RamFire ends each round against the duck, on top of its start.
    class Duck(Spinner):
        def act(self, obs):
            self.seen.append(obs)
            return qbot.Command()

    duck = Duck()
    robocode_engine.fight(duck, "sample.RamFire", rounds=3, starts=[(100, 100, 1.0), (400, 300, 0)])
    assert [obs[2:5] for obs in duck.seen if obs.time == 0] == [(100, 100, 1.0)] * 3


def test_ten_robots_with_three_brains(robocode_engine):
    brains = [Spinner() for _ in range(3)]
    java = ["sample.Crazy", "sample.Fire", "sample.Walls", "sample.Tracker", *["sample.SpinBot"] * 3]
    result = robocode_engine.fight(brains[0], *java[:4], *brains[1:], *java[4:], rounds=1, width=1000, height=1000)
    assert [row.name for row in result.results][4:8] == [
        "sample.Tracker",
        "Spinner (2)",
        "Spinner (3)",
        "sample.SpinBot (1)",
    ]
    assert sum(row.share for row in result.results) == pytest.approx(100)
    for brain in brains:
        assert [obs.time for obs in brain.seen] == list(range(len(brain.seen)))
        assert brain.seen[0].others == 9
        assert len(brain.rounds) == 1


def test_bullet_ids_tie_each_outcome_to_its_shot(robocode_engine):
    brain = Spinner()
    robocode_engine.fight(brain, "sample.TrackFire", rounds=1, seed=1)
    seen = [event for obs in brain.seen for event in obs.events]
    fired = {e.bullet.id: e.bullet for e in seen if isinstance(e, events.BulletFired)}
    ended = [e.bullet for e in seen if isinstance(e, events.BulletHit | events.BulletMissed)]
    assert list(fired) == list(range(1, len(fired) + 1))
    assert ended
    assert all(bullet.heading == fired[bullet.id].heading for bullet in ended)
    assert {e.bullet.id for e in seen if isinstance(e, events.HitByBullet)} == {None}


def test_a_brain_may_sit_out_the_turns_after_its_victory(robocode_engine):
    class Keen(Spinner):
        def act(self, obs):
            super().act(obs)
            return qbot.Command(fire=3 if obs.others else None)

    keen, retiring = Keen(), Keen()
    retiring.plays_on = False
    settings = {"rounds": 3, "seed": 4, "starts": [(100, 100, 0), (100, 300, 0)]}
    results = [robocode_engine.fight(brain, "sample.SittingDuck", **settings) for brain in (keen, retiring)]
    wins = sum(result.won for result in keen.rounds)
    assert wins == 3
    assert [row.score for row in results[0].results] == [row.score for row in results[1].results]
    assert len(keen.seen) - len(retiring.seen) == 121 * wins


def test_a_brain_speaks_on_its_console_even_at_length(robocode_engine):
    class Talker(qbot.Brain):
        def act(self, obs):
            notes = {"say": "héllo", "colors": qbot.Colors(body=0xFF0000), "debug": {"long": "x" * 50_000}}
            return qbot.Command(**notes) if obs.time == 3 else qbot.Command()

    consoles = Consoles()
    robocode_engine.fight(Talker(), "sample.TrackFire", rounds=1, spectators=[consoles])
    assert consoles.text.count("héllo\n") == 1


def test_one_jvm_serves_many_battles_and_abandoned_ones(robocode_engine):
    robocode_engine.fight("sample.Fire", "sample.SittingDuck", rounds=1)
    jvm = psutil.Process(robocode_engine.pid)
    for turns in (0, 1, 40):
        battle = robocode_engine.start(qbot.BattleSpec(rounds=5), [Seat("a"), "sample.Walls"])
        battle.start_round()
        for _ in range(turns):
            battle.step([qbot.Command(ahead=10)])
    battle.close()
    with pytest.raises(qbot.EngineError, match="after 0 of 5 rounds"):
        battle.result()
    assert robocode_engine.fight("sample.Fire", "sample.SittingDuck", rounds=1).results[0].firsts == 1
    assert robocode_engine.pid == jvm.pid


def test_saved_data_lasts_a_battle_and_no_longer(robocode_engine, rogues):
    for _ in range(2):
        consoles = Consoles()
        robocode_engine.fight(rogues["Diarist"], "sample.TrackFire", rounds=2, spectators=[consoles])
        assert [line for line in consoles.text.splitlines() if "diary" in line] == ["diary 0", "diary 1"]


def test_a_robot_that_is_slow_to_start_misses_nothing(robocode_engine, rogues):
    result = robocode_engine.fight(rogues["Dawdler"], "sample.TrackFire", rounds=1)
    assert (result.results[0].violation, result.results[0].skipped_turns) == (None, 0)


def test_a_robot_that_throws_at_once_is_disabled_and_the_battle_goes_on(robocode_engine, rogues):
    result = robocode_engine.fight("sample.TrackFire", rogues["Thrower"], rounds=2)
    assert (result.results[0].firsts, result.results[1].violation) == (2, None)


def test_two_builds_with_one_name_stay_apart(robocode_engine, rogues, tmp_path):
    gambler = rogues["Gambler"]
    entries = read_entries(gambler.jar)
    entries["rogue/Gambler.class"] = entries["rogue/Snoop.class"].replace(b"\0\x0brogue/Snoop", b"\0\x0drogue/Gambler")
    (tmp_path / "twin.jar").write_bytes(pack_entries(entries))
    twin = next(robot for robot in robots_in(tmp_path / "twin.jar") if robot.name == gambler.name)
    consoles = Consoles()
    result = robocode_engine.fight(gambler, twin, rounds=1, spectators=[consoles])
    assert [row.name for row in result.results] == ["rogue.Gambler (1)", "rogue.Gambler (2)"]
    assert consoles.text.count("properties ") == 1


def test_the_watchdog_does_not_time_the_pause_between_steps():
    with qbot.Robocode(timeout=1) as engine, engine.start(qbot.BattleSpec(), [Seat("a"), "sample.Walls"]) as battle:
        battle.start_round()
        battle.step([qbot.Command()])
        time.sleep(2.2)
        assert battle.step([qbot.Command()])[0].time == 2


@pytest.mark.slow
def test_real_time_skips_the_turns_of_a_slow_brain():
    class Dozy(Spinner):
        def act(self, obs):
            if obs.time == 20:
                time.sleep(0.06)
            return super().act(obs)

    brain = Dozy()
    with qbot.Robocode(realtime=True) as engine:
        row = engine.fight(brain, "sample.Walls", rounds=1).results[0]
    told = [e.turn for obs in brain.seen for e in obs.events if isinstance(e, events.SkippedTurn)]
    assert row.skipped_turns > 0
    assert 21 in told or row.violation


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is pinned")
def test_the_callers_thread_is_left_as_it_was(robocode_engine):
    before = os.sched_getaffinity(0)

    class Checker(Spinner):
        def end_round(self, result):
            self.cores = os.sched_getaffinity(0)

    brain = Checker()
    robocode_engine.fight(brain, "sample.TrackFire", rounds=1)
    assert brain.cores == before
    with own_core():
        assert len(os.sched_getaffinity(0)) == 1
    assert os.sched_getaffinity(0) == before


def test_a_vanished_jar_is_the_robots_fault(robocode_engine, rogues, tmp_path):
    gone = replace(rogues["Gambler"], jar=tmp_path / "gone.jar", digest="gone")
    with pytest.raises(qbot.RobotError, match=r"rogue\.Gambler cannot fight.*gone\.jar") as caught:
        robocode_engine.fight("sample.Walls", gone)
    assert caught.value.index == 1
