"""What a brain infers from its observations: where the enemies are, when they shoot, and the waves."""

from qbot.perception.gun_waves import GunWaves
from qbot.perception.track import Enemy, Pose, Track
from qbot.perception.view import Tracker, View
from qbot.perception.waves import Wave

__all__ = ["Enemy", "GunWaves", "Pose", "Track", "Tracker", "View", "Wave"]
