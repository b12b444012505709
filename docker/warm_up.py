"""Fills the cache with all that a first battle would otherwise fetch or compile."""

import matplotlib.font_manager  # noqa: F401 - the import lists the fonts, once

import qbot
from qbot.brains import BUILT_IN
from qbot.toolchain.robocode import kotlin_jar

kotlin_jar()
with qbot.Robocode() as real, qbot.Simulator() as simulated:
    for brain in BUILT_IN:
        real.fight(brain, "sample.Walls", rounds=1)
        simulated.fight(brain, "sim.Walls", rounds=1)
