"""Robocode's constants. Distances are pixels, times are turns, angles are radians."""

import math

ROBOT_SIZE = 36.0
HALF_ROBOT = 18.0
START_ENERGY = 100.0
START_GUN_HEAT = 3.0

MAX_VELOCITY = 8.0
ACCELERATION = 1.0
DECELERATION = 2.0
MAX_TURN_RATE = math.radians(10)
GUN_TURN_RATE = math.radians(20)
RADAR_TURN_RATE = math.radians(45)
RADAR_RANGE = 1200.0

MIN_FIREPOWER = 0.1
MAX_FIREPOWER = 3.0
RAM_DAMAGE = 0.6
