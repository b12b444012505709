import json
import zipfile

import numpy as np
import pytest

from qbot.errors import InputError
from qbot.learning import models
from qbot.learning.models import Model, load_model, save_model, sole_writer

MODEL = Model("toy", {"tau": "20"}, {"weights": np.arange(500.0)}, {"runs": []})


@pytest.fixture
def path(tmp_path):
    save_model(MODEL, tmp_path / "model [1].npz")
    return tmp_path / "model [1].npz"


def write_header(path, **changes):
    header = {"format": 1, "brain": "toy", "settings": {}, "notes": {}} | changes
    np.savez(path, qbot=np.frombuffer(json.dumps(header).encode(), np.uint8))


def test_round_trip(path):
    model = load_model(path)
    assert (model.brain, model.settings, model.notes) == ("toy", {"tau": "20"}, {"runs": []})
    assert model.arrays["weights"].tolist() == list(range(500))


def test_every_truncation_is_refused(path):
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="truncated"):
            load_model(path)


def test_a_changed_byte_is_refused_or_harmless(path):
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            model = load_model(path)
        except InputError:
            continue
        assert all(array.tolist() == list(range(500)) for array in model.arrays.values())


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: np.savez(path, weights=np.zeros(3)), "not a Qbot model"),
        (lambda path: np.savez(path, qbot=np.array([{"pickled": 1}])), "not a Qbot model"),
        (lambda path: path.write_text("weights = 1"), "not a Qbot model"),
        (lambda path: write_header(path, format=3), "Upgrade Qbot"),
        (lambda path: write_header(path, settings={"tau": 20}), "malformed"),
        (lambda path: path.unlink(), "no model file"),
    ],
)
def test_foreign_and_newer_files(path, write, cause):
    write(path)
    with pytest.raises(InputError, match=cause):
        load_model(path)


def test_an_archive_that_unpacks_too_far(path, monkeypatch):
    monkeypatch.setattr(models, "MAX_BYTES", 2**20)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.npy", bytes(2**20))
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        load_model(path)


def test_nan_never_replaces_a_model(path):
    before = path.read_bytes()
    with pytest.raises(InputError, match="not finite"):
        save_model(Model("toy", {}, {"weights": np.array([np.nan])}), path)
    assert path.read_bytes() == before


def test_one_writer_by_whatever_name(path):
    link = path.with_name("link.npz")
    link.symlink_to(path)
    draft = path.with_name(f".{path.name}.0123abcd.part")
    draft.touch()
    with sole_writer(path), pytest.raises(InputError, match="Another process is training"), sole_writer(link):
        pass
    with sole_writer(link):
        assert not draft.exists()
