"""Ways to run the radar, the gun and the body, which any brain can mix. See docs/strategies.md."""

from qbot.strategies.crew import Crew
from qbot.strategies.strategy import Aim, Drive, Gun, Movement, Radar, Strategy

__all__ = ["Aim", "Crew", "Drive", "Gun", "Movement", "Radar", "Strategy"]
