"""The sparring partners by name, without the cost of importing Numba."""

PARTNERS = ("sim.SittingDuck", "sim.Walls", "sim.Spinner", "sim.Rammer", "sim.Tracker")
