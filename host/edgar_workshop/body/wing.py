"""The wings print flat, and plug into slots in his back."""

from itertools import pairwise

import numpy as np
from manifold3d import CrossSection, Manifold
from numpy.typing import NDArray

from edgar_workshop.art import dragon as art
from edgar_workshop.body.sculpting import Floats, Form, Vector, limb
from edgar_workshop.body.solids import Spot, around, box, grown, pose

_SKIN_MM, _RIB_MM, _ARM_MM = 1.6, 2.4, 3
# The left wing from outside: x towards the tail, y up, from where it leaves his back.
_ARM = ((0, 0), (0.3, 7), (2, 14), (5.5, 21), (10.5, 27), (17, 31.5), (22, 33))
_FINGERS = ((36, 21), (28, 11), (17, 5))
_TAB_X, _TAB_MM = (-2.2, 3.4), 5
_LEFT_POSE = (
    pose((-7, 10.2, 45.9), (-17, 0, -20)) @ pose(turn_deg=(90, 0, 180)) @ pose((0, 0, -_ARM_MM / 2))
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


def slots(play_mm: float) -> Manifold:
    slot = box(
        grown(_TAB_X, play_mm), (-_TAB_MM - 0.2, 8), around(_ARM_MM / 2, _ARM_MM + 2 * play_mm)
    )
    left = slot.transform(_LEFT_POSE[:3])
    return left + left.mirror((0, 1, 0))


def _stroke(points: tuple[Spot, ...], radius: float) -> CrossSection:
    dots = [CrossSection.circle(radius, 24).translate(point) for point in points]
    return sum(((a + b).hull() for a, b in pairwise(dots)), CrossSection())


def _left_wing() -> Manifold:
    skin = CrossSection([[*reversed(_ARM), (4, 2), *reversed(_FINGERS)]])
    for a, b in pairwise(np.array([*_FINGERS, (4, 2)])):
        skin -= _scallop(a, b)
    ribs = sum((_stroke(((19, 31), tip), 1.1) for tip in _FINGERS), CrossSection())
    tips = sum((CrossSection.circle(1.5, 24).translate(tip) for tip in _FINGERS), CrossSection())
    arm = _stroke(_ARM, 2.2) + CrossSection.circle(2.8, 24).translate(_ARM[-1])
    tab = box(_TAB_X, (-_TAB_MM, 2.4), (0, _ARM_MM))
    return skin.extrude(_SKIN_MM) + (ribs + tips).extrude(_RIB_MM) + arm.extrude(_ARM_MM) + tab


def _scallop(a: NDArray[np.float64], b: NDArray[np.float64]) -> CrossSection:
    """A bite out of the edge between two fingers."""
    outwards = np.array([a[1] - b[1], b[0] - a[0]])
    centre = (a + b) / 2 + 0.4 * outwards
    return CrossSection.circle(float(np.linalg.norm(centre - a)), 48).translate(centre)


def _on_the_arm(x: Floats, y: Floats, z: Floats) -> Floats:
    u, v, _, _ = np.linalg.inv(_LEFT_POSE) @ np.array([x, np.abs(y), z, np.ones_like(x)])
    arm = limb((0.6, -6, 0, 4), *((a, b, 0, 2.4) for a, b in _ARM[1:-1]), (*_ARM[-1], 0, 3))
    return arm(u, v, 0 * u)


PAINT: list[tuple[str, Form]] = [(art.SKIN, _on_the_arm)]
