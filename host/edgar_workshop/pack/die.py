"""The die, as a solid with engraved faces."""

import numpy as np
from manifold3d import CrossSection, Manifold

from edgar_workshop.art.dragon import EDGAR_MM, draw_edgar
from edgar_workshop.art.pieces import PIPS
from edgar_workshop.art.shapes import Outline, Path
from edgar_workshop.body.solids import post, prism, union
from edgar_workshop.game.rules import DIE

SIDE_MM = 26
DEPTH_MM = 0.6

_BEVEL_MM = 2
# What brings the top face to each of DIE's: opposite faces lose nearly the same weight.
_TURNS_DEG = ((180, 0, 0), (90, 0, 90), (90, 0, 270), (0, 0, 0), (90, 0, 0), (90, 0, 180))


def die() -> Manifold:
    half = SIDE_MM / 2
    sides = (np.roll((SIDE_MM, *[SIDE_MM - 2 * _BEVEL_MM] * 2), axis) for axis in range(3))
    cube = union(Manifold.cube(tuple(size), True) for size in sides).hull()
    faces = zip(map(_engraving, DIE), _TURNS_DEG, strict=True)
    marks = (mark.translate((0, 0, half)).rotate(turn) for mark, turn in faces)
    return (cube - union(marks)).translate((0, 0, half))


def _engraving(face: int | str) -> Manifold:
    if isinstance(face, int):  # cones, which print on any side
        return union(post((6 * x, 6 * y), 0.9, (-1.6, 0.1), 2.6) for x, y in PIPS[face])
    filled = (shape for shape in draw_edgar().shapes if isinstance(shape, Path) and shape.fill)
    figure = sum((_area(shape.outline) for shape in filled), CrossSection())
    scale = (SIDE_MM - 2 * _BEVEL_MM - 2) / EDGAR_MM
    # A nozzle cannot draw the narrowest gaps.
    return prism(figure.scale((scale, -scale)).offset(0.2).offset(-0.2), (-DEPTH_MM, 0.1))


def _area(outline: Outline) -> CrossSection:
    rings: list[list[tuple[float, ...]]] = []
    for letter, points in outline:
        if letter == "M":
            rings.append([])
        if letter == "C":
            t = np.linspace(0, 1, 7)[1:]
            weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
            rings[-1] += map(tuple, weights.T @ [rings[-1][-1], *points])
        else:
            rings[-1] += points
    return CrossSection(rings) + CrossSection([ring[::-1] for ring in rings])  # either way round
