"""The `robocode` fixture. Pytest finds this module by itself, so it imports nothing until a test asks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from qbot import Robocode


@pytest.fixture(scope="session")
def robocode() -> "Iterator[Robocode]":
    """Real Robocode, in one JVM for the whole run. `ROBOCODE_HOME` and `QBOT_ROBOTS` apply."""
    from qbot import Robocode

    with Robocode() as engine:
        yield engine
