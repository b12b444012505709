import pytest

from qbot import InputError
from qbot.containers.mounts import inputs_named, output_trays


def test_only_what_the_command_names_is_mounted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"bot.py": "import math, aim", "aim.py": "from maths.x import y", "maths/x.py": "", "a.npz": ""}
    files |= {"panel.txt": "sample.Walls\nlisted.jar\nsecret.txt", "listed.jar": "", "jars/b.jar": ""}
    for name, text in (files | {"secret.txt": "", "other.py": ""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    arguments = [
        "--robot",
        "bot.py:Bot",
        "thesis:tau=4,model=a.npz",
        "--panel=panel.txt",
        "--robots",
        "jars",
        "jars/b.jar",
    ]
    expected = {"bot.py", "aim.py", "maths", "a.npz", "panel.txt", "listed.jar", "jars"}
    assert inputs_named(arguments) == {tmp_path / name for name in expected}


def test_outputs_come_home_even_after_an_interruption(tmp_path):
    (model := tmp_path / "m.npz").write_text("old")
    with pytest.raises(KeyboardInterrupt), output_trays([model, tmp_path / "unwritten"], set()) as trays:
        assert (trays[tmp_path] / "m.npz").read_text() == "old"
        (trays[tmp_path] / "m.npz").write_text("new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("m.npz", "new")]


def test_a_file_that_changed_meanwhile_is_not_overwritten(tmp_path):
    model = tmp_path / "m.npz"
    with pytest.raises(InputError, match="changed while"), output_trays([model], set()) as trays:
        (trays[tmp_path] / "m.npz").write_text("container's")
        model.write_text("someone else's")
        with pytest.raises(InputError, match="Another qbot"), output_trays([model], set()):
            pass
    assert (model.read_text(), (trays[tmp_path] / "m.npz").read_text()) == ("someone else's", "container's")


def test_no_container_engine_is_a_clear_error(qbot):
    done = qbot("fight", "sample.Walls", "--docker", env={"DOCKER_HOST": "unix:///nonexistent"})
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert "No container engine answers" in done.stderr
