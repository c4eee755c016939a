"""The parts go together, and each is held in its place. Each check also meets a spoiled body."""

import numpy as np
import pytest
from manifold3d import Manifold

from edgar_workshop.body import places, sizes, wires
from edgar_workshop.body.bought import NAMES, cell, usb_plug
from edgar_workshop.body.figure import STEPS
from edgar_workshop.body.solids import around, box, cable, post
from edgar_workshop.stack import HALL_DEPTH_MM, Stack
from tests.support import solids as check
from tests.support.bodies import BUILDS, USUAL, either_sound, every_build, figure, spoiled

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]


def all_but(whole, *names):
    return {name: solid for name, solid in whole.solids.items() if name not in names}


def blocked_moves(whole):
    there, blocked = {}, []
    for part, side, into in (move for moves in STEPS.values() for move in moves):
        if part in whole.solids:
            way = ({into: there[into]}, range(1, 11)) if into else (there,)
            blocked += [(part, it) for it in check.in_the_way(whole.solids[part], side, *way)]
            there[part] = whole.solids[part]
    assert set(there) == set(whole.solids)
    return blocked


def pinched_wires(whole):
    return [
        (wire.name, name)
        for wire in whole.wires
        for name, solid in whole.solids.items()
        if check.touches(wire.solid, solid)
    ]


def free_to_move(whole):
    return {
        part.name: sides
        for part in whole.bought
        if (sides := check.loose_sides(part.solid, all_but(whole, part.name, "cells")))
    }


@every_build
@either_sound
def test_no_parts_or_wires_collide_and_each_part_has_a_way_in(build, extras):
    whole = figure(build, extras)
    assert check.collisions(whole.solids) == []
    assert blocked_moves(whole) == []
    assert pinched_wires(whole) == []


def test_a_filled_pocket_is_a_collision_and_a_closed_neck_pinches():
    assert ("belly", "Pico") in check.collisions(spoiled("belly", Manifold.hull).solids)
    plugged = spoiled("head", lambda head: head + post((34, 0), 6, (2, 14)))
    assert pinched_wires(plugged) == [("wire flame", "head"), ("wire flame GND", "head")]


def test_a_lid_over_a_pocket_leaves_no_way_in():
    lid = box((9, 11), (4, 13), around(places.BACK_Z - places.BELLY_Z - 1, 1)).translate((2, 5, 0))
    whole = spoiled("belly", lambda belly: belly + lid)
    assert check.collisions(whole.solids) == []
    assert blocked_moves(whole) == [("Pico", "belly")]


@pytest.mark.parametrize("build", [USUAL, BUILDS[-1]], ids=str)
@either_sound
def test_each_wire_runs_between_its_joints_parts_with_2_cm_to_spare(build, extras):
    whole = figure(build, extras)
    soldering, ways = whole.soldering, wires.ways(whole.design, whole.soldering)
    for wire in soldering.wires:
        way = np.array(ways[wire.name])
        assert np.linalg.norm(np.diff(way, axis=0), axis=1).sum() + 20 <= 10 * wire.length_cm, wire
        ends = cable(0.1, way[0], way[0]) + cable(0.1, way[-1], way[-1])
        for ref, pin in (joint.pins[0] for joint in soldering.joints if wire in joint.wires):
            part = whole.solids[NAMES.get(ref, "resistors")]
            if ref == "A1":
                part = part ^ post(places.pico_pad(int(pin)), 1, (0, 99))
            assert ends.min_gap(part, 9) < 1.5, (wire, ref, pin)


@every_build
@either_sound
def test_every_bought_part_is_held(build, extras):
    """Glue holds LEDs and foam, and their legs, springs or threads hold the others named here."""
    free = free_to_move(figure(build, extras))
    assert set(free) <= {
        "LED",
        "amber LED",
        "foam tape",
        "resistors",
        "cells",
        "screws",
        "hatch screw",
    }


def test_a_holder_in_too_large_a_bay_is_loose():
    roomy = spoiled("back", lambda back: back - box((-32, 23), (-13, 13), (0, 15)))
    assert free_to_move(roomy)["holder"] == [[0, 0, 1]]


@every_build
def test_each_screw_goes_through_a_nut_that_can_neither_turn_nor_leave(build):
    whole = figure(build)
    for nut_name, screw in (
        ("left nut", "screws"),
        ("right nut", "screws"),
        ("hatch nut", "hatch screw"),
    ):
        nut = whole.solids[nut_name]
        centre = np.reshape(nut.bounding_box(), (2, 3)).mean(axis=0)
        _, _, low, _, _, high = (nut.hull() ^ whole.solids[screw]).bounding_box()
        assert high - low == pytest.approx(sizes.NUT.height_mm)
        turned = nut.translate(-centre).rotate((0, 0, 30)).translate(centre)
        assert check.touches(turned, whole.solids["back"])
        around_it = {name: whole.solids[name] for name in ("back", "holder")}
        assert check.loose_sides(nut, around_it, play_mm=2) == []


