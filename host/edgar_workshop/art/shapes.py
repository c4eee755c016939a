"""The shape tree that every picture is made of. Millimetres, x to the right and y DOWN."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from edgar_sim.cave.layout import Point

# "M" moves and "L" draws to one point, "C" is a cubic curve with three, "Z" closes.
Segment = tuple[Literal["M", "L", "C", "Z"], tuple[Point, ...]]
Outline = tuple[Segment, ...]

LEFT, CENTRE, RIGHT = 0, 0.5, 1
MIDDLE_ABOVE_BASELINE = 0.36  # of a text's size

_ARC_HANDLE = 0.5523  # a cubic's handle length for a quarter of the unit circle


@dataclass(frozen=True)
class Path:
    """Colours are "#rrggbb". Fills follow the non-zero rule; strokes have round caps and joins."""

    outline: Outline
    fill: str | None = None
    stroke: str | None = None
    stroke_mm: float = 0
    opacity: float = 1  # of the fill and of the stroke, each by itself


@dataclass(frozen=True)
class Text:
    """One line, with `at_mm` at the height of its middle. On paper it shrinks to `widest_mm`."""

    text: str
    at_mm: Point
    size_mm: float = 3
    align: float = CENTRE
    bold: bool = False
    colour: str = "#1c1a24"
    widest_mm: float = math.inf


@dataclass(frozen=True)
class Group:
    """Its shapes are mirrored left to right, scaled, turned clockwise, then moved to `at_mm`."""

    shapes: tuple["Shape", ...]
    at_mm: Point = (0, 0)
    scale: float = 1
    turn_deg: float = 0
    mirrored: bool = False


Shape = Path | Text | Group


@dataclass(frozen=True)
class Drawing:
    """Shapes from back to front, cut off at a box whose centre is the origin."""

    width_mm: float
    height_mm: float
    shapes: tuple[Shape, ...]


def traced(data: str) -> Outline:
    """An outline from SVG path data that uses only absolute M, L, C and Z, each spelled out."""
    segments: list[Segment] = []
    for letter, text in re.findall(r"([MLCZ])([^MLCZ]*)", data):
        numbers = [float(number) for number in text.replace(",", " ").split()]
        segments.append((letter, tuple(zip(numbers[::2], numbers[1::2], strict=True))))
    return tuple(segments)


def polygon(points: Sequence[Point]) -> Outline:
    sides: list[Segment] = [("L", (point,)) for point in points[1:]]
    return (("M", (points[0],)), *sides, ("Z", ()))


def curve(points: Sequence[Point], closed: bool = False) -> Outline:
    """A smooth line through the points (a Catmull-Rom spline)."""
    padded = [points[-1], *points, *points[:2]] if closed else [points[0], *points, points[-1]]
    segments: list[Segment] = [("M", (points[0],))]
    for before, a, b, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        leaving = (a[0] + (b[0] - before[0]) / 6, a[1] + (b[1] - before[1]) / 6)
        arriving = (b[0] - (after[0] - a[0]) / 6, b[1] - (after[1] - a[1]) / 6)
        segments.append(("C", (leaving, arriving, b)))
    return (*segments, ("Z", ())) if closed else tuple(segments)


def rounded_box(width_mm: float, height_mm: float, corner_mm: float) -> Outline:
    x, y = width_mm / 2, height_mm / 2
    r, h = corner_mm, corner_mm * (1 - _ARC_HANDLE)
    return traced(
        f"M {r - x} {-y} L {x - r} {-y} C {x - h} {-y} {x} {h - y} {x} {r - y} "
        f"L {x} {y - r} C {x} {y - h} {x - h} {y} {x - r} {y} "
        f"L {r - x} {y} C {h - x} {y} {-x} {y - h} {-x} {y - r} "
        f"L {-x} {r - y} C {-x} {h - y} {h - x} {-y} {r - x} {-y} Z"
    )


def oval(centre_mm: Point, radius_mm: float, radius_y_mm: float | None = None) -> Outline:
    (x, y), a, b = centre_mm, radius_mm, radius_y_mm or radius_mm
    p, q = a * _ARC_HANDLE, b * _ARC_HANDLE
    return (
        ("M", ((x + a, y),)),
        ("C", ((x + a, y + q), (x + p, y + b), (x, y + b))),
        ("C", ((x - p, y + b), (x - a, y + q), (x - a, y))),
        ("C", ((x - a, y - q), (x - p, y - b), (x, y - b))),
        ("C", ((x + p, y - b), (x + a, y - q), (x + a, y))),
        ("Z", ()),
    )


def around(centre_mm: Point, radii_mm: Sequence[float], first_deg: float = -90) -> list[Point]:
    """One point for each radius, at even angles clockwise; the first is straight up."""
    angles = (math.radians(first_deg + 360 * n / len(radii_mm)) for n in range(len(radii_mm)))
    return [
        (centre_mm[0] + radius * math.cos(angle), centre_mm[1] + radius * math.sin(angle))
        for radius, angle in zip(radii_mm, angles, strict=True)
    ]


def sparkle(centre_mm: Point, radius_mm: float, colour: str = "#ffffff") -> Path:
    return Path(polygon(around(centre_mm, [radius_mm, radius_mm * 0.3] * 4)), colour)


def blend(colour: str, other: str, share: float) -> str:
    """The colour that lies `share` of the way from `colour` to `other`."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
