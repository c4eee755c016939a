"""What print needs beyond the art's shapes. Millimetres, x to the right and y down."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reportlab.lib.utils import simpleSplit

from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import Drawing, Outline, Path, Shape, polygon
from edgar_workshop.kit.paper.fonts import font_name
from edgar_workshop.kit.paper.inks import GLUE, INK

HAIRLINE_MM = 0.2
LEADING = 1.35

LEFT, CENTRE, RIGHT = 0, 0.5, 1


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
class Text:
    """One line, with `at_mm` at the height of its middle. It shrinks to fit `widest_mm`."""

    text: str
    at_mm: Point
    size_mm: float = 3
    align: float = CENTRE
    bold: bool = False
    colour: str = INK
    widest_mm: float = math.inf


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


Item = Shape | Text | Fold | Placed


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


def prose(
    paragraphs: Iterable[str], at_mm: Point, width_mm: float, size_mm: float = 3, gap_mm: float = 0
) -> list[Text]:
    """Wrapped lines from the top left corner `at_mm`. The last one tells how far down they go."""
    x, y = at_mm
    lines = []
    for paragraph in paragraphs:
        for words in simpleSplit(paragraph, font_name(), size_mm, width_mm):
            lines.append(Text(words, (x, y + size_mm * LEADING / 2), size_mm, LEFT))
            y += size_mm * LEADING
        y += gap_mm
    return lines
