"""Plain solids, for pockets and for the bought parts."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from manifold3d import CrossSection, Manifold, OpType

from edgar_workshop.body.sculpting import Floats, Vector

Span = tuple[float, float]
Spot = tuple[float, float]

SIDES = 48
SKY = 100  # further out than any part


def box(x: Span, y: Span, z: Span) -> Manifold:
    return Manifold.cube((x[1] - x[0], y[1] - y[0], z[1] - z[0])).translate((x[0], y[0], z[0]))


def around(centre: float, length: float) -> Span:
    return centre - length / 2, centre + length / 2


def grown(span: Span, by: float) -> Span:
    return span[0] - by, span[1] + by


def post(at: Spot, radius: float, z: Span, top_radius: float = -1, sides: int = SIDES) -> Manifold:
    return Manifold.cylinder(z[1] - z[0], radius, top_radius, sides).translate((*at, z[0]))


def prism(outline: CrossSection, z: Span, at: Spot = (0, 0)) -> Manifold:
    return outline.extrude(z[1] - z[0]).translate((*at, z[0]))


def octagon(radius: float, z: Span) -> Manifold:
    """An octagon around a circle of that radius. As a level hole it prints without support."""
    return post((0, 0), radius / math.cos(math.pi / 8), z, sides=8).rotate((0, 0, 22.5))


def forwards(solid: Manifold, at: Vector) -> Manifold:
    """An upright solid, laid down to point along x."""
    return solid.rotate((0, 90, 0)).translate(at)


def leftwards(solid: Manifold, at: Vector) -> Manifold:
    return solid.rotate((-90, 0, 0)).translate(at)


def pose(at: Vector = (0, 0, 0), turn_deg: Vector = (0, 0, 0)) -> Floats:
    """The 4×4 matrix that turns about x, then y, then z, and then moves."""
    matrix = np.eye(4)
    for (a, b), angle in zip(((1, 2), (2, 0), (0, 1)), np.radians(turn_deg), strict=True):
        cos, sin = math.cos(angle), math.sin(angle)
        matrix[[a, b]] = np.array([[cos, -sin], [sin, cos]]) @ matrix[[a, b]]
    matrix[:3, 3] = at
    return matrix


def cable(radius: float, *points: Vector) -> Manifold:
    joint = Manifold.sphere(radius, 12)
    return union((joint.translate(a) + joint.translate(b)).hull() for a, b in pairwise(points))


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)
