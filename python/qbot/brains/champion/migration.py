"""Reads the champion's models of format 1."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qbot.brains.champion.modes import GOOD, MODES, SHIELD, SIZES

FORMAT_1_STATES = math.prod(SIZES[:6])
RULED_OUT = 20.0
"""Far more than any two modes differ by."""


def from_format_1(stored: Mapping[str, NDArray[Any]], blank: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Arrays that choose as the `stored` ones did. Any that do not fit are left for the agent to refuse.

    Format 1 knew only the first six segments. It kept a good shield up by a rule, which becomes weights here.
    """
    arrays, columns = dict(stored), len(MODES) + 1
    shapes: dict[str, tuple[int, ...]] = {"weights": ((1 + sum(SIZES[:6])) * columns,)}
    shapes |= {name: (FORMAT_1_STATES, *blank[name].shape[1:]) for name in ("visits", "feature_sums")}
    if all(name in stored and stored[name].shape == shape for name, shape in shapes.items()):
        arrays |= {name: np.concatenate((stored[name], blank[name][len(stored[name]) :])) for name in shapes}
        arrays["weights"].reshape(-1, columns)[1 + GOOD, :-1] -= RULED_OUT * (np.arange(len(MODES)) != SHIELD)
    return arrays
