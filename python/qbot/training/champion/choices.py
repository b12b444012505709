"""Fits the champion's action values to recorded choices, by fitted Q(λ) iteration."""

from collections.abc import Sequence

import numpy as np

from qbot.brains.champion import Champion
from qbot.brains.champion.modes import MIRROR, MIRRORS, MODES, SHIELD, SIZES, SURF
from qbot.brains.champion.values import AdditiveValues
from qbot.learning.problem import all_digits
from qbot.perception.forecast.layout import Doubles

SWEEPS = 20
TRACE = 0.8
"""λ. A bullet that gets past the shield lands after the next choice, which one step alone would blame."""
LONGEST_ROUND = 12
# Ridge penalties, in choices' worth of evidence that a weight is zero. Most modes differ from plain
# surfing by far less than the luck of one round, so a difference has to be shown many times over.
SLIGHT_DOUBT, MODE_DOUBT, DETAIL_DOUBT = 3.0, 600.0, 3000.0


def fit_choices(duels: Sequence[Doubles]) -> Champion:
    """Each of `duels` is a `Recording.choices`."""
    brain = Champion()
    function = brain.agent.function
    assert isinstance(function, AdditiveValues)
    duels = [duel for duel in duels if len(duel)]
    goes_on = np.concatenate([np.append(duel[1:, 0] == duel[:-1, 0], False) for duel in duels])
    choices = np.concatenate(duels)
    states, actions, rewards = choices[:, 1].astype(int), choices[:, 2].astype(int), choices[:, 3]
    rows, each = function.rows[states], np.arange(len(choices))[:, None]
    mirrored = all_digits(SIZES)[states, 1] == MIRRORS

    cells = np.zeros((len(choices), *function.table.shape))
    cells[each, rows, actions[:, None]] = cells[each, rows, -1] = 1
    cells[:, :, SURF] = 0  # the other modes are measured from this one
    design = cells.reshape(len(choices), -1)
    doubts = np.full(function.table.shape, DETAIL_DOUBT)
    doubts[0] = MODE_DOUBT
    doubts[:, -1] = doubts[0, MIRROR] = doubts[np.unique(function.rows[:, 1]), SHIELD] = SLIGHT_DOUBT
    solver = np.linalg.solve(design.T @ design + np.diag(doubts.ravel()), design.T)
    for _ in range(SWEEPS):
        sums = function.table[rows].sum(axis=1)
        sums[~mirrored, MIRROR] = -np.inf
        best = sums[:, : len(MODES)].max(axis=1) + sums[:, -1]
        returns = rewards
        for _ in range(LONGEST_ROUND):
            returns = rewards + goes_on * np.roll((1 - TRACE) * best + TRACE * returns, -1)
        function.weights[:] = solver @ returns
    np.add.at(brain.agent.visits, (states, actions), 1)
    brain.agent.episodes = int((~goes_on).sum())
    return brain
