"""The parts go together, and each is held in its place. Each check also meets a spoiled body."""

import pytest
from manifold3d import Manifold

from edgar_workshop.body import places, sizes
from edgar_workshop.body.bought import usb_plug
from edgar_workshop.body.figure import STEPS
from edgar_workshop.body.printed import PART_NAMES
from edgar_workshop.body.solids import box, post
from edgar_workshop.stack import HALL_DEPTH_MM, Stack
from tests.support import solids as check
from tests.support.bodies import BUILDS, every_build, figure, spoiled

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]


def all_but(whole, *names):
    return {name: solid for name, solid in whole.solids.items() if name not in names}


def blocked_moves(whole):
    there, blocked = {}, []
    for part, side in (move for moves in STEPS.values() for move in moves):
        if part in whole.solids:
            blocked += [(part, it) for it in check.in_the_way(whole.solids[part], side, there)]
            there[part] = whole.solids[part]
    assert set(there) == set(whole.solids) - {"wires"}
    return blocked


def free_to_move(whole):
    return {
        part.name: sides
        for part in whole.bought
        if part.name != "wires"
        and (sides := check.loose_sides(part.solid, all_but(whole, part.name, "wires")))
    }


@every_build
def test_no_parts_collide_and_each_has_a_way_in(build):
    assert check.collisions(figure(build).solids) == []
    assert blocked_moves(figure(build)) == []


def test_a_filled_pocket_is_a_collision():
    assert ("belly", "Pico") in check.collisions(spoiled("belly", Manifold.hull).solids)


def test_a_lid_over_a_pocket_leaves_no_way_in():
    (x, y), z = places.SWITCH_XY, places.SWITCH_Z + 6
    whole = spoiled("base", lambda base: base + box((x + 2, x + 6), (y - 3, y + 3), (z, z + 2)))
    assert check.collisions(whole.solids) == []
    assert blocked_moves(whole) == [("switch", "base")]


@every_build
def test_every_bought_part_is_held(build):
    """Glue holds the switch down, and their threads hold the screws."""
    assert free_to_move(figure(build)) == {"switch": [[0, 0, 1]], "screws": [[0, 0, -1]]}


def test_cells_in_too_large_a_bay_are_loose():
    roomy = spoiled("back", lambda back: back - box((-31, 24), (-13, 13), (0, 14)))
    assert free_to_move(roomy)["cells"] == [[0, 0, 1]]


def test_the_screws_bite_into_the_back_and_the_cells_come_out_with_it_off():
    solids = figure().solids
    for at in places.SCREWS_XY:
        thread = post(at, 1.5, (places.BELLY_Z, places.BELLY_Z + sizes.SCREW.height_mm))
        _, _, low, _, _, high = (thread ^ solids["back"]).bounding_box()
        assert high - low > 4.5
    staying = all_but(figure(), "cells", "wires", "back", "head", "LED", "flame", *PART_NAMES[-2:])
    assert check.in_the_way(solids["cells"], (0, 0, 1), staying) == []


def blocked_openings(whole):
    rear = places.PICO_X[0]
    under_pico = (-10, places.FLOOR_Z)
    piezo_face = (places.PIEZO_XZ[0], places.PIEZO_Y + sizes.PIEZO.height_mm, places.PIEZO_XZ[1])
    probes = {
        "plug": usb_plug(),
        "BOOTSEL": post((rear + sizes.BOOTSEL_MM[0], sizes.BOOTSEL_MM[1]), 1, under_pico),
        "sound": box((-0.8, 0.8), (0, 30), (-0.8, 0.8)).translate(piezo_face),
        "fingernail": post(places.SWITCH_XY, 3.5, (-1, 2.5), 1.6),
    }
    rest = all_but(whole, "switch")
    return [name for name, it in probes.items() if check.in_the_way(it, (0, 0, 0), rest, [0])]


@every_build
def test_plug_button_switch_and_sound_hole_are_open(build):
    assert blocked_openings(figure(build)) == []
    assert 0.5 < figure(build).solids["switch"].bounding_box()[2] < 1  # recessed


def test_openings_that_are_closed_are_found():
    assert blocked_openings(spoiled("belly", Manifold.hull)) == ["plug", "BOOTSEL", "sound"]
    assert "fingernail" in blocked_openings(spoiled("base", Manifold.hull))


def measured_gap_mm(whole):
    under, over = whole.solids["base"].ray_cast((0.1, 0.1, -1), (0.1, 0.1, 30))
    card_mm = sum(layer.thickness_mm for layer in Stack.of(whole.variant).above)
    return round(card_mm + over.position[2] - under.position[2] + HALL_DEPTH_MM, 2)


@every_build
def test_the_sensor_rides_at_the_variants_gap_and_20_mm_from_the_cells(build):
    whole = figure(build)
    assert measured_gap_mm(whole) == whole.summary()["gap_mm"] == whole.variant.gap_mm
    case = whole.solids["sensor"] ^ box((-2, 2), (-3, 3), (0, 5))
    assert case.min_gap(whole.solids["base"], 1) < 0.01
    assert case.min_gap(whole.solids["cells"], 50) > 20


def test_a_thick_sole_shows_in_the_gap():
    assert measured_gap_mm(spoiled("base", lambda base: base + post((0, 0), 3, (0, 1.8)))) == 5.6


def is_shut_in(magnet, parts):
    points, normals = check.surface(magnet, 1)
    up_a_little = (0, 0, 0.05)  # off the seam between pocket and lid
    return all(
        any(part.ray_cast(start, start + 30 * way + up_a_little) for part in parts)
        for start, way in zip(points + normals / 100, normals, strict=True)
    )


def test_the_bias_magnet_is_shut_in_at_its_height_above_the_hall_element():
    whole = figure(BUILDS[-1])
    magnet, base, gem = (whole.solids[name] for name in ("magnet", "base", "gem"))
    hall_z = whole.solids["sensor"].bounding_box()[2] + HALL_DEPTH_MM
    assert magnet.bounding_box()[2] - hall_z == pytest.approx(whole.variant.bias.above_mm)
    assert is_shut_in(magnet, [base, gem])
    assert not is_shut_in(magnet, [base, gem - post((-5, 0), 2, (0, 30))])
