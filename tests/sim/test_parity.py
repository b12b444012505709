"""The simulator against the real engine: live, and through recordings made by `benchmarks/parity.py --record`."""

import lzma
import math
import os
import secrets
from pathlib import Path

import pytest
from parity import compare, happenings, with_javas_trigonometry
from transcripts import Mismatch, Transcript, largest_gap, load, replay, seats

import qbot
from qbot import Command

VERSIONS = ["1.9.3.9", "1.9.4.7"]


def recording(version):
    return load(Path(__file__).with_name(f"robocode-{version}.json.xz"))


@pytest.mark.parametrize("version", VERSIONS)
def test_recorded_rounds_replay_without_java(version):
    rounds, shown = recording(version), set()
    for expected in rounds:
        assert largest_gap(expected, replay(qbot.Simulator(version), expected)) < 1e-7
        shown |= set(happenings(expected))
    assert shown >= {"BulletHitBullet", "HitRobot", "corner hits", "melee rounds", "rounds with no survivor"}


@pytest.mark.parametrize(("version", "other"), [VERSIONS, VERSIONS[::-1]])
def test_the_other_versions_physics_is_caught(version, other):
    with pytest.raises(Mismatch, match=r"turn \d+"):
        for expected in recording(version):
            largest_gap(expected, replay(qbot.Simulator(other), expected))


def test_a_small_error_in_a_late_turn_is_caught():
    expected = recording(VERSIONS[0])[0]
    picture = expected.pictures[-1]
    nudged = picture._replace(robots=(picture.robots[0]._replace(x=picture.robots[0].x + 2e-6), *picture.robots[1:]))
    with pytest.raises(Mismatch, match=r"robots\.0\.x"):
        largest_gap(expected, expected._replace(pictures=[*expected.pictures[:-1], nudged]))


def test_a_newer_recording_is_refused(tmp_path):
    (tmp_path / "new").write_bytes(lzma.compress(b'{"format": 2}'))
    with pytest.raises(ValueError, match="format 2"):
        load(tmp_path / "new")


def test_a_few_live_rounds_match(robocode_engine):
    tally = compare(robocode_engine, turns=4000, seed=0, rounds=2)
    assert (tally.unexplained, tally.trigonometry) == ([], [])
    assert tally.counts["melee rounds"]


@pytest.mark.slow
@pytest.mark.parametrize("version", [None, "1.9.4.7"])
def test_a_fresh_slice_matches(version):
    """A failure names its seed; QBOT_PARITY_SEED repeats it."""
    seed = int(os.environ.get("QBOT_PARITY_SEED") or secrets.randbits(30))
    with qbot.Robocode(version) as robocode:
        tally = compare(robocode, turns=20_000, seed=seed, rounds=3)
    assert tally.unexplained == []
    assert tally.turns >= 20_000


@pytest.mark.parametrize("heading", [turn * math.pi / 4 for turn in range(8)])
def test_beams_and_bullets_that_graze_a_box_are_decided_alike(robocode_engine, heading):
    """Nine robots stand with their corners and sides exactly on lines through the tenth."""
    around = [(18, 90), (72, 108), (108, -18), (144, -108), (-18, -126), (-90, -54), (-144, 18), (-108, 72), (0, 144)]
    starts = [(198, 198, heading), *((198 + x, 198 + y, heading) for x, y in around)]
    spec = qbot.BattleSpec(1, 0, 400, 400, gun_cooling_rate=3, starts=starts)
    eighth = math.pi / 4
    plan = [Command(scan=True, fire=1), *[Command(radar=eighth)] * 8, *[Command(radar=-eighth)] * 8]
    plan += [Command(gun=eighth, scan=True), Command(), Command(), Command(fire=1)] * 8

    def observations(engine):
        with engine.start(spec, seats(10)) as battle:
            seen = [battle.start_round(), *(battle.step([command] * 10) for command in plan)]
        return Transcript(engine.version, spec, 0, [], seen, [None] * len(seen), [])

    assert largest_gap(observations(robocode_engine), observations(qbot.Simulator())) < 1e-9


@pytest.mark.slow
def test_javas_trigonometry_excuses_no_other_fault():
    shortest = min(recording(VERSIONS[0]), key=lambda transcript: len(transcript.pictures))
    assert with_javas_trigonometry(shortest) == ""
    assert "still differs" in with_javas_trigonometry(shortest._replace(commands=shortest.commands[:50]))
