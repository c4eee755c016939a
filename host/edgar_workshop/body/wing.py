"""The wings print flat, and plug into slots in his back."""

from itertools import pairwise

import numpy as np
from manifold3d import CrossSection, Manifold
from numpy.typing import NDArray

from edgar_workshop.art import dragon as art
from edgar_workshop.body.design import GLUE_END_MM
from edgar_workshop.body.keys import WING_TAB, widened
from edgar_workshop.body.sculpting import Floats, Form, Vector, limb
from edgar_workshop.body.solids import Span, Spot, leftwards, pose, prism

_SKIN_MM, _RIB_MM, _ARM_MM = 1.4, 2.2, 3.6
# The left wing from outside: x towards the tail, y up, from where it leaves his back.
_ARM = ((0, 0), (0.3, 7), (2, 14), (5.5, 21), (10.5, 27), (17, 31.5), (22, 33))
_FINGERS = ((37, 24), (29.5, 14), (18, 8.6))
_TAB_X, _TAB_MM = 3.0, 8  # its middle, and how deep it goes
_LEFT_POSE = (
    pose((2.6, 18.2, 40), (-10.5, 0, -5)) @ pose(turn_deg=(90, 0, 180)) @ pose((0, 0, -_ARM_MM / 2))
)
_MIRROR_X, _MIRROR_Y = np.diag([-1.0, 1, 1, 1]), np.diag([1.0, -1, 1, 1])


def wings() -> dict[str, tuple[Manifold, NDArray[np.float64]]]:
    """Each wing as it is printed, and its pose on the figure."""
    left = _left_wing()
    return {
        "left-wing": (left, _LEFT_POSE),
        "right-wing": (left.mirror((1, 0, 0)), _MIRROR_Y @ _LEFT_POSE @ _MIRROR_X),
    }


def way_out(side: int) -> Vector:
    """The direction out of the wing's slot on the left (1) or right (-1)."""
    x, y, z = _LEFT_POSE[:3, 1]
    return x, side * y, z


def slots(glue_mm: float) -> Manifold:
    left = _tab(glue_mm, (-_TAB_MM - GLUE_END_MM, 9)).transform(_LEFT_POSE[:3])
    return left + left.mirror((0, 1, 0))


def _tab(glue_mm: float, along: Span) -> Manifold:
    return leftwards(prism(widened(WING_TAB, glue_mm), along), (_TAB_X, 0, _ARM_MM / 2))


def _stroke(points: tuple[Spot, ...], radius: float) -> CrossSection:
    dots = [CrossSection.circle(radius, 24).translate(point) for point in points]
    return sum(((a + b).hull() for a, b in pairwise(dots)), CrossSection())


def _left_wing() -> Manifold:
    skin = CrossSection([[*reversed(_ARM), (4, 2), *reversed(_FINGERS)]])
    for a, b in pairwise(np.array([*_FINGERS, (4, 2)])):
        skin -= _scallop(a, b)
    ribs = sum((_stroke(((19, 31), tip), 1.1) for tip in _FINGERS), CrossSection())
    tips = sum((CrossSection.circle(1.5, 24).translate(tip) for tip in _FINGERS), CrossSection())
    arm = _stroke(_ARM, 2.5) + CrossSection.circle(3, 24).translate(_ARM[-1])
    tab = _tab(0, (-_TAB_MM, 2.6))
    # Children lift him by his wings, so the arm widens to the whole tab.
    arm += (_tab(0, (0, 2.6)).project() + CrossSection.circle(2.5, 24).translate(_ARM[2])).hull()
    return skin.extrude(_SKIN_MM) + (ribs + tips).extrude(_RIB_MM) + arm.extrude(_ARM_MM) + tab


def _scallop(a: NDArray[np.float64], b: NDArray[np.float64]) -> CrossSection:
    """A bite out of the edge between two fingers."""
    outwards = np.array([a[1] - b[1], b[0] - a[0]])
    centre = (a + b) / 2 + 0.4 * outwards
    return CrossSection.circle(float(np.linalg.norm(centre - a)), 48).translate(centre)


def _on_the_arm(x: Floats, y: Floats, z: Floats) -> Floats:
    u, v, _, _ = np.linalg.inv(_LEFT_POSE) @ np.array([x, np.abs(y), z, np.ones_like(x)])
    arm = limb((3, 0, 0, 6.8), *((a, b, 0, 2.7) for a, b in _ARM[2:-1]), (*_ARM[-1], 0, 3.2))
    return arm(u, v, 0 * u)


PAINT: list[tuple[str, Form]] = [(art.SKIN, _on_the_arm)]
