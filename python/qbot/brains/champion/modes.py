"""What the champion's learner chooses among, and what it knows when it does."""

from bisect import bisect

from qbot.brains.thesis import states as thesis
from qbot.learning.problem import State, all_digits, perfect_hash
from qbot.perception import View
from qbot.perception.duel import Incoming, Outgoing
from qbot.perception.habits import Habits
from qbot.strategies import Gun, Movement
from qbot.strategies.guns.forecast import ForecastGun
from qbot.strategies.guns.mirror import MirrorGun
from qbot.strategies.movement.path_surfing import PathSurfing
from qbot.strategies.shielding.shield import Shield, ShieldGun, ShieldMovement

MODES = ("surf", "shield", "flatten", "near", "sparing", "heavy", "mirror")
SURF, SHIELD, MIRROR = 0, 1, 6

_FROM_THESIS = ("distance", "enemy location", "own location")
SEGMENTS = {
    "shield": ("untried", "poor", "fair", "good"),
    "style": ("keeps away", "closes in", "rams", "mirrors"),
    "their aim": ("poor", "fair", "good"),
    "our aim": ("poor", "fair", "good"),
    "energy lead": ("behind", "level", "ahead"),
    "their energy": ("to 25", "to 60", "to 99", "fresh"),
    "shield all battle": ("leaky", "fair", "tight"),
    **{name: thesis.SEGMENTS[name] for name in _FROM_THESIS},
}
"""A new one goes last, so that the numbers and weights of a stored model keep their meaning."""
SIZES = tuple(len(names) for names in SEGMENTS.values())
UNTRIED, GOOD = 0, 3
MIRRORS = 3
_THESIS_DIGITS = all_digits(thesis.SIZES)[:, [list(thesis.SEGMENTS).index(name) for name in _FROM_THESIS]].tolist()


def make_modes() -> list[tuple[Gun, Movement]]:
    """The gun and movement of each of `MODES`."""
    gun, surfing = ForecastGun(), PathSurfing()
    return [
        (gun, surfing),
        (ShieldGun(gun), ShieldMovement(surfing)),
        (gun, PathSurfing(flatten=0.3)),
        (gun, PathSurfing(distance=420.0)),
        (ForecastGun(powers=(0.1, 0.99)), surfing),
        (ForecastGun(powers=(1.95, 3.0)), surfing),
        (MirrorGun(), PathSurfing(distance=450.0)),
    ]


def state_of(view: View) -> State:
    energy = view.enemy.pose.energy if view.enemy else view.obs.energy
    habits, shield = view.tracker(Habits), view.tracker(Shield).record
    digits = (
        UNTRIED if shield.on_trial else 1 + bisect((4.0, 17.0), shield.blocks_per_miss),
        MIRRORS if habits.mirrors else bisect((1.5, 4.0), habits.closing),
        bisect((0.45, 0.85), view.tracker(Incoming).record.skill),
        bisect((1.6, 2.6), view.tracker(Outgoing).record.skill),
        bisect((-5.0, 20.0), view.obs.energy - energy),
        bisect((25.0, 60.0, 99.95), energy),
        bisect((7.0, 20.0), shield.all_blocks_per_miss),
        *_THESIS_DIGITS[thesis.state_of(view).number],
    )
    return State(perfect_hash(digits, SIZES))
