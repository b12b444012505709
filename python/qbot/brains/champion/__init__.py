"""The champion: the thesis's architecture, with every part made as strong as we could. See docs/champion.md."""

from qbot.brains.champion.brain import Champion

__all__ = ["Champion"]
