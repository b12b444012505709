"""`qbot robots`. Every link is to a server that the test runs on loopback."""

import errno
import io
import json
import socket
import threading
import time
import zipfile
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from qbot.cli.main import run
from qbot.errors import InputError
from qbot.library.catalog import Catalog
from qbot.library.downloads import Downloader
from qbot.library.jars import pack_entries, properties_file
from rogues import wait_for, write_robot


def jar(classname, version="1.0", **extra):
    stem = classname.replace(".", "/")
    return pack_entries({f"{stem}.class": b"", f"{stem}.properties": properties_file(classname, version), **extra})


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("QBOT_LIBRARY", str(tmp_path / "data" / "library"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data" / "library"


@pytest.fixture
def robots(library, capsys):
    def command(*arguments, status=0):
        assert run(["robots", *map(str, arguments), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return command


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        _, manner, name = self.path.split("/")
        server.asked[name] += 1
        body = server.files.get(name)
        first = server.asked[name] == 1
        if manner == "silent":
            server.done.wait()
            return
        if manner == "together":
            server.barrier.wait(20)
        self.send_response(404 if body is None else 503 if manner == "busy" and first else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        with suppress(OSError):
            if manner == "drip":
                for byte in body:
                    self.wfile.write(bytes([byte]))
                    time.sleep(0.02)
            elif body:
                self.wfile.write(body[:20] if manner == "cut" and first else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # The usual queue of 5 drops some of the parallel downloads, if the server's thread is slow to start.
    monkeypatch.setattr(ThreadingHTTPServer, "request_queue_size", 64)
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.files, server.asked = {}, Counter()
        server.done, server.barrier = threading.Event(), threading.Barrier(2)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.done.set()
        server.shutdown()


def test_a_participants_list_survives_its_dead_links(robots, host, tmp_path):
    manners = {"A": "together", "B": "together", "Busy": "busy", "Cut": "cut"}
    manners |= dict.fromkeys(("Gone", "Page", "Other"), "plain")
    host.files = {name: jar(f"p.{name}") for name in manners if name != "Gone"}
    host.files |= {"Page": b"<html>Sign in", "Other": jar("p.Other", "2.0")}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        lines = [f"p.{name} 1.0,{host.url}/{manner}/{name}" for name, manner in manners.items()]
        lines += [f"p.Deaf 1.0,http://127.0.0.1:{deaf.getsockname()[1]}/", "p.Id 1.0,1234"]
        lines.append(f"p.File 1.0,{(tmp_path / 'mine.jar').as_uri()}")
        (tmp_path / "participants.txt").write_text("<pre>\r\n" + "\r\n".join(lines) + "\r\n</pre>")
        result = robots("add", "participants.txt", "--retries", 1)
    assert result["added"] == ["p.A 1.0", "p.B 1.0", "p.Busy 1.0", "p.Cut 1.0"]
    reasons = {item["name"][2:-4]: item["reason"] for item in result["failed"]}
    expected = {"Gone": "404", "Page": "not a jar", "Other": "holds p.Other 2.0"}
    expected |= {"Deaf": "could not be reached", "Id": "no link", "File": "not an http"}
    assert reasons.keys() == expected.keys()
    assert all(expected[name] in reason for name, reason in reasons.items()), reasons
    assert (host.asked["Gone"], host.asked["Cut"]) == (1, 2)

    host.files["list"] = "\n".join(lines[:4]).encode()
    assert robots("add", f"{host.url}/plain/list")["present"] == result["added"]
    assert host.asked["A"] == 1
    assert robots("add", f"{host.url}/plain/Other")["added"] == ["p.Other 2.0"]


def test_a_silent_host_is_tried_again_and_then_given_up(robots, host, tmp_path):
    """Apart from the sound links, which a busy machine could not serve within so short a timeout."""
    (tmp_path / "participants.txt").write_text(f"p.Silent 1.0,{host.url}/silent/Silent")
    (failure,) = robots("add", "participants.txt", "--timeout", 0.2, "--retries", 1, status=2)["failed"]
    assert "timed out after 0.2 s of silence (tries: 2)" in failure["reason"]
    wait_for(lambda: host.asked["Silent"] == 2)


def test_a_download_is_bounded_in_time_and_size(host, monkeypatch):
    host.files["big"] = bytes(5000)
    with pytest.raises(InputError, match="still downloading"):
        Downloader(timeout=0.2, retries=3).fetch(f"{host.url}/drip/big")
    monkeypatch.setattr("qbot.library.downloads.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="too big"):
        Downloader().fetch(f"{host.url}/plain/big")


def test_jars_folders_and_sources_can_be_found_afterwards(robots, tmp_path):
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars" / "odd name.jar").write_bytes(jar("p.Alpha", "0.9"))
    (tmp_path / "jars" / "broken.jar").write_bytes(b"junk")
    (tmp_path / "new.jar").write_bytes(jar("p.Alpha", "0.10"))
    result = robots("add", "jars", "new.jar", write_robot(tmp_path / "src", "Mine"))
    assert result["added"] == ["p.Alpha 0.10", "p.Alpha 0.9", "rogue.Mine"]
    assert len(result["failed"]) == 1
    assert robots("list", "ALPHA", ".9")["robots"] == ["p.Alpha 0.9"]
    assert [Catalog().find(name).name for name in ("p.Alpha", "rogue.Mine")] == ["p.Alpha 0.10", "rogue.Mine"]


def test_another_build_replaces_a_robot_only_when_asked(robots, library, tmp_path):
    old, new = jar("p.A"), jar("p.A", note=b"new")
    (tmp_path / "old.jar").write_bytes(old)
    (tmp_path / "new.jar").write_bytes(new)
    robots("add", "old.jar")
    assert "--replace" in robots("add", "new.jar", status=2)["failed"][0]["reason"]
    assert (library / "p.A_1.0.jar").read_bytes() == old
    assert robots("add", "new.jar", "--replace")["replaced"] == ["p.A 1.0"]
    assert (library / "p.A_1.0.jar").read_bytes() == new


def test_hostile_jars_harm_nothing(robots, library, tmp_path):
    (tmp_path / "slip.jar").write_bytes(jar("p.Slip", **{"../../escaped": b"x"}))
    bomb = io.BytesIO(jar("p.Bomb"))
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("zeros", bytes(101_000_000))
    (tmp_path / "bomb.jar").write_bytes(bomb.getvalue())
    (tmp_path / "version.jar").write_bytes(jar("p.Sly", "/../../../escaped"))
    before = set(tmp_path.rglob("*"))
    result = robots("add", "slip.jar", "bomb.jar", "version.jar", status=2)
    assert sorted(item["name"] for item in result["failed"]) == ["bomb.jar", "slip.jar"]
    assert set(tmp_path.rglob("*")) - before == {library.parent, library, Catalog().find("p.Sly").jar}


def test_a_full_disk_leaves_no_half_jar(library, tmp_path, monkeypatch, capsys):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.jar").write_bytes(jar("p.A"))
    monkeypatch.setattr("os.fsync", no_space)
    assert run(["robots", "add", "a.jar"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert not list(library.iterdir())
