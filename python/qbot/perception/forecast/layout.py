"""The shapes of the arrays that the forecasting kernels share."""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]

LOG_ROWS = 1 << 16
RING = LOG_ROWS - 1
# A row of the log holds these five for us, the same for the enemy, and then the two below.
X, Y, HEADING, VELOCITY, FIRED = range(5)
US, THEM = 0, 5
AGE, TIME = 10, 11
"""The number of rows that lead up to this one without a gap, and its turn in the round."""
COLUMNS = 12

BINS = 72
WIDEST = 1.2
"""The guess factor at the outer edge of the last bin."""
PER_FACTOR = BINS / (2 * WIDEST)
CENTRES = ((np.arange(BINS) + 0.5) / PER_FACTOR - WIDEST).astype(np.float32)

FEATURES = (
    "flight time",
    "lateral velocity",
    "advancing velocity",
    "acceleration",
    "speed",
    "time since reversing",
    "time since braking",
    "room ahead",
    "room behind",
    "way made in 8 turns",
    "way made in 20 turns",
    "way made in 40 turns",
    "rate of turn",
    "wall in the way",
    "firepower",
    "time since the last shot",
    "time since changing speed",
    "time in the round",
    "time in the battle",
)
FLIGHT, LATERAL, ADVANCING, ACCELERATING, SPEED, SINCE_REVERSAL, SINCE_BRAKING, AHEAD, BEHIND = range(9)
WAY, TURNING, WALL, POWER, SINCE_SHOT, SINCE_CHANGE, ROUND_TIME, BATTLE_TIME = 9, 12, 13, 14, 15, 16, 17, 18
SITUATION = len(FEATURES)

# The experts. Each of the three memories gives three, one for each way of carrying an outcome over.
EVERY_VISIT, SHOT_VISIT, RECENT_VISIT, TABLE = 0, 3, 6, 7
HEAD_ON, LEAD, LINEAR, CIRCULAR, MEAN_SPEED, MEAN_DRIFT, PATTERN = 10, 11, 12, 13, 14, 15, 16
REACHABLE, ANYWHERE, SEEN, RECENT_SEEN = 19, 20, 21, 24
EXPERTS = 25

# A memory's rows are the features, then the outcome in these forms.
PLAIN, ROOMY, FORWARD, SIDEWAYS = range(SITUATION, SITUATION + 4)
MEMORY_ROWS = SITUATION + 4

Frame = tuple[float, float, float, float, float]
"""What guess factors are measured in: the origin's x and y, the bearing, the angle of factor 1, the speed."""
