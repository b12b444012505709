"""Chooses the firepower that promises the largest share of the score."""

import math

from qbot.game.physics import bullet_damage, bullet_refund, bullet_speed, gun_heat
from qbot.game.rules import HALF_ROBOT, MAX_FIREPOWER, MAX_VELOCITY, MIN_FIREPOWER
from qbot.jit import kernel

# Just under the powers at which the gun needs another turn to cool. A last digit of 5 also hides the bullet
# from surfers that match it to its wave by a rounded speed.
POWERS = (0.1, 0.25, 0.45, 0.75, 0.95, 1.25, 1.45, 1.75, 1.95, 2.15, 2.45, 2.75, 2.95)
STEADY_POWERS = (0.1, 0.49, 0.99, 1.49, 1.95, 2.49)
SURVIVAL = 60.0
LOSS = 70.0
"""What a lost round gives the enemy, with its bonus on the damage that it has already done."""
DOUBT = 1.8
"""Widens the walk, because the hit rates are themselves uncertain."""
STINGINESS = 0.3
KILL_BONUS = 0.2

Odds = tuple[float, float, float, float, float, float]
"""Our skill and theirs, in hits for each that luck would give; their power; the usual distance; the cooling
rate; and our share of the score. At a share of 0.9, a point of theirs costs as much as nine of ours bring.
"""


@kernel
def killing_power(energy: float) -> float:
    """The weakest bullet that takes this much energy."""
    power = energy / 4 if energy <= 4 else (energy + 2) / 6
    return min(max(power + 1e-4, MIN_FIREPOWER), MAX_FIREPOWER)


@kernel
def _chance(power: float, skill: float, distance: float) -> float:
    luck = 1.2 * HALF_ROBOT / (distance * math.asin(MAX_VELOCITY / bullet_speed(power)))
    return 1 - math.exp(-skill * luck * (1 + luck))


@kernel
def _cycle(power: float, cooling: float) -> float:
    return float(math.ceil(gun_heat(power) / cooling - 1e-6))


@kernel
def _prospect(ours: float, theirs: float, odds: Odds) -> float:
    """The worth of the rest of a round that has these energies left, taken as a random walk of both."""
    our_skill, their_skill, their_power, distance, cooling, share = odds
    ours, theirs = max(ours, 0.0), max(theirs, 0.0)
    their_chance, their_cycle = _chance(their_power, their_skill, distance), _cycle(their_power, cooling)
    their_hits, their_damage = their_chance / their_cycle, bullet_damage(their_power)
    their_spending = their_power / their_cycle - their_hits * bullet_refund(their_power)
    best = -math.inf
    for power in STEADY_POWERS:
        chance, cycle, damage = _chance(power, our_skill, distance), _cycle(power, cooling), bullet_damage(power)
        hits = chance / cycle
        our_drain = max(power / cycle - hits * bullet_refund(power) + their_hits * their_damage, 1e-3)
        their_drain = max(their_spending + hits * damage, 1e-3)
        turns, ratio = min(ours / our_drain, theirs / their_drain), our_drain / their_drain
        variance = hits * (1 - chance) * (bullet_refund(power) + ratio * damage) ** 2
        variance += their_hits * (1 - their_chance) * (their_damage + ratio * bullet_refund(their_power)) ** 2
        # Most robots fire weaker bullets as they run low, so outlasting them takes more than it seems.
        lead = ours - ratio * theirs - STINGINESS * min(theirs, 20.0)
        win = 0.5 + 0.5 * math.erf(lead / math.sqrt(2 * DOUBT * turns * variance + 1))
        our_points = turns * hits * damage * (1 + KILL_BONUS * win) + SURVIVAL * win
        their_points = turns * their_hits * their_damage * (1 + KILL_BONUS * (1 - win)) + LOSS * (1 - win)
        best = max(best, (1 - share) * our_points - share * their_points)
    return best


@kernel
def best_power(ours: float, theirs: float, odds: Odds, skill: float, distance: float) -> float:
    """The power for one shot, with the `skill` and `distance` of this moment, given both energies."""
    cooling, share = odds[4], odds[5]
    best, most, before = MIN_FIREPOWER, -math.inf, _prospect(ours, theirs, odds)
    for power in POWERS:
        power = min(power, killing_power(theirs))
        chance, damage = _chance(power, skill, distance), min(bullet_damage(power), theirs)
        hit = _prospect(ours - power + bullet_refund(power), theirs - damage, odds) + (1 - share) * 1.2 * damage
        gain = chance * hit + (1 - chance) * _prospect(ours - power, theirs, odds) - before
        worth = gain / _cycle(power, cooling)
        if worth > most and power < ours:
            best, most = power, worth
    return best
