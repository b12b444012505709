"""The image beside the host: its size, the wait for the first turn, and turns a second. Needs a container engine."""

import json
import statistics
import sys
import time

from engine import qbot, spread

from qbot.containers.client import connect
from qbot.containers.image import ensure_image
from qbot.toolchain.robocode import default_version

FIGHT = ["fight", "sample.SpinBot", "--robot", "thesis", "--rounds", "300", "--seed", "1", "--json"]


def in_container(client, image, arguments):
    """What the command printed, and the seconds from the container's start to its exit."""
    container = client.containers.create(image, arguments, network_mode="none", read_only=True, user="1234")
    try:
        output = container.attach(stream=True)
        started = time.perf_counter()
        container.start()
        # Waits on the output, as `--docker` does: Podman's own wait call spins on a core.
        list(output)
        if container.wait()["StatusCode"]:
            raise RuntimeError(container.logs().decode())
        return container.logs(stderr=False), time.perf_counter() - started
    finally:
        container.remove(force=True, v=True)


def speed(printed):
    result = json.loads(printed)
    return result["turns"] / result["seconds"]


def main():
    client = connect()
    image = ensure_image(client, default_version())
    megabytes = client.images.get(image).attrs["Size"] / 10**6
    print(f"Image: {megabytes:.0f} MB; target 900")
    waits = [in_container(client, image, ["fight", "sample.TrackFire", "--rounds", "1"])[1] for _ in range(3)]
    print(f"A one-round command with the default brain: {spread(waits, '.2f')} s; target for turn 1: 4 s")
    ratios = [speed(in_container(client, image, FIGHT)[0]) / speed(qbot(*FIGHT)[0]) for _ in range(3)]
    print(f"Turns a second: {spread(ratios, '.2f')} x the host's; target 0.9")
    return megabytes > 900 or statistics.median(waits) > 4 or statistics.median(ratios) < 0.9


if __name__ == "__main__":
    sys.exit(main())
