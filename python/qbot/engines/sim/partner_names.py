"""The names of the simulator's sparring partners. Importing this does not load Numba."""

from qbot.errors import InputError

PARTNERS: tuple[str, ...] = ("sim.SittingDuck", "sim.Walls", "sim.SpinBot", "sim.RamFire", "sim.Tracker")


def partner_number(robot: object) -> int:
    """A partner's place in `PARTNERS`. Raises `InputError` for any other robot."""
    if robot not in PARTNERS:
        raise InputError(
            f"The simulator cannot run {getattr(robot, 'name', robot)}. It runs Python brains and its "
            f"sparring partners: {', '.join(PARTNERS)}. Java robots need the engine 'robocode'."
        )
    return PARTNERS.index(robot)
