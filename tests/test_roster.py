import pickle
import shutil

import pytest

from qbot import BrainError, InputError
from qbot.roster import Roster

BRAIN = """import qbot, tactics_helper
class Bot(qbot.Brain):
    table = []
    speed = tactics_helper.SPEED
    def act(self, obs): return qbot.Command()
"""


def write_brain(folder, speed):
    folder.mkdir(exist_ok=True)
    (folder / "tactics_helper.py").write_text(f"SPEED = {speed}\n")
    (folder / "bot.py").write_text(BRAIN)
    return folder / "bot.py"


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)


def test_two_versions_of_a_brain_keep_their_own_helpers(tmp_path):
    old, new = (Roster().find(write_brain(tmp_path / name, speed)) for name, speed in (("old", 1), ("new", 22)))
    assert [old.build().speed, new.build().speed, old.build().speed] == [1, 22, 1]
    assert old.fingerprint != new.fingerprint


@pytest.mark.parametrize("name", ["bot.py", "bot.py:Bot", "bot:Bot"])
def test_nothing_passes_from_one_build_to_the_next(tmp_path, monkeypatch, name):
    monkeypatch.chdir(write_brain(tmp_path, 1).parent)
    entrant = pickle.loads(pickle.dumps(Roster().find(name)))
    entrant.build().table.append("learned")
    assert entrant.build().table == []


def test_an_entrant_is_its_content_wherever_it_lies(tmp_path):
    entrant = Roster().find(write_brain(tmp_path / "here", 3))
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    moved = entrant.moved({file: tmp_path / "there" / file.name for file in entrant.files})
    assert [file.name for file in moved.files] == ["bot.py", "tactics_helper.py"]
    assert moved.fingerprint == entrant.fingerprint
    assert Roster().find("thesis:tau=40").fingerprint != Roster().find("thesis").fingerprint


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bot.py:Bots", "Name one of Bot"),
        ("missing.py", "does not exist"),
        ("missing.npz", "qbot train"),
        ("thesys:Bot", "built-in brains are"),
        ("thesis:circular", "key=value"),
        ("thesys", "Did you mean thesis"),
        ("sim.Walls", "--engine sim"),
        ("", "empty"),
    ],
)
def test_a_bad_name_gives_the_remedy(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(write_brain(tmp_path, 1).parent)
    with pytest.raises(InputError, match=message):
        Roster().find(name)


def test_a_brain_that_cannot_be_imported_shows_its_own_line(tmp_path):
    (tmp_path / "bad.py").write_text("\nimport no_such_module\n")
    with pytest.raises(BrainError, match=r'bad\.py", line 2'):
        Roster().find(tmp_path / "bad.py")
