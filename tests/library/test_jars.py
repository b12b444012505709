import io
import os
import shutil
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qbot.errors import InputError
from qbot.library.catalog import Catalog
from qbot.library.classfile import read_class
from qbot.library.jars import pack_entries, properties_file, read_entries, robots_in
from qbot.library.packaging import package
from rogues import write_robot


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """A robot by way of its own abstract class, with a long and a double among its constants."""
    folder = tmp_path_factory.mktemp("project") / "my" / "bots"
    folder.mkdir(parents=True)
    (folder / "Base.java").write_text("package my.bots; public abstract class Base extends robocode.Robot {}")
    source = "// by Jürgen\r\npackage my.bots;\r\npublic class Bot extends Base { long a = 1L << 40; double b = 0.3; }"
    (folder / "Bot.java").write_bytes(b"\xef\xbb\xbf" + source.encode("latin-1"))
    (folder / "Unrelated.java").write_text("package my.bots; not Java")
    (robot,) = package(folder / "Bot.java")
    assert sorted(file.name for file in folder.iterdir()) == ["Base.java", "Bot.java", "Unrelated.java"]
    return read_entries(robot.jar)


def versioned(folder, compiled, version, name=None):
    jar = folder / (name or f"my.bots.Bot_{version}.jar")
    jar.write_bytes(pack_entries(compiled | {"my/bots/Bot.properties": properties_file("my.bots.Bot", version)}))
    return jar


def test_a_class_file_gives_its_name_and_parents(compiled):
    assert read_class(compiled["my/bots/Bot.class"])[:3] == ("my.bots.Bot", ("my.bots.Base",), True)
    assert read_class(compiled["my/bots/Base.class"])[:3] == ("my.bots.Base", ("robocode.Robot",), False)


@given(cut=st.integers(0, 400), at=st.integers(0, 400), byte=st.integers(0, 255))
def test_a_damaged_class_file_raises_only_value_error(compiled, cut, at, byte):
    data = bytearray(compiled["my/bots/Bot.class"])
    data[at % len(data)] = byte
    with suppress(ValueError):
        assert isinstance(read_class(bytes(data[:cut])).name, str)


def test_a_jar_without_properties_and_a_folder_of_classes_give_their_robot(compiled, tmp_path):
    classes = {name: data for name, data in compiled.items() if name.endswith(".class")}
    (tmp_path / "bare.jar").write_bytes(pack_entries(classes))
    shutil.unpack_archive(tmp_path / "bare.jar", tmp_path / "target/classes", "zip")
    for path in ("bare.jar", "target/classes", "target"):
        assert [robot.name for robot in package(tmp_path / path)] == ["my.bots.Bot"]


def test_a_source_newer_than_its_class_is_compiled_again(tmp_path):
    source = write_robot(tmp_path, "Bot", "ahead(1);")
    (old,) = package(tmp_path)
    source.with_suffix(".class").write_bytes(read_entries(old.jar)["rogue/Bot.class"])
    assert package(tmp_path) == [old]
    write_robot(tmp_path, "Bot", "ahead(2);")
    os.utime(source.with_suffix(".class"), (0, 0))
    assert package(tmp_path)[0].digest != old.digest


@pytest.mark.parametrize("entry", ["../x.data/evil", "a/../../evil", "/etc/evil", "..\\evil", "C:/evil"])
def test_an_entry_that_points_outside_is_refused(compiled, tmp_path, entry):
    (tmp_path / "slip.jar").write_bytes(pack_entries(compiled | {entry: b""}))
    with pytest.raises(InputError, match="points outside"):
        robots_in(tmp_path / "slip.jar")


def test_a_zip_bomb_is_refused_whether_or_not_it_admits_its_size(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("big", bytes(101_000_000))
    honest = packed.getvalue()
    lying = honest.replace((101_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    for data, message in ((honest, "too big"), (lying, "corrupt")):
        (tmp_path / "bomb.jar").write_bytes(data)
        with pytest.raises(InputError, match=message):
            robots_in(tmp_path / "bomb.jar")


def test_names_find_the_newest_or_the_asked_version(compiled, tmp_path):
    for version in ("1.9", "1.10", "0.1_beta"):
        versioned(tmp_path, compiled, version)
    versioned(tmp_path, compiled, "0.5", "download (1).jar")
    (tmp_path / "other.Broken_1.jar").write_text("not a jar")
    catalog = Catalog([tmp_path])
    asked = {"my.bots.Bot": "1.10", "my.bots.Bot*": "1.10", " my.bots.Bot  1.9* ": "1.9"}
    asked |= {"my.bots.Bot 0.1_beta": "0.1_beta", "my.bots.Bot 0.5": "0.5"}
    assert {name: catalog.find(name).version for name in asked} == asked
    assert catalog.find("sample.Interactive_v2").classname == "sample.Interactive_v2"
    with pytest.raises(InputError, match=r"Did you mean my\.bots\.Bot 1\."):
        catalog.find("my.bots.Bot 1.8")
    with pytest.raises(InputError, match=r"Did you mean sample\.Walls"):
        catalog.find("walls")
