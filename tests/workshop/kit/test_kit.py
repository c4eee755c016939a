"""The kit, measured in the PDF itself."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_sim.cave.layout import SIDES
from edgar_workshop.art import shapes
from edgar_workshop.art.board import FIELD_RADIUS_MM, draw_board, drawn_scale
from edgar_workshop.art.dragon import draw_edgar
from edgar_workshop.art.gems import gems_for
from edgar_workshop.art.pieces import CARD_HEIGHT_MM, CARD_WIDTH_MM, DIE_MM
from edgar_workshop.guide.text import safety_notes
from edgar_workshop.kit.paper.items import Box, Placed
from edgar_workshop.kit.paper.page import PAPERS, Page
from edgar_workshop.kit.paper.pdf import to_pdf
from edgar_workshop.kit.paper.tiles import tiled
from edgar_workshop.language import Language
from tests.support.cli import edgar
from tests.support.kits import BUILT_IN, CAVES, USUAL, printout
from tests.support.printed import MM_PER_POINT, Printout, outlines, words

# Whichever test comes first waits for a whole kit, so one worker takes them all.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kit")]

TOLERANCE_MM = 0.5
KITS = [USUAL, ("built-in", "letter"), ("other", "letter")]
every_kit = pytest.mark.parametrize(("cave_name", "paper"), KITS)


def pixels(page, per_mm):
    return np.asarray(page.to_image(resolution=per_mm * 25.4).original.convert("RGB"))


def as_hex(fill):
    return "#" + bytes(round(channel * 255) for channel in fill).hex()


def assert_same_places(measured, expected):
    assert len(measured) == len(expected)
    for point in expected:
        assert min(math.dist(point, other) for other in measured) <= TOLERANCE_MM, point


def printed_magnets(kit, cave):
    return {name: kit.joined(f"Plate {n}").discs(25) for n, name in enumerate(cave.plates, 1)}


@every_kit
def test_magnets_and_their_pockets_are_where_the_cave_says(cave_name, paper):
    cave, kit = CAVES[cave_name], printout(cave_name, paper)
    for number, spots in enumerate(cave.plates.values(), 1):
        plate = kit.joined(f"Plate {number}")
        assert (plate.width, plate.height) == pytest.approx(
            (cave.size_mm / 2, cave.size_mm), abs=0.1
        )
        assert_same_places(plate.discs(25), spots)
        pockets = {(round(o.x, 1), round(-o.y, 1)) for o in plate.outlines if o.measures(25.5)}
        assert_same_places(pockets, spots)


@every_kit
@pytest.mark.parametrize("side", SIDES)
def test_printed_magnets_lie_under_printed_fields_in_every_arrangement(cave_name, paper, side):
    cave, kit = CAVES[cave_name], printout(cave_name, paper)
    board = kit.joined(f"Board, {side} side")
    assert (board.width, board.height) == pytest.approx((cave.size_mm,) * 2, abs=0.1)
    fields = board.discs(2 * FIELD_RADIUS_MM * drawn_scale(cave))
    assert_same_places(fields, [cave.fields[name].at_mm for name in cave.gem_fields])
    as_printed = replace(cave, plates=printed_magnets(kit, cave))
    for arrangement in cave.arrangements():
        magnets = as_printed.magnets_mm(arrangement)
        over_magnets = [at for at in fields if any(math.dist(at, m) <= 0.5 for m in magnets)]
        burning = [cave.fields[name].at_mm for name in cave.burning(arrangement)]
        assert len(burning) == 8
        assert_same_places(over_magnets, burning)


def test_the_measured_magnets_are_really_in_sight():
    seen = 0
    for page in printout(*USUAL).sheets("Plate 1") + printout(*USUAL).sheets("Plate 2"):
        image = pixels(page, 2)
        discs = [outline for outline in outlines(page) if outline.round and outline.measures(25)]
        tint = [round(channel * 255) for channel in discs[0].fill]
        rows, columns = np.nonzero((image == tint).all(axis=2))
        inked = np.column_stack([columns + 0.5, rows + 0.5]) / 2
        for disc in discs:
            near = inked[np.hypot(*(inked - disc.at).T) < 14]
            assert math.dist(near.mean(axis=0), disc.at) <= TOLERANCE_MM
            seen += 1
    assert seen == 8


def test_sheets_carry_all_of_the_picture_that_shows_on_them():
    """Shapes that miss a sheet are left off it; none that shows may go with them."""
    board = draw_board(BUILT_IN, "light").shapes
    for page in tiled("", "", (BUILT_IN.size_mm,) * 2, board, PAPERS["a4"])[1:3]:
        (art,) = (item for item in page.items[-1].items if getattr(item, "clip", None))
        whole = replace(art, items=board)
        pages = [Page("", [replace(page.items[-1], items=[item])]) for item in (art, whole)]
        culled, complete = Printout(to_pdf("", pages, PAPERS["a4"])).pdf.pages
        assert len(art.items) < len(whole.items)
        expected = pixels(complete, 2)[:500]  # above the footer
        rows, columns = np.nonzero((expected < 255).any(axis=2))
        # The renderer rounds the sheet's edge outwards to whole pixels.
        inside = np.s_[rows.min() + 2 : rows.max() - 1, columns.min() + 2 : columns.max() - 1]
        assert expected[inside].shape[0] > 140 * 2
        assert (pixels(culled, 2)[inside] == expected[inside]).all()


@every_kit
def test_nothing_is_printed_in_the_margins(cave_name, paper):
    size_mm = {"a4": (210, 297), "letter": (215.9, 279.4)}[paper]
    for page in printout(cave_name, paper).pdf.pages:
        assert (page.width * MM_PER_POINT, page.height * MM_PER_POINT) == pytest.approx(size_mm)
        inked = (pixels(page, 1) < 255).any(axis=2)
        assert inked.any()
        inked[12:-12, 9:-9] = False
        assert not inked.any(), page


@pytest.mark.parametrize("paper", PAPERS)
def test_the_rulers_measure_100_mm_in_both_directions(paper):
    drawn = outlines(printout("built-in", paper).pdf.pages[0])
    (across,) = (o for o in drawn if abs(o.width - 100) < 0.02 and o.height == 0)
    assert any(abs(o.height - 100) < 0.02 and o.width < 0.01 for o in drawn)
    ticks = sorted(o.x for o in drawn if o.width == 0 and abs(o.y - across.y) < 2)
    assert np.diff(ticks) == pytest.approx([1] * 100, abs=0.01)


def test_the_first_page_says_truly_where_each_part_is():
    kit = printout(*USUAL)
    listed = re.findall(
        r"^(\d+)(?:–(\d+))? ([A-Z][a-z]+?)s?\b", kit.pdf.pages[0].extract_text(), re.M
    )
    pages = {n: word for a, b, word in listed for n in range(int(a), int(b or a) + 1)}
    assert sorted(pages) == list(range(2, len(kit.titles) + 1))
    cards = {"Rule": ("How to play", "Edgar's signals"), "Regeln": ("So wird", "Edgars Signale")}
    for number, word in pages.items():
        assert kit.titles[number - 1].startswith(cards.get(word, word))


@every_kit
def test_no_seam_crosses_a_field(cave_name, paper):
    cave, kit = CAVES[cave_name], printout(cave_name, paper)
    board, radius_mm = kit.joined("Board, light side"), (FIELD_RADIUS_MM + 1.6) * drawn_scale(cave)
    for x, y in (field.at_mm for field in cave.fields.values()):
        square = Box.around((x, -y), 2 * radius_mm, 2 * radius_mm)
        assert any(all(map(sheet.holds, square.corners)) for sheet in board.sheets), (x, y)
    assert len(board.sheets) == 4 or cave_name == "other"


def test_for_a_copy_shop_each_side_is_one_a3_page_at_true_scale(tmp_path):
    edgar("kit", "-o", tmp_path / "board.pdf", "--copy-shop")
    light, dark = Printout((tmp_path / "board.pdf").read_bytes()).pdf.pages
    assert (dark.width * MM_PER_POINT, dark.height * MM_PER_POINT) == pytest.approx((297, 420))
    pads = (o for o in outlines(light) if o.round and o.measures(2 * FIELD_RADIUS_MM))
    fields = [BUILT_IN.fields[name].at_mm for name in BUILT_IN.gem_fields]
    assert_same_places({(pad.x - 297 / 2, 420 / 2 - pad.y) for pad in pads}, fields)


@every_kit
def test_the_tray_leaves_half_a_millimetre_on_each_side(cave_name, paper):
    size_mm, tray = CAVES[cave_name].size_mm, printout(cave_name, paper).joined("Tray")
    walls = [o for o in tray.outlines if o.fill and max(o.width, o.height) > size_mm * 0.7]
    assert len({(round(wall.x), round(wall.y)) for wall in walls}) == 4
    for wall in walls:
        inner_face_mm = math.hypot(*wall.at) - min(wall.width, wall.height) / 2
        assert inner_face_mm == pytest.approx(size_mm / 2 + 0.5, abs=0.05)


def test_covers_are_alike_and_look_the_same_after_half_a_turn():
    def looks(part, sign):
        drawn = printout(*USUAL).joined(part).outlines
        return {(round(sign * o.x, 1), round(sign * o.y, 1), round(o.width, 1)) for o in drawn}

    assert looks("Cover 1", 1) == looks("Cover 2", 1) == looks("Cover 1", -1) != set()
    for sheet in printout(*USUAL).sheets("Cover 1") + printout(*USUAL).sheets("Cover 2"):
        assert words(sheet).count("THISSIDEUP") == 2
        assert not any(name in words(sheet) for name in BUILT_IN.plates)


def test_there_are_five_cards_of_each_colour_and_each_has_a_back_behind_it():
    kit, colours = printout("built-in", "letter"), Counter()
    tints = {gem.tint: name for name, gem in gems_for(BUILT_IN.colours).items()}
    for sheet in (1, 2):
        front, back = (kit.page(f"Cards {sheet}, {side}") for side in ("fronts", "backs"))
        assert back.page_number == front.page_number + 1
        on_front = outlines(front)
        cards, backs = (
            [o for o in drawn if o.fill and o.measures(CARD_HEIGHT_MM, CARD_WIDTH_MM)]
            for drawn in (on_front, outlines(back))
        )
        width_mm, height_mm = back.width * MM_PER_POINT, back.height * MM_PER_POINT
        for turned in (
            [(width_mm - o.x, o.y) for o in backs],
            [(o.x, height_mm - o.y) for o in backs],
        ):
            assert_same_places(turned, [card.at for card in cards])
        for card in cards:
            (colour,) = {as_hex(o.fill) for o in on_front if o.fill and card.holds(o.at)} & {*tints}
            colours[tints[colour]] += 1
    assert colours == dict.fromkeys(BUILT_IN.colours, 5)


def test_the_die_folds_into_a_cube_with_the_right_faces():
    drawn = outlines(printout(*USUAL).page("Die"))
    faces = [o for o in drawn if o.fill and o.measures(DIE_MM - 1)]
    shown = []
    for face in faces:
        on_it = [o for o in drawn if face.holds(o.at)]
        is_dragon = len(on_it) > len(draw_edgar().shapes)
        shown.append("dragon" if is_dragon else sum(o.round for o in on_it))
    assert Counter(shown) == {2: 1, 3: 2, 4: 1, "dragon": 2}
    # Four in a row with one above it and one below it always make a cube.
    rows = Counter(round((face.y - faces[0].y) / DIE_MM) for face in faces)
    assert [rows[row] for row in sorted(rows)] == [1, 4, 1]
    tabs = [o for o in drawn if o.fill and (o.measures(DIE_MM, 7) or o.measures(7, DIE_MM))]
    assert len(tabs) == 7


def test_the_paper_figure_holds_pico_and_cells_and_covers_no_other_field():
    page = printout(*USUAL).page("Edgar's base and tower")
    drawn = outlines(page)
    (sensor,) = (o for o in drawn if o.measures(4, 3.15))
    (base,) = (o for o in drawn if o.fill and o.width > 40 and o.holds(sensor.at))
    assert math.dist(base.at, sensor.at) < 0.05
    assert 60 < base.width < 2 * (48 - FIELD_RADIUS_MM)
    folds = [o for o in drawn if o.width == 0 and o.height > 80]
    (inside_mm,) = {round(b - a, 1) for a, b in pairwise(sorted({round(o.x, 2) for o in folds}))}
    assert inside_mm >= 26 + 1  # a 2×AAA holder with a lid, across
    assert inside_mm >= 16 + 4 + 6  # its depth, the Pico's and the small parts'
    assert folds[0].height >= 20 + 64  # the shelf and the holder
    assert (inside_mm + 2) * math.sqrt(2) < base.width
    assert all(label in words(page) for label in ("USB", "BOOTSEL", "switch", "OUTGNDVCC"))


def test_the_first_page_and_the_rules_quote_the_guides_safety_notes():
    kit = printout(*USUAL)
    pages = {
        "en": [kit.pdf.pages[0], kit.page("How to play")],
        "de": [kit.page("So wird gespielt")],
    }
    for language, quoting in pages.items():
        notes = safety_notes(DEFAULT_VARIANT, Language(language))
        assert len(notes) == 3
        assert all(note.replace(" ", "") in words(page) for note in notes for page in quoting)


@pytest.mark.parametrize(
    ("variant", "disc_mm", "said", "has_paper_figure"),
    [
        ("wide", 25, ["25×3mmferritemagnets", "rides5mm", "1mmlid"], True),
        ("steel", 15, ["15×0.5mmsteeldiscs", "pacemakers", "rides3mm", "nolid"], False),
    ],
)
def test_a_variant_has_its_own_pockets_and_texts(
    tmp_path, variant, disc_mm, said, has_paper_figure
):
    kit = printout(*USUAL)  # which is the default, wide
    if variant != "wide":
        edgar("kit", "-o", tmp_path / "kit.pdf", "--variant", variant)
        kit = Printout((tmp_path / "kit.pdf").read_bytes())
    plate = kit.joined("Plate 1")
    pockets = {(round(o.x, 1), round(-o.y, 1)) for o in plate.outlines if o.measures(disc_mm + 0.5)}
    assert_same_places(pockets, next(iter(BUILT_IN.plates.values())))
    pages = [kit.pdf.pages[0], *kit.sheets("Cover 1")]
    text = "".join(map(words, pages))
    assert [phrase for phrase in said if phrase not in text] == []
    assert ("Edgar's body" in kit.titles) == has_paper_figure


def test_groups_are_mirrored_then_scaled_then_turned_clockwise_then_moved():
    speck = shapes.Path(Box.around((10, 0), 2, 2).outline, "#ff0000")
    group = shapes.Group((speck,), (50, 50), scale=2, turn_deg=90, mirrored=True)
    page = Printout(to_pdf("", [Page("", [Placed([group], (0, 20))])], PAPERS["a4"])).pdf.pages[0]
    (red,) = (o for o in outlines(page) if o.fill == (1, 0, 0))
    assert (*red.at, red.width) == pytest.approx((50, 50, 4), abs=0.01)


def test_only_a_roomy_cave_gets_rings_to_centre_edgar_in():
    cave = CAVES["other"]
    rings = printout("other", "letter").joined("Board, dark side").discs(32)
    assert_same_places(rings, [cave.fields[name].at_mm for name in cave.gem_fields])
    assert printout(*USUAL).joined("Board, dark side").discs(32) == []
