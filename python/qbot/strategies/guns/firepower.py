"""Chooses the firepower that promises the largest share of the score."""

import math

from qbot.game.physics import bullet_damage, bullet_refund, bullet_speed, gun_heat
from qbot.game.rules import HALF_ROBOT, MAX_FIREPOWER, MAX_VELOCITY, MIN_FIREPOWER
from qbot.jit import kernel

# Just under the powers at which the gun needs another turn to cool.
POWERS = (0.1, 0.25, 0.49, 0.75, 0.99, 1.25, 1.49, 1.75, 1.95, 2.2, 2.49, 2.75, 2.99)
SURVIVAL = 60.0
KILL_BONUS = 0.2

Duellist = tuple[float, float]
"""A robot's energy, and its hits for each one that luck would give."""


@kernel
def killing_power(energy: float) -> float:
    """The weakest bullet that takes this much energy."""
    power = energy / 4 if energy <= 4 else (energy + 2) / 6
    return min(max(power + 1e-4, MIN_FIREPOWER), MAX_FIREPOWER)


@kernel
def _rates(power: float, skill: float, distance: float, cooling: float) -> tuple[float, float, float]:
    """For each turn: hits, their variance, and the energy spent net of refunds."""
    speed = bullet_speed(power)
    luck = 1.2 * HALF_ROBOT / (distance * math.asin(MAX_VELOCITY / speed))
    chance = 1 - math.exp(-skill * luck * (1 + luck))
    shots = 1 / math.ceil(gun_heat(power) / cooling - 1e-6)
    return shots * chance, shots * chance * (1 - chance), shots * (power - chance * bullet_refund(power))


@kernel
def best_power(
    us: Duellist, them: Duellist, their_power: float, distance: float, cooling: float, share: float
) -> float:
    """Plays out the round as a random walk of both energies, once for each power.

    At a `share` of the score of 0.9, a point of theirs costs as much as nine of ours bring.
    """
    their_hits, their_spread, their_spending = _rates(their_power, them[1], distance, cooling)
    their_damage = bullet_damage(their_power)
    best, most = MIN_FIREPOWER, -math.inf
    for power in POWERS:
        hits, spread, spending = _rates(power, us[1], distance, cooling)
        damage = bullet_damage(power)
        our_drain = max(spending + their_hits * their_damage, 1e-3)
        their_drain = max(their_spending + hits * damage, 1e-3)
        turns, ratio = min(us[0] / our_drain, them[0] / their_drain), our_drain / their_drain
        variance = spread * (bullet_refund(power) + ratio * damage) ** 2
        variance += their_spread * (their_damage + ratio * bullet_refund(their_power)) ** 2
        # Half as much again, because the hit rates are themselves uncertain.
        win = 0.5 + 0.5 * math.erf((us[0] - ratio * them[0]) / math.sqrt(3 * turns * variance + 1))
        ours = turns * hits * damage * (1 + KILL_BONUS * win) + SURVIVAL * win
        theirs = turns * their_hits * their_damage * (1 + KILL_BONUS * (1 - win)) + SURVIVAL * (1 - win)
        if (1 - share) * ours - share * theirs > most:
            best, most = power, (1 - share) * ours - share * theirs
    return best
