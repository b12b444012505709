"""Van Run's tank, which learns when to use which strategies. See docs/thesis.md."""

from qbot.brains.thesis.brain import ThesisBrain

__all__ = ["ThesisBrain"]
