import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_library(tmp_path_factory):
    """No test sees the developer's own robots."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QBOT_LIBRARY", str(tmp_path_factory.mktemp("library")))
        patch.delenv("QBOT_ROBOTS", raising=False)
        yield


@pytest.fixture(scope="session")
def robocode_engine(private_library):
    from qbot import Robocode

    with Robocode() as engine:
        yield engine


@pytest.fixture
def qbot(tmp_path):
    """Runs the command in the test's folder. `env` adds to the environment."""

    def run(*arguments, env=None, timeout=200, **options):
        return subprocess.run(
            [sys.executable, "-m", "qbot", *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=timeout,
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            **{"cwd": tmp_path, **options},
        )

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A browser tab that fails its test on any script error."""
    tab = browser.new_page(viewport={"width": 1280, "height": 860})
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert not errors
