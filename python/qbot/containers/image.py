"""Builds the image from the sources of this very Qbot, whether it runs from a checkout or from a wheel."""

import io
import sys
import tarfile
from collections import deque
from pathlib import Path
from typing import Any

from qbot.errors import EngineError
from qbot.files import bundled, digest


def ensure_image(client: Any, robocode: str) -> str:
    """The tag of an image with that Robocode version. Tags go by content, so a stale image is never used."""
    from docker.errors import NotFound

    sources = build_context()
    tag = f"qbot:{robocode}-{digest(part for name, data in sources.items() for part in (name.encode(), data))[:12]}"
    try:
        client.api.inspect_image(tag)
    except NotFound:
        print(f"Building the image {tag}. The first build takes a few minutes.", file=sys.stderr)
        build(client, sources, tag, "qbot", robocode)
    return tag


def build_context() -> dict[str, bytes]:
    package = Path(__file__).parents[1]
    sources = {"pyproject.toml": bundled("pyproject.toml").read_bytes()}
    folders = {"python/qbot": package} | {name: bundled(name) for name in ("java-bridge", "robots", "docker")}
    for name, folder in folders.items():
        for file in sorted(folder.rglob("*")):
            inner = file.relative_to(folder)
            if file.is_file() and "__pycache__" not in inner.parts and inner.parts[0] not in ("bundled", "panel"):
                sources[f"{name}/{inner.as_posix()}"] = file.read_bytes()
    return sources


def build(client: Any, sources: dict[str, bytes], tag: str, target: str, robocode: str) -> None:
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for name, data in sources.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    context.seek(0)
    recent: deque[str] = deque(maxlen=25)
    for event in client.api.build(
        fileobj=context,
        custom_context=True,
        dockerfile="docker/Dockerfile",
        target=target,
        tag=tag,
        buildargs={"ROBOCODE_VERSION": robocode},
        network_mode="host",
        rm=True,
        forcerm=True,
        decode=True,
    ):
        if "error" in event:
            raise EngineError(
                f"The image could not be built, which needs the network:\n{''.join(recent)}{event['error']}"
            )
        recent.append(line := event.get("stream", ""))
        if "step " in line[:12].lower():
            print(line.strip()[:100], file=sys.stderr)
