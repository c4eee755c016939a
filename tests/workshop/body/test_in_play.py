"""He stands firm, and a child sees field and flame. Each check also meets a spoiled body."""

import math
from pathlib import Path

import numpy as np
import pytest
from manifold3d import Manifold

from edgar_hardware.figure import RIM_RADIUS_MM
from edgar_workshop.art.board import FIELD_RADIUS_MM
from edgar_workshop.body import sizes
from edgar_workshop.body.balance import printed_lump
from tests.support import solids as check
from tests.support.bodies import either_sound, every_build, figure, lying, spoiled

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]

# A seated child's eye: 35° above the board, from all round the table.
EYES = [(400 * math.cos(a), 400 * math.sin(a), 280) for a in np.radians(range(0, 360, 15))]


def field_in_sight(whole, eye, radius_mm=FIELD_RADIUS_MM):
    spots = np.mgrid[-15:15:1.5, -15:15:1.5].reshape(2, -1).T + 0.75
    field = [(*at, 0.01) for at in spots if np.hypot(*at) < radius_mm]
    return check.share_in_sight(field, eye, [part.solid for part in whole.printed])


def flame_in_sight_mm2(whole, eye):
    points, normals = check.surface(whole.solids["flame"], 0.3)
    facing = normals @ (np.array(eye) / np.linalg.norm(eye))
    seen = (check.share_in_sight([at], eye, whole.solids.values()) for at in points + normals / 20)
    return sum(share * max(cosine, 0) for share, cosine in zip(seen, facing, strict=True)) / 0.3


@every_build
@either_sound
def test_he_is_small_and_stable_and_slides_when_pushed_at_his_back(build, extras):
    whole = figure(build, extras)
    back = whole.solids["back"] + whole.solids["hatch"]
    back_mm = back.trim_by_plane((0, 1, 0), 5).bounding_box()[5]  # beside the crest
    boxes = np.array([solid.bounding_box() for solid in whole.solids.values()])
    assert (boxes[:, 3:].max(axis=0) - boxes[:, :3].min(axis=0) <= (132, 59, 84)).all()
    assert whole.balance.tip_deg >= 40
    assert whole.balance.slides_below_mm > back_mm


def test_a_big_head_or_a_cut_ring_tips_too_easily():
    big_headed = spoiled("head", lambda head: head.scale((1.3, 1.3, 1.3))).summary()
    assert big_headed["tip_deg"] < 40
    assert big_headed["height_mm"] > 85
    assert spoiled("base", lambda base: base.trim_by_plane((0, 1, 0), -22)).balance.tip_deg < 40


def test_mass_and_its_centre_are_right_for_a_solid_part():
    base = lying(figure(), "base")
    mass_g, centre = printed_lump(base, np.eye(4), infill=1)
    assert mass_g == pytest.approx(base.volume() * 0.00124, rel=0.03)
    assert centre == pytest.approx(check.as_mesh(base).center_mass, abs=0.2)


@every_build
def test_he_leans_on_the_rim_that_margin_assumes(build):
    corners = np.vstack([check.as_mesh(it).vertices for it in figure(build).solids.values()])
    radius, z = np.hypot(corners[:, 0], corners[:, 1]), corners[:, 2]
    assert radius[z < 0.01].max() == pytest.approx(RIM_RADIUS_MM, abs=0.01)
    # Nothing else touches the board before he tips.
    assert (z + 0.01 >= (radius - RIM_RADIUS_MM) * math.tan(math.radians(30))).all()


def test_a_child_sees_half_his_field_from_the_front_and_sides_and_some_from_every_seat():
    shares = [field_in_sight(figure(), eye) for eye in EYES]
    assert min(shares[0], shares[6], shares[18]) >= 0.5
    assert min(shares) >= 0.1  # a hind leg is in the way
    manual = (Path(__file__).parents[3] / "docs/build/printing.md").read_text("utf-8")
    assert all(f"| {100 * share:.0f} %" in manual for share in (shares[0], shares[18], min(shares)))
    # The gem itself, and not only its pad, which is paler.
    assert min(field_in_sight(figure(), eye, radius_mm=11.5) for eye in EYES) > 0
    assert field_in_sight(spoiled("base", Manifold.hull), EYES[6]) == 0


def test_the_field_meets_the_ring_before_he_is_10_mm_off_centre():
    ring = figure().solids["base"].ray_cast((0, 10, 0.5), (0, 40, 0.5))
    assert 5 < ring[0].position[1] - FIELD_RADIUS_MM < 10


def test_the_flame_shows_from_every_seat():
    seen = [flame_in_sight_mm2(figure(), eye) for eye in EYES]
    bare_led_mm2 = math.pi * (sizes.LED_DOME_MM / 2) ** 2
    assert min(seen) > bare_led_mm2
    stub = spoiled("flame", lambda flame: flame.trim_by_plane((-1, 0, 0), -8))
    assert flame_in_sight_mm2(stub, EYES[12]) == 0
