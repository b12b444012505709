"""The simplest gun."""

from qbot.perception import Enemy, View
from qbot.strategies.strategy import Gun


class HeadOnGun(Gun):
    """Fires at where the target was last seen."""

    name = "head-on"

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        return view.bearing
