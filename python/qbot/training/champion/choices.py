"""Fits the champion's action values to recorded choices, by fitted Q(λ) iteration."""

from collections.abc import Sequence

import numpy as np

from qbot.brains.champion import Champion
from qbot.brains.champion.modes import MIRROR, MODES, SEGMENTS, SHIELD, SIZES, SURF
from qbot.brains.champion.values import AdditiveValues
from qbot.learning.problem import Ints, digits_of
from qbot.perception.forecast.layout import Doubles

SWEEPS = 20
TRACE = 0.8
"""λ. A bullet that gets past the shield lands after the next choice, which one step alone would blame."""
NEXT_ROUND = 0.8
"""The discount from one round to the next. A shield that is given up, or spoiled by a dodge, stays so for long."""
LONGEST_TRACE = 25
# Ridge penalties, in choices' worth of evidence that a weight is zero. Most modes differ from plain
# surfing by far less than the luck of one round, so a difference has to be shown many times over.
SLIGHT_DOUBT, MODE_DOUBT, DETAIL_DOUBT = 3.0, 600.0, 3000.0
MARGIN = 0.15
"""About the standard error of a mode's lead over plain surfing. It is taken off, so that luck picks no mode."""
LASTING = ("shield", "style", "their aim", "our aim", "shield all battle")
"""Only these segments speak for or against the shield. To leave it for a moment's gain can spoil it for the whole
battle, which no recording shows, because exploration has already spoiled it.
"""


def in_hindsight(duel: Doubles) -> Doubles:
    """The rewards, measured against the share at the end of the duel instead of the share so far.

    Otherwise a setback would seem to pay, by making the rounds after it look good.
    """
    rounds, rewards = duel[:, 0].astype(int), duel[:, 3]
    # The champion counts one imagined round before the first, so round n is one of n + 2.
    moves = np.bincount(rounds, rewards / (rounds + 2))
    still_to_come = moves[::-1].cumsum()[::-1]
    lasts = np.append(np.diff(rounds) > 0, True)
    corrected: Doubles = rewards - lasts * still_to_come[rounds]
    return corrected


def fit_choices(duels: Sequence[Doubles]) -> Champion:
    """Each of `duels` is a `Recording.choices`."""
    brain = Champion()
    function = brain.agent.function
    assert isinstance(function, AdditiveValues)
    duels = [duel for duel in duels if len(duel)]
    goes_on = np.concatenate([np.append(np.where(np.diff(duel[:, 0]), NEXT_ROUND, 1.0), 0.0) for duel in duels])
    choices = np.concatenate(duels)
    states, actions = choices[:, 1].astype(int), choices[:, 2].astype(int)
    rewards = np.concatenate([in_hindsight(duel) for duel in duels])
    rows, each = function.rows(states), np.arange(len(choices))[:, None]
    offered = brain.offered(states)

    cells = np.zeros((len(choices), *function.table.shape))
    cells[each, rows, actions[:, None]] = cells[each, rows, -1] = 1
    cells[:, :, SURF] = 0  # the other modes are measured from this one
    cells[:, 1:, SHIELD] *= np.repeat([name in LASTING for name in SEGMENTS], SIZES)
    duel_numbers = np.repeat(np.arange(len(duels)), [len(duel) for duel in duels])
    solver = _solver(cells, duel_numbers * SIZES[0] + digits_of(states, SIZES)[:, 0])
    for _ in range(SWEEPS):
        sums = function.table[rows].sum(axis=1)
        best = sums[:, :-1].max(axis=1, where=offered, initial=-np.inf) + sums[:, -1]
        returns = rewards
        for _ in range(LONGEST_TRACE):
            returns = rewards + goes_on * np.roll((1 - TRACE) * best + TRACE * returns, -1)
        function.weights[:] = solver @ returns
    function.table[0, :-1] -= MARGIN * ~np.isin(np.arange(len(MODES)), (SURF, SHIELD))
    np.add.at(brain.agent.visits, (states, actions), 1)
    brain.agent.episodes = int((goes_on < 1).sum())
    return brain


def _solver(cells: Doubles, groups: Ints) -> Doubles:
    """The matrix that turns returns into weights. `cells` marks the weights that apply to each choice.

    Modes are compared only within `groups`: one opponent, and one record of the shield. Across them, the mode
    that is favoured against easy opponents would get the credit for their being easy.
    """
    doubts = np.full(cells.shape[1:], DETAIL_DOUBT)
    doubts[0] = MODE_DOUBT
    doubts[:, -1] = doubts[0, MIRROR] = doubts[1 : 1 + SIZES[0], SHIELD] = SLIGHT_DOUBT
    design = cells.reshape(len(cells), -1)
    sums = np.zeros((groups.max() + 1, design.shape[1]))
    np.add.at(sums, groups, design)
    within = design - sums[groups] / np.bincount(groups)[groups, None]
    solver = np.linalg.solve(within.T @ within + np.diag(doubts.ravel()), within.T)
    # What all modes share is then fitted across the groups, to what the modes leave unexplained.
    shared = np.arange(design.shape[1]) % cells.shape[2] == len(MODES)
    levels = cells[:, :, -1]
    leftover = levels.T - (levels.T @ design[:, ~shared]) @ solver[~shared]
    solver[shared] = np.linalg.solve(levels.T @ levels + np.diag(doubts[:, -1]), leftover)
    return np.asarray(solver)
