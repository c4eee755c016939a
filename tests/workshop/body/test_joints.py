"""Glued joints are keyed and have room for glue, and the wings bear lifting."""

import numpy as np
import pytest

from edgar_workshop.body import places, wing
from edgar_workshop.body.solids import box
from tests.support import solids as check
from tests.support.bodies import every_build, figure, lying, spoiled

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]

UP = np.array([0, 0, 1])
# A part, what it is glued to, and the way in which it comes off.
GLUED = [
    ("gem", "base", UP),
    ("belly", "gem", UP),
    ("belly", "base", UP),
    ("head", "back", UP),
    ("flame", "head", places.MOUTH[:3, 0]),
    ("left-wing", "back", np.array(wing.way_out(1))),
    ("right-wing", "back", np.array(wing.way_out(-1))),
]


def turned(solid, axis, centre, deg):
    cross, angle = np.cross(np.eye(3), axis), np.radians(deg)
    turn = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return solid.transform(np.column_stack([turn, centre - turn @ centre]))


def faults(whole):
    found = []
    for name, other_name, axis in GLUED:
        part, other = whole.solids[name], whole.solids[other_name]
        across = np.cross(axis, (0, 1, 0)) / np.linalg.norm(np.cross(axis, (0, 1, 0)))
        sides = [way * sign for way in (across, np.cross(axis, across)) for sign in (1, -1)]
        shifted = [part.translate(0.7 * side + 0.05 * axis) ^ other for side in sides]
        if min(overlap.volume() for overlap in shifted) < check.TOUCH_MM3:
            found.append(f"{name} slides on {other_name}")
            continue
        centre = np.reshape(sum(shifted[1:], shifted[0]).bounding_box(), (2, 3)).mean(axis=0)
        if not all(check.touches(turned(part, axis, centre, deg), other) for deg in (-15, 15)):
            found.append(f"{name} turns on {other_name}")
        if any(check.touches(part.translate(0.07 * side + 0.01 * axis), other) for side in sides):
            found.append(f"{name} has no room for glue on {other_name}")
    return found


@every_build
def test_every_glued_joint_is_keyed_and_has_room_for_glue(build):
    assert faults(figure(build)) == []


def test_a_missing_key_and_a_tight_one_are_found():
    legless = spoiled("base", lambda base: base.trim_by_plane((0, 0, -1), -places.BELLY_Z))
    assert faults(legless) == ["belly slides on base"]
    fat = spoiled("flame", lambda flame: flame.scale((1, 1.025, 1)))
    assert faults(fat) == ["flame has no room for glue on head"]


def worst_stress_mpa(flat_wing, push_n=10):
    """Pushed sideways at its top with nine times his weight, as a beam. PLA breaks at about 50."""
    standing = flat_wing.rotate((90, 0, 0))  # its thickness is now along y
    top, worst = standing.bounding_box()[5], 0
    for z in np.arange(-1, top - 3, 2):
        layer = standing.slice(z)
        strips = np.arange(layer.bounds()[1], layer.bounds()[3], 0.2)
        areas = np.array(
            [(layer ^ box((-99, 99), (y, y + 0.2), (0, 1)).project()).area() for y in strips]
        )
        off_mm = strips - np.average(strips, weights=areas)
        worst = max(worst, push_n * (top - z) * (np.abs(off_mm).max() + 0.1) / (areas @ off_mm**2))
    return worst


def test_a_wing_bears_lifting_with_a_margin_of_two():
    left = lying(figure(), "left-wing")
    assert worst_stress_mpa(left) < 25
    assert worst_stress_mpa(left - box((2.8, 20), (-9, 2), (-1, 9))) > 25  # on a tab half as wide
