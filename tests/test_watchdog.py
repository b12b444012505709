import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from qbot.engines.watchdog import Hung, Watchdog


def spin():
    with Watchdog(0.05) as watchdog:
        watchdog.task = object()
        while True:
            try:
                time.sleep(0.001)
            except Exception:
                continue


def test_a_loop_that_swallows_errors_is_broken_on_any_thread():
    with pytest.raises(Hung):
        spin()
    with ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(spin).exception(10), Hung)
