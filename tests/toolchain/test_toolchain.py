import functools
import http.server
import json
import os
import shutil
import ssl
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager

import pytest

from qbot.errors import EngineError, InputError
from qbot.toolchain import java
from qbot.toolchain.maven import fetch_jars
from qbot.toolchain.robocode import find_robocode, version_order


def jdk_at(home, version, real=None):
    """A JDK's outline. With `real`, its tools pass their work on to that one."""
    (home / "bin").mkdir(parents=True)
    (home / "release").write_text(f'JAVA_VERSION="{version}"\n')
    for tool in ("java", "javac"):
        (home / "bin" / tool).write_text(f'#!/bin/sh\nexec "{real.tool(tool) if real else "false"}" "$@"\n')
        (home / "bin" / tool).chmod(0o755)
    return home


@contextmanager
def serving(folder, tls=None):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def jvm_folder(tmp_path, monkeypatch):
    """The only place where a JDK is found."""
    real = java.find_jdk()
    monkeypatch.setattr(java, "_USUAL_PLACES", {str(tmp_path / "jvm"): "*"})
    monkeypatch.setattr(java.shutil, "which", functools.partial(shutil.which, path=str(tmp_path)))
    monkeypatch.setenv("QBOT_CACHE", str(tmp_path / "cache"))
    for name in ("JAVA_HOME", "QBOT_JAVA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "jvm", real


@pytest.mark.parametrize(
    ("versions", "chosen"), [(["1.8.0_392", "11.0.2", "17.0.1", "19"], 17), (["21", "11"], 11), (["1.8.0", "20"], None)]
)
def test_java_17_is_preferred_within_11_to_19(jvm_folder, versions, chosen):
    for version in versions:
        jdk_at(jvm_folder[0] / version, version)
    best = java.best_installed_jdk()
    assert (best and best.version) == chosen


def test_a_jdk_with_no_release_file_is_asked_for_its_version(jvm_folder):
    folder, real = jvm_folder
    (jdk_at(folder / "conda", "0", real) / "release").unlink()
    assert java.best_installed_jdk().version == real.version


def test_a_missing_java_is_fetched_once(jvm_folder, tmp_path, monkeypatch):
    site, key, certificate = tmp_path / "site", tmp_path / "key.pem", tmp_path / "certificate.pem"
    site.mkdir()
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request, *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with tarfile.open(site / "jdk.tgz", "w:gz") as archive:
        archive.add(jdk_at(tmp_path / "built", "17.0.9", jvm_folder[1]), "jdk-17")
    with serving(site, tls) as address:
        settings = {"CJDK_INDEX_URL": f"{address}/index.json", "CJDK_OS": "linux", "CJDK_ARCH": "amd64"}
        for name, value in {**settings, "REQUESTS_CA_BUNDLE": certificate}.items():
            monkeypatch.setenv(name, str(value))
        with pytest.raises(EngineError, match=r"(?s)none could be fetched.*Install JDK 17"):
            java.find_jdk.__wrapped__()
        index = {"linux": {"amd64": {"jdk@adoptium": {"1.17.0.9": f"tgz+{address}/jdk.tgz"}}}}
        (site / "index.json").write_text(json.dumps(index))
        fetched = java.find_jdk.__wrapped__()
    assert fetched.home.is_relative_to(tmp_path / "cache")
    assert subprocess.run([fetched.tool("java"), "-version"], capture_output=True).returncode == 0
    assert java.best_installed_jdk() == fetched


def test_a_download_with_the_wrong_checksum_is_dropped(tmp_path, monkeypatch):
    (tmp_path / "site/a/b/1").mkdir(parents=True)
    (tmp_path / "site/a/b/1/b-1.jar").write_bytes(b"abc")
    (into := tmp_path / "jars").mkdir()
    with serving(tmp_path / "site") as address:
        monkeypatch.setenv("QBOT_MAVEN", address)
        with pytest.raises(EngineError, match="wrong checksum"):
            fetch_jars({"a:b:1": "0" * 64}, into, "")
        assert not list(into.iterdir())
        fetch_jars({"a:b:1": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}, into, "")
    assert [jar.name for jar in into.iterdir()] == ["b-1.jar"]


def test_a_robocode_after_1_9_is_refused(tmp_path):
    (tmp_path / "libs").mkdir()
    (tmp_path / "libs/robocode.core-1.10.0.jar").touch()
    with pytest.raises(InputError, match=r"1\.10\.0.*sandbox"):
        find_robocode(tmp_path)


def test_versions_sort_by_number():
    ordered = ["", "0.9", "1.9", "1.10", "3.83", "3.83c"]
    assert sorted(["1.10", "3.83c", "", "1.9", "3.83", "0.9"], key=version_order) == ordered


@pytest.mark.slow
def test_two_first_runs_at_once_compile_the_bridge_once(tmp_path):
    from qbot.files import cache_folder

    find_robocode().class_path()
    shutil.copytree(cache_folder() / "engines", tmp_path / "engines")
    command = [sys.executable, "-m", "qbot", "fight", "sample.Fire", "--robot", "sample.Walls", "--rounds", "1"]
    env = {**os.environ, "QBOT_CACHE": str(tmp_path)}
    runs = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in "ab"]
    said = "".join(run.communicate(timeout=120)[1] for run in runs)
    assert [run.returncode for run in runs] == [0, 0], said
    assert said.count("Compiling the Java bridge") == 1
