"""What print needs beyond the art's shapes. Millimetres, x to the right and y down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reportlab.platypus import Flowable

from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import Drawing, Outline, Path, Shape, polygon
from edgar_workshop.kit.paper.inks import GLUE, INK

HAIRLINE_MM = 0.2


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, centre_mm: Point, width_mm: float, height_mm: float) -> "Box":
        return cls(centre_mm[0] - width_mm / 2, centre_mm[1] - height_mm / 2, width_mm, height_mm)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def corners(self) -> list[Point]:
        """Clockwise from the top left."""
        return [self.at(0, 0), self.at(1, 0), self.at(1, 1), self.at(0, 1)]

    @property
    def outline(self) -> Outline:
        return polygon(self.corners)

    def at(self, across: float, down: float) -> Point:
        """The point at these shares of the width and the height."""
        return self.left + across * self.width, self.top + down * self.height


@dataclass(frozen=True)
class Flowing:
    """Text and tables that fill a box from its top, and shrink if they would overflow it."""

    story: Sequence[Flowable]
    box: Box


@dataclass(frozen=True)
class Fold:
    """A dashed line."""

    outline: Outline


@dataclass(frozen=True)
class Placed:
    """Items cut off at `clip`, then placed as the shapes of a Group are."""

    items: Sequence["Item"]
    at_mm: Point = (0, 0)
    scale: float = 1
    turn_deg: float = 0
    mirrored: bool = False
    clip: Outline | None = None


Item = Shape | Flowing | Fold | Placed


def picture(drawing: Drawing, at_mm: Point, scale: float = 1, turn_deg: float = 0) -> Placed:
    frame = Box.around((0, 0), drawing.width_mm, drawing.height_mm)
    return Placed(drawing.shapes, at_mm, scale, turn_deg, clip=frame.outline)


def line(*points: Point) -> Outline:
    return polygon(points)[:-1]


def cut(outline: Outline, fill: str | None = None) -> Path:
    return Path(outline, fill, INK, HAIRLINE_MM)


def cross(at_mm: Point, arm_mm: float) -> Path:
    x, y = at_mm
    return cut(line((x - arm_mm, y), (x + arm_mm, y)) + line((x, y - arm_mm), (x, y + arm_mm)))


def tab(a: Point, b: Point, depth_mm: float = 7) -> list[Item]:
    """A tab that folds along the edge from `a` to `b`, outside a shape traced clockwise."""
    share = depth_mm / math.dist(a, b)
    x, y = (b[0] - a[0]) * share, (b[1] - a[1]) * share
    rim = line(a, (a[0] + x + y, a[1] + y - x), (b[0] - x + y, b[1] - y - x), b)
    return [cut(rim, GLUE), Fold(line(a, b))]
