"""Jars from Maven Central, pinned by checksum."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from qbot.errors import EngineError


def fetch_jars(checksums: Mapping[str, str], folder: Path, remedy: str) -> None:
    """Puts each "group:artifact:version" in `folder` under its Maven file name. `QBOT_MAVEN` names a mirror."""
    from jgo.maven import MavenContext

    mirror = os.environ.get("QBOT_MAVEN", "").rstrip("/")
    print(f"Fetching {', '.join(name.split(':', 1)[1] for name in checksums)}, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        maven = MavenContext(repo_cache=Path(scratch), remote_repos={"mirror": mirror} if mirror else None, timeout=30)
        for coordinates, checksum in checksums.items():
            group, artifact, version = coordinates.split(":")
            try:
                jar = maven.project(group, artifact).at_version(version).artifact().resolve()
            except (OSError, RuntimeError) as error:
                raise EngineError(
                    f"Could not download {coordinates} ({type(error).__name__}). The first run needs the network: "
                    f"connect, or set QBOT_MAVEN to a mirror. {remedy}"
                ) from error
            if hashlib.sha256(jar.read_bytes()).hexdigest() != checksum:
                raise EngineError(f"The download of {coordinates} has the wrong checksum and was dropped. {remedy}")
            shutil.move(jar, folder / f"{artifact}-{version}.jar")