def cells_way_out(whole):
    """What a cell meets as its rear end is lifted, and it is drawn out towards the tail."""
    staying, met = all_but(whole, "cells", "hatch", "hatch screw"), set()
    for one in map(cell, (1, -1)):
        _, _, low, front, _, _ = one.bounding_box()
        pivot = np.array([front, 0, low])
        for deg, mm in [(5, 1), (10, 2), *((15, mm) for mm in (3, 6, 10, 16, 24, 36))]:
            at = one.translate(-pivot).translate((-mm, 0, 0)).rotate((0, deg, 0)).translate(pivot)
            met |= {name for name, it in staying.items() if check.touches(at, it)}
    return met - {"holder"}  # whose spring gives way


@every_build
def test_the_cells_come_out_through_the_hatch_which_only_its_screw_lets_go(build):
    whole = figure(build)
    assert cells_way_out(whole) == set()
    hatch = whole.solids["hatch"]
    assert check.loose_sides(hatch, all_but(whole, "hatch")) == []
    assert check.loose_sides(hatch, all_but(whole, "hatch", "hatch screw")) == [[-1, 0, 0]]


def test_a_bar_across_the_opening_keeps_the_cells_in():
    barred = spoiled("back", lambda back: back + box((-14, -12), (-13, 13), (14, 16)))
    assert cells_way_out(barred) == {"back"}


def blocked_openings(whole):
    button = (places.PICO_X[0] + sizes.BOOTSEL_MM[0], sizes.BOOTSEL_MM[1])
    piezo_face = (places.HAUNCH_X, places.SOUNDER_Y + sizes.PIEZO.height_mm, places.PIEZO_Z)
    handle_y = whole.solids["switch"].bounding_box()[1]
    probes = {
        "plug": usb_plug(),
        "BOOTSEL": post(button, 1, (-10, places.PICO_Z - 2.5)),  # a matchstick
        "sound": box((-0.8, 0.8), (0, 30), (-0.8, 0.8)).translate(piezo_face),
        "fingernail": box(
            around(places.SWITCH_X, 6.4), (-40, handle_y + 1), around(places.BACK_Z, 2)
        ),
        "screwdriver": sum(
            (post(at, 1.8, (-9, places.BODY_SCREW_Z)) for at in places.BODY_SCREWS_XY),
            post(places.HATCH_SCREW_XY, 2.5, (places.HATCH_SCREW_Z, 99)),
        ),
    }
    rest = all_but(whole, "switch")
    return [name for name, it in probes.items() if check.in_the_way(it, (0, 0, 0), rest, [0])]


@every_build
@either_sound
def test_plug_button_switch_screws_and_sound_hole_are_open(build, extras):
    assert blocked_openings(figure(build, extras)) == []


def test_openings_that_are_closed_are_found():
    assert {"plug", "BOOTSEL", "fingernail"} <= set(
        blocked_openings(spoiled("belly", Manifold.hull))
    )
    assert {"sound", "screwdriver"} <= set(blocked_openings(spoiled("back", Manifold.hull)))


def measured_gap_mm(whole):
    under, over = whole.solids["base"].ray_cast((0.1, 0.1, -1), (0.1, 0.1, 30))
    card_mm = sum(layer.thickness_mm for layer in Stack.of(whole.design.variant).above)
    return round(card_mm + over.position[2] - under.position[2] + HALL_DEPTH_MM, 2)


@every_build
def test_the_sensor_rides_at_the_variants_gap_and_20_mm_from_the_cells(build):
    whole = figure(build)
    assert measured_gap_mm(whole) == whole.summary()["gap_mm"] == whole.design.variant.gap_mm
    case = whole.solids["sensor"] ^ box((-2, 2), (-3, 3), (0, 3))
    assert case.min_gap(whole.solids["base"], 1) < 0.01
    assert case.min_gap(whole.solids["holder"], 50) > 20


def test_a_thick_sole_shows_in_the_gap():
    assert measured_gap_mm(spoiled("base", lambda base: base + post((0, 0), 3, (0, 1.8)))) == 5.6


def test_a_thinner_sole_brings_sensor_and_magnet_nearer_and_all_still_fits():
    whole = figure(("steel", 0.2, 0.4))
    assert measured_gap_mm(whole) == whole.summary()["gap_mm"] == 2.2
    assert check.collisions(whole.solids) == pinched_wires(whole) == []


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
    assert magnet.bounding_box()[2] - hall_z == pytest.approx(whole.design.variant.bias.above_mm)
    assert is_shut_in(magnet, [base, gem])
    assert not is_shut_in(magnet, [base, gem - post((0, 5), 2, (0, 30))])
