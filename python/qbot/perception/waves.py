"""A wave is the circle on which a bullet must be, whatever its heading."""

import math
from inspect import unwrap

from qbot.game import physics
from qbot.game.events import Bullet
from qbot.game.rules import MAX_VELOCITY
from qbot.perception.track import Pose

_bullet_speed = unwrap(physics.bullet_speed)


class Wave:
    """Leaves (`x`, `y`), where the shooter stood at `time`, for a `target` that lay at `bearing`.

    `forward` is the sign of the target's last velocity, which decides `side` when it stands still.
    """

    __slots__ = ("bearing", "bullet", "escape", "power", "side", "speed", "target", "time", "x", "y")

    def __init__(self, time: int, x: float, y: float, power: float, bearing: float, target: Pose, forward: int) -> None:
        self.time = time
        self.x = x
        self.y = y
        self.power = power
        self.speed: float = _bullet_speed(power)
        self.bearing = bearing
        self.target = target
        self.side = 1 if math.sin(target.heading - bearing) * forward >= 0 else -1
        """1 if the target was going clockwise round the shooter, else -1."""
        self.escape = math.asin(MAX_VELOCITY / self.speed)
        """The maximum escape angle."""
        self.bullet: Bullet | None = None
        """The real bullet, once it has shown itself by hitting us or one of our bullets."""

    @property
    def distance(self) -> float:
        """To the target when the wave left."""
        return math.hypot(self.target.x - self.x, self.target.y - self.y)

    @property
    def lateral_velocity(self) -> float:
        """The target's speed across the line of fire when the wave left."""
        return abs(self.target.velocity * math.sin(self.target.heading - self.bearing))

    @property
    def advancing_velocity(self) -> float:
        """The target's speed towards the shooter when the wave left."""
        return -self.target.velocity * math.cos(self.target.heading - self.bearing)

    def radius(self, time: int) -> float:
        return (time - self.time) * self.speed

    def turns_to(self, pose: Pose) -> float:
        """Until the wave reaches the centre of a robot that stays at `pose`; negative once it has."""
        return math.hypot(pose.x - self.x, pose.y - self.y) / self.speed - (pose.time - self.time)

    def guess_factor(self, heading: float) -> float:
        """0 is straight at the target, 1 the furthest it can get by going on, -1 by turning back."""
        factor = math.remainder(heading - self.bearing, math.tau) * self.side / self.escape
        return max(-1.0, min(1.0, factor))

    def heading(self, guess_factor: float) -> float:
        return self.bearing + guess_factor * self.side * self.escape
