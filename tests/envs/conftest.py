import pytest

import qbot.envs  # noqa: F401


@pytest.fixture(params=["robocode", "sim"])
def engine(request):
    """What an environment takes as `engine`. The real one is shared, which spares starting a JVM."""
    return request.getfixturevalue("robocode_engine") if request.param == "robocode" else "sim"


@pytest.fixture
def duck(engine):
    return "sim.SittingDuck" if engine == "sim" else "sample.SittingDuck"
