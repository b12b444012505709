"""What the champion's learner chooses among, and what it knows when it does."""

from bisect import bisect

from qbot.learning.problem import State, perfect_hash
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

SEGMENTS = {
    "shield": ("untried", "poor", "fair", "good"),
    "style": ("keeps away", "closes in", "rams", "mirrors"),
    "their aim": ("poor", "fair", "good"),
    "our aim": ("poor", "fair", "good"),
    "energy lead": ("behind", "level", "ahead"),
    "their energy": ("to 25", "to 60", "to 99", "fresh"),
}
SIZES = tuple(len(names) for names in SEGMENTS.values())
UNTRIED, GOOD = 0, 3
MIRRORS = 3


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


def shield_record(shield: Shield) -> int:
    return UNTRIED if shield.record.on_trial else 1 + bisect((3.0, 12.0), shield.record.blocks_per_miss)


def state_of(view: View) -> State:
    energy = view.enemy.pose.energy if view.enemy else view.obs.energy
    habits = view.tracker(Habits)
    digits = (
        shield_record(view.tracker(Shield)),
        MIRRORS if habits.mirrors else bisect((1.5, 4.0), habits.closing),
        bisect((0.45, 0.85), view.tracker(Incoming).record.skill),
        bisect((1.6, 2.6), view.tracker(Outgoing).record.skill),
        bisect((-5.0, 20.0), view.obs.energy - energy),
        bisect((25.0, 60.0, 99.95), energy),
    )
    return State(perfect_hash(digits, SIZES))
