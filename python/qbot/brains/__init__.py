"""The brains that come with Qbot. Each class has `from_settings(settings)`, which takes text values."""

from pathlib import Path

from qbot.errors import InputError

BUILT_IN = {
    "champion": "qbot.brains.champion:Champion",
    "thesis": "qbot.brains.thesis:ThesisBrain",
}
"""Named as text, so that only the brain in use is imported."""
DEFAULT = "champion"


def brain_of_model(path: Path) -> str:
    """The built-in brain that a model file is for."""
    from qbot.learning.models import load_model

    brain = load_model(path).brain
    if brain not in BUILT_IN:
        raise InputError(
            f"{path} is a model of the brain {brain!r}, which is not built in. "
            "Name that brain as the robot, and give this file as its model."
        )
    return brain
