"""How a hand moves the figure: straight lines between timed poses."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from edgar_sim.cave.layout import Point

CARRY_MS = 600
CARRY_HEIGHT_MM = 60
_LIFT_MS = 150


class Pose(NamedTuple):
    t_ms: float
    x_mm: float
    y_mm: float
    lift_mm: float

    @property
    def at_mm(self) -> Point:
        return self.x_mm, self.y_mm


def push(origin: Pose, points_mm: Sequence[Point], speed_mm_s: float) -> list[Pose]:
    poses = [origin]
    for point in points_mm:
        duration_ms = math.dist(poses[-1].at_mm, point) / speed_mm_s * 1000
        poses.append(Pose(poses[-1].t_ms + duration_ms, *point, 0))
    return poses


def carry(origin: Pose, to_mm: Point) -> list[Pose]:
    """Straight up, across, and straight down."""
    return [
        origin,
        Pose(origin.t_ms + _LIFT_MS, *origin.at_mm, CARRY_HEIGHT_MM),
        Pose(origin.t_ms + CARRY_MS - _LIFT_MS, *to_mm, CARRY_HEIGHT_MM),
        Pose(origin.t_ms + CARRY_MS, *to_mm, 0),
    ]


def from_moment(poses: Sequence[Pose], t_ms: float) -> list[Pose]:
    """The rest of a movement. If it is over by then, that is its last pose."""
    later = [pose for pose in poses if pose.t_ms > t_ms]
    if not later or len(later) == len(poses):
        return later or [poses[-1]]
    before, after = poses[-len(later) - 1], later[0]
    share = (t_ms - before.t_ms) / (after.t_ms - before.t_ms)
    return [Pose(*(a + (b - a) * share for a, b in zip(before, after, strict=True))), *later]
