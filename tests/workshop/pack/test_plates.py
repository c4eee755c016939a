"""The printed plates, tray and die, measured in their STL files."""

import math
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from edgar_hardware.variants import VARIANTS
from edgar_sim.cave.file import load_cave
from edgar_workshop.body import export
from edgar_workshop.body.solids import box, post, union
from edgar_workshop.pack.die import SIDE_MM, die
from edgar_workshop.pack.plates import Plates
from tests.support import solids as check
from tests.support.bodies import stl

CAVE = load_cave()
both = pytest.mark.parametrize("variant", ["wide", "steel"])


@cache
def pieces(variant):
    meshes = {n: stl(export.stl(s)) for n, s in Plates(CAVE, VARIANTS[variant]).pieces()}
    assert all(mesh.is_volume for mesh in meshes.values())
    return {name: check.as_solid(mesh) for name, mesh in meshes.items()}


def halves(variant, number):
    """As a maker joins them face down, and then turns them over. The top is at z = 0."""
    first, second = (pieces(variant)[f"plate-{number}{letter}"] for letter in "ab")
    return [half.rotate((0, 180, 0)) for half in (first, second.rotate((0, 0, 180)))]


def size(solid):
    return np.diff(np.reshape(solid.bounding_box(), (2, 3)), axis=0)[0]


def middle(solid):
    """Of its foot."""
    return np.reshape(solid.bounding_box(), (2, 3)).mean(axis=0) * (1, 1, 0)


def assert_keyed(a, b, apart):
    assert check.collisions({"a": a, "b": b}) == []
    assert (a ^ b.translate(apart)).volume() > 1


@both
def test_every_piece_lies_on_a_180_mm_bed_and_needs_no_support(variant):
    for name, solid in {**pieces(variant), "die": die()}.items():
        assert solid.bounding_box()[2] == pytest.approx(0, abs=0.002), name
        assert max(size(solid)) < 175, name
        assert check.overhangs(solid) == [], name


@both
def test_each_disc_is_shut_in_where_the_cave_says_at_the_variants_gap(variant):
    disc, stack = VARIANTS[variant].disc, Plates(CAVE, VARIANTS[variant]).stack
    caps = pieces(variant)["caps"].decompose()
    assert len(caps) == 8
    cap_mm, _, cap_height_mm = size(caps[0])
    top_mm = VARIANTS[variant].gap_mm - sum(layer.thickness_mm for layer in stack.gap_layers[1:])
    assert top_mm > 0.39
    for number, spots in enumerate(CAVE.plates.values(), 1):
        plate = union(halves(variant, number))
        bottom = plate.bounding_box()[2]
        for at in spots:
            inside = post(at, disc.diameter_mm / 2, (-top_mm - disc.height_mm, -top_mm))
            cap = post(at, cap_mm / 2, (bottom + 0.2, bottom + 0.2 + cap_height_mm))
            assert check.collisions({"plate": plate, "disc": inside, "cap": cap}) == []
            for shift in ((0, 0, 0.05), (0.4, 0, 0), (-0.4, 0, 0), (0, 0.4, 0), (0, -0.4, 0)):
                assert (plate ^ inside.translate(shift)).volume() > 0.01
            assert (cap ^ inside.translate((0, 0, -0.4))).volume() > 1
            assert (plate ^ cap.translate((0, 0, 0.05))).volume() > 5  # it rests on a ledge


@both
def test_from_above_neither_plates_nor_their_ends_differ_and_the_halves_are_keyed(variant):
    tops = []
    for number in (1, 2):
        far, near = halves(variant, number)
        assert_keyed(far, near, (0, -2, 0))
        assert size(far + near)[:2] == pytest.approx((CAVE.size_mm / 2, CAVE.size_mm), abs=0.01)
        tops += [far.slice(-0.3), near.slice(-0.3).rotate(180)]
    assert all((a - b).area() < 0.1 for a, b in combinations(tops, 2))


@both
def test_four_keyed_quarters_hold_plates_and_board_and_end_below_the_boards_top(variant):
    quarters = [pieces(variant)["tray-quarter"].rotate((0, 0, deg)) for deg in (0, 90, 180, 270)]
    assert_keyed(quarters[0], quarters[3], (0, -2, 0))
    tray, half_mm = union(quarters), CAVE.size_mm / 2
    for slack_mm, fits in ((0.45, True), (0.55, False)):
        span = (-half_mm - slack_mm, half_mm + slack_mm)
        assert (tray ^ box(span, span, (0, 20))).is_empty() == fits
    plate_mm = size(pieces(variant)["plate-1a"])[2]
    board_mm = Plates(CAVE, VARIANTS[variant]).stack.above[-1].thickness_mm
    assert plate_mm + 0.5 < size(tray)[2] < plate_mm + board_mm


def test_the_die_has_the_games_faces_and_is_balanced():
    cube = die().translate((0, 0, -SIDE_MM / 2))
    shown = []
    for turn in ((0, 0, 0), (90, 0, 0), (180, 0, 0), (270, 0, 0), (0, 90, 0), (0, 270, 0)):
        face = cube.rotate(turn).slice(SIDE_MM / 2 - 0.3)
        marks = [mark for mark in (face.hull() - face).decompose() if mark.area() > 1]
        shown.append("dragon" if max(mark.area() for mark in marks) > 100 else str(len(marks)))
    assert sorted(shown) == ["2", "3", "3", "4", "dragon", "dragon"]
    mesh = stl(export.stl(cube))
    assert check.is_closed(mesh)
    assert math.hypot(*mesh.center_mass) < 0.05


@both
def test_the_test_print_has_a_pocket_its_cap_and_a_dovetail_that_joins(variant):
    in_a_row = sorted(pieces(variant)["fit-test"].decompose(), key=lambda s: s.bounding_box()[0])
    cap, pocket, tenon, socket = (solid.translate(-middle(solid)) for solid in in_a_row)
    plates, disc = Plates(CAVE, VARIANTS[variant]), VARIANTS[variant].disc
    inside = post((0, 0), disc.diameter_mm / 2, (plates.top_mm, plates.top_mm + disc.height_mm))
    closed = cap.translate((0, 0, plates.top_mm + plates.pocket_depth_mm))
    assert check.collisions({"pocket": pocket, "disc": inside, "cap": closed}) == []
    assert check.touches(pocket, closed.translate((0, 0, -0.1)))
    edge_y = tenon.bounding_box()[4] - 5  # of the plate that it was cut from
    joined = socket.rotate((0, 0, 180)).translate((0, edge_y - size(socket)[1] / 2, 0))
    assert_keyed(tenon, joined, (0, -2, 0))
