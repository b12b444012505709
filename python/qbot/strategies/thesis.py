"""The thesis's twelve strategies by name, in the order of its tables."""

from qbot.strategies.disabled import DisabledGun, DisabledMovement, DisabledRadar
from qbot.strategies.guns.circular import CircularGun
from qbot.strategies.guns.guess_factor import GuessFactorGun
from qbot.strategies.guns.head_on import HeadOnGun
from qbot.strategies.movement.ram import RamMovement
from qbot.strategies.movement.random import RandomMovement
from qbot.strategies.movement.wave_surfing import WaveSurfing
from qbot.strategies.radar.gun_heat import GunHeatLock
from qbot.strategies.radar.infinity import InfinityRadar
from qbot.strategies.radar.lock import PerfectLock
from qbot.strategies.strategy import Gun, Movement, Radar

RADARS: dict[str, type[Radar]] = {
    "lock": PerfectLock,
    "infinity": InfinityRadar,
    "gun-heat": GunHeatLock,
    "disabled": DisabledRadar,
}
GUNS: dict[str, type[Gun]] = {
    "head-on": HeadOnGun,
    "circular": CircularGun,
    "guess-factor": GuessFactorGun,
    "disabled": DisabledGun,
}
MOVEMENTS: dict[str, type[Movement]] = {
    "random": RandomMovement,
    "ram": RamMovement,
    "wave-surfing": WaveSurfing,
    "disabled": DisabledMovement,
}
