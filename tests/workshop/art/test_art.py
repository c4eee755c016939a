"""The pictures: distinct gems, a board that keeps the secret, and tunnels a figure can follow."""

import math
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import SIDES, Field
from edgar_sim.cave.playability import distance_to_path_mm
from edgar_workshop.art.board import TUNNEL_WIDTH_MM, draw_board, drawn_scale, on_drawing
from edgar_workshop.art.dragon import CUT_LINE, draw_blaze, draw_edgar, draw_flame
from edgar_workshop.art.gems import colour_warnings, draw_gem, gems_for
from edgar_workshop.art.pieces import draw_card, draw_card_back, draw_die_face, draw_unrolled_die
from edgar_workshop.art.shapes import Drawing, Group, Path, oval
from edgar_workshop.art.svg import to_svg

CAVE = load_cave()
GEM = gems_for(CAVE.colours)["red"]


def enlarged(factor):
    fields = {
        name: Field((field.at_mm[0] * factor, field.at_mm[1] * factor), field.gem)
        for name, field in CAVE.fields.items()
    }
    return replace(CAVE, size_mm=CAVE.size_mm * factor, fields=fields)


def corners(outline):
    return [points[-1] for _, points in outline if points]


@pytest.mark.parametrize(
    "colours",
    [
        CAVE.colours,
        ("a", "b", "c", "d", "e", "f"),
        ("ruby", "rot", "red", "pink", "black", "<b>"),
        ("orange", "braun", "grau", "rosa", "türkis", "schwarz"),
    ],
)
def test_six_gems_differ_in_tint_and_in_outline(colours):
    gems = gems_for(colours).values()
    assert len({gem.tint for gem in gems}) == 6
    assert len({draw_gem(gem).shapes[0].outline for gem in gems}) == 6


def test_german_names_get_the_same_gems_in_any_order():
    german = gems_for(("Blau", "WEISS", "Grün", "lila", "gelb", "rot"))
    english = gems_for(CAVE.colours)
    same = ("blue", "white", "green", "purple", "yellow", "red")
    assert list(german.values()) == [english[name] for name in same]
    assert gems_for(("weiß", "b", "c", "d", "e", "f"))["weiß"] == english["white"]


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("Hellgrün", "green"),
        ("Hellgru\u0308n", "green"),
        ("Königsblau", "blue"),
        ("Schneeweiß", "white"),
        ("Blaugrün", "green"),
        ("dark_purple", "purple"),
        ("Red 2", "red"),
    ],
)
def test_a_compound_name_gets_the_colour_in_it(name, plain):
    assert gems_for(("a", "b", name, "d", "e", "f"))[name] == gems_for(CAVE.colours)[plain]


def test_a_gem_that_does_not_look_like_its_name_is_warned_of():
    assert colour_warnings(CAVE.colours) == []
    twin, unknown = colour_warnings(("Hellgrün", "Dunkelgrün", "Karotte", "blau", "weiß", "lila"))
    assert "'Dunkelgrün' is drawn red, because another colour has its tint" in twin
    assert "'Karotte' is drawn yellow, because its name holds no known colour" in unknown


def test_an_unknown_colour_leaves_known_ones_their_tint():
    assert gems_for(("mystery", "b", "c", "d", "e", "red"))["red"] == GEM


@pytest.mark.parametrize("side", SIDES)
def test_the_board_does_not_depend_on_the_plates(side):
    assert draw_board(replace(CAVE, plates={}), side) == draw_board(CAVE, side)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("factor", [0.95, 1, 6])
def test_every_path_has_a_tunnel_whose_floor_covers_the_straight_line(side, factor):
    cave = enlarged(factor)
    width_mm = TUNNEL_WIDTH_MM * drawn_scale(cave)
    assert width_mm == pytest.approx(TUNNEL_WIDTH_MM * factor)
    shapes = draw_board(cave, side).shapes
    floors = [shape for shape in shapes if isinstance(shape, Path) and shape.stroke_mm == width_mm]
    for floor, path in zip(floors, cave.paths[side], strict=True):
        a, b = (on_drawing(cave.fields[name].at_mm) for name in path)
        assert max(distance_to_path_mm(at, a, b) for at in corners(floor.outline)) < width_mm / 2


def test_each_field_is_drawn_at_its_centre_with_y_flipped():
    groups = {s.at_mm: s for s in draw_board(CAVE, "light").shapes if isinstance(s, Group)}
    gems = gems_for(CAVE.colours)
    for name in CAVE.gem_fields:
        (x, y), colour = CAVE.fields[name].at_mm, CAVE.fields[name].gem
        assert groups[x, -y].shapes[-1].shapes == draw_gem(gems[colour]).shapes


@pytest.mark.parametrize(
    "drawing",
    [
        draw_gem(GEM),
        draw_card(GEM),
        draw_card_back(),
        draw_flame(),
        draw_blaze(),
        draw_unrolled_die(),
        *map(draw_edgar, ("awake", "breathing", "cheering", "asleep")),
        *map(draw_die_face, (2, 3, 4, "dragon")),
    ],
)
def test_a_piece_fits_its_box_and_is_well_formed_svg(drawing):
    paths = [shape for shape in drawing.shapes if isinstance(shape, Path)]
    for x, y in (at for path in paths for at in corners(path.outline)):
        assert abs(x) <= drawing.width_mm / 2
        assert abs(y) <= drawing.height_mm / 2
    assert len(ElementTree.fromstring(to_svg(drawing))) == len(drawing.shapes)


def test_the_cut_line_goes_round_all_of_edgar():
    line = corners(CUT_LINE)
    for x, y in (at for path in draw_edgar().shapes for at in corners(path.outline)):
        angles = [math.atan2(b - y, a - x) for a, b in line]
        turned = sum(math.remainder(angles[n] - angles[n - 1], math.tau) for n in range(len(line)))
        assert abs(turned) == pytest.approx(math.tau), (x, y)


def test_a_group_becomes_one_transform():
    group = Group((Path(oval((0, 0), 1), "#102030", opacity=0.5),), (3, 4), 2, 90, mirrored=True)
    (element,) = ElementTree.fromstring(to_svg(Drawing(10, 20, (group,))))
    assert element.get("transform") == "translate(3 4) rotate(90) scale(-2 2)"
    assert element[0].get("fill-opacity") == "0.5"
