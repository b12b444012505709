"""A hand-made policy for `Qbot/Duel-v0`, for one duel or a batch."""

import numpy as np

from qbot.envs.senses import FEATURES


def hunt(features):
    """Stands still, keeps the radar on the enemy, and fires at full power once the gun points at it."""
    fresh, gun, radar = (features[..., FEATURES.index(name)] for name in ("freshness", "gun_turn", "radar_turn"))
    sweep = np.where(fresh > 0.4, radar + np.copysign(0.1, radar), 1)
    return np.stack([0 * gun, 0 * gun, gun, sweep, (fresh > 0) & (abs(gun) < 0.01)], axis=-1)
