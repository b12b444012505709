"""Draws the field into an array of pixels."""

import math

import numpy as np
from numpy.typing import NDArray

from qbot.game.rules import HALF_ROBOT, START_ENERGY
from qbot.game.snapshot import Snapshot

Color = tuple[int, int, int]

LONGEST_SIDE = 800
GROUND, STEEL, BEAM, ENERGY = (24, 28, 34), (225, 228, 232), (70, 84, 98), (110, 205, 120)
SIDES = ((70, 140, 245), (235, 95, 80))


def draw(snapshot: Snapshot, width: int, height: int) -> NDArray[np.uint8]:
    """An RGB image of a duel with north up: the first robot blue, the second red."""
    canvas = _Canvas(width, height)
    for robot, color in zip(snapshot.robots, SIDES, strict=True):
        if robot.alive:
            x, y = robot.x, robot.y
            canvas.bar(x, y, robot.radar_heading, 0, 120, 1, BEAM)
            canvas.bar(x, y, robot.heading, -HALF_ROBOT, HALF_ROBOT, 15, color)
            canvas.bar(x, y, robot.gun_heading, -5, 28, 2.5, STEEL)
            canvas.bar(x, y + 30, math.pi / 2, -20, -20 + 40 * robot.energy / START_ENERGY, 2, ENERGY)
    for bullet in snapshot.bullets:
        size = 1.5 + bullet.power
        canvas.bar(bullet.x, bullet.y, bullet.heading, -size, size, size / 1.5, SIDES[bullet.owner])
    return canvas.pixels


class _Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.scale = min(1.0, LONGEST_SIDE / max(width, height))
        self.xs = (np.arange(round(width * self.scale)) + 0.5) / self.scale
        self.ys = height - (np.arange(round(height * self.scale)) + 0.5) / self.scale
        self.pixels = np.tile(np.array(GROUND, np.uint8), (len(self.ys), len(self.xs), 1))

    def bar(self, x: float, y: float, heading: float, start: float, end: float, half: float, color: Color) -> None:
        """A rectangle along `heading`, from `start` to `end` away from (x, y), and `half` wide on each side."""
        half = max(half, 0.5 / self.scale)
        reach = max(abs(start), abs(end)) + half
        columns, rows = np.flatnonzero(abs(self.xs - x) <= reach), np.flatnonzero(abs(self.ys - y) <= reach)
        dx, dy = self.xs[columns] - x, self.ys[rows, None] - y
        along = dx * math.sin(heading) + dy * math.cos(heading)
        across = dx * math.cos(heading) - dy * math.sin(heading)
        in_rows, in_columns = np.nonzero((start <= along) & (along <= end) & (abs(across) <= half))
        self.pixels[rows[in_rows], columns[in_columns]] = color
