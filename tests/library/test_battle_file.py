import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qbot import BattleSpec, InputError, Start
from qbot.library.battle_file import read_battle_file, read_starts

CLEAN = """#Battle Properties, by Jürgen
robocode.battleField.width=1000
robocode.battleField.height=900
robocode.battle.numRounds=7
robocode.battle.gunCoolingRate=0.2
robocode.battle.rules.inactivityTime=300
robocode.battle.hideEnemyNames=true
robocode.battle.sentryBorderSize=80
robocode.battle.selectedRobots=sample.Walls,abc.Shadow 3.83c,thesis:gun=circular,tau=40
robocode.battle.initialPositions=(50,60.5,90),(300,400,180)
"""
SPEC = BattleSpec(7, 1, 1000, 900, 0.2, 300, True, 80, (Start(50, 60.5, math.pi / 2), Start(300, 400, math.pi)))


def read(tmp_path, content):
    (tmp_path / "a.battle").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_battle_file(tmp_path / "a.battle", seed=1)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN.partition("\n")[2],
        CLEAN.encode("latin-1"),
        "My battle\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("robocode.battle.numRounds=", "  ROBOCODE.BATTLE.NUMROUNDS : ").replace("true", "TRUE"),
        CLEAN.replace("Walls,", "Walls ; ").replace("c,t", "c;t").replace("),(", "); ("),
        CLEAN.replace("Walls,", "Walls,\\\n    "),
    ],
)
def test_every_key_is_read_however_the_file_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == (["sample.Walls", "abc.Shadow 3.83c", "thesis:gun=circular,tau=40"], SPEC)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("=0.2", "=0,2"), "gunCoolingRate is '0,2'"),
        (CLEAN.replace("numRounds", "numRound"), "Did you mean robocode.battle.numRounds"),
        (CLEAN.replace("=1000", "=100"), "width must be"),
        (CLEAN.replace("(50,", "(fifty,"), "Cannot read the start"),
        (CLEAN.replace("=true", "=yes"), "true or false"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        ("", "selects no robots"),
        ("#" * 2_000_000, "no battle file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@given(st.integers(0, 10**6))
def test_unknown_positions_are_drawn_from_the_seed_and_never_overlap(seed):
    spec = BattleSpec(seed=seed, width=400, height=400)
    starts = read_starts("(200,?,?)" + ",(?,?,?)" * 5, spec)
    assert starts == read_starts("(200)" + "()" * 5, spec)
    assert BattleSpec(width=400, height=400, starts=starts).starts[0].x == 200
