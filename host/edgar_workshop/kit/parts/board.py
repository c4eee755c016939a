"""Both sides of the board: on sheets to join, or whole, for a copy shop."""

from collections.abc import Iterator

from edgar_sim.cave.layout import SIDES, Cave
from edgar_workshop.art.board import FIELD_RADIUS_MM, draw_board, drawn_scale, on_drawing
from edgar_workshop.art.shapes import Path, Shape, oval
from edgar_workshop.kit.measures import TOWER_OUTSIDE_MM, WIDEST_FIELD_MM, card_name
from edgar_workshop.kit.paper.inks import INK, WHITE
from edgar_workshop.kit.paper.items import Box, Placed
from edgar_workshop.kit.paper.page import Page, Paper, notes
from edgar_workshop.kit.paper.tiles import tiled
from edgar_workshop.language import Language
from edgar_workshop.stack import Stack

_FIELD_RIM_MM = 2  # its outline and its shadow
_A_SERIES = (("A3", 297, 420), ("A2", 420, 594), ("A1", 594, 841), ("A0", 841, 1189))
_SHOP_MARGIN_MM = 4
_TITLES = {
    "light": ("Board, light side", "Spielplan, helle Seite"),
    "dark": ("Board, dark side", "Spielplan, dunkle Seite"),
}
_ADVICE = {
    "light": (
        "Glue the whole onto {card}, let it dry under books, and cut paper and board together "
        "along the picture's edge.",
        "Klebe das Ganze auf {card}, lass es unter Büchern trocknen, und schneide Papier und "
        "Pappe zusammen am Bildrand aus.",
    ),
    "dark": (
        "Cut the whole out along the picture's edge, and glue it on the back of the board, "
        "flush with all four edges. Any way round is right, and nothing needs mirroring.",
        "Schneide das Ganze am Bildrand aus, und klebe es bündig auf die Rückseite des "
        "Spielplans. Jede Drehung ist richtig.",
    ),
}


def board_pages(cave: Cave, paper: Paper, stack: Stack) -> Iterator[Page]:
    field_mm = 2 * (FIELD_RADIUS_MM + _FIELD_RIM_MM) * drawn_scale(cave)
    fields = [Box.around(on_drawing(f.at_mm), field_mm, field_mm) for f in cave.fields.values()]
    for title, advice, shapes in _sides(cave, paper.language, stack):
        yield from tiled(title, advice, (cave.size_mm, cave.size_mm), shapes, paper, fields)


def shop_paper(cave: Cave, language: Language = Language.ENGLISH) -> Paper:
    """The smallest sheet that takes a whole side."""
    needed_mm = cave.size_mm + 2 * _SHOP_MARGIN_MM
    own = ("large paper", needed_mm, needed_mm + 120)
    name, width_mm, height_mm = next((size for size in _A_SERIES if size[1] >= needed_mm), own)
    return Paper(name, width_mm, height_mm, language)


def whole_board_pages(cave: Cave, paper: Paper, stack: Stack) -> Iterator[Page]:
    order = paper.language.pick(
        "Print on {}, in colour and single-sided, at actual size (100 %), never “fit to page”. "
        "The picture must measure {:g} mm each way.",
        "Auf {} drucken, farbig und einseitig, in Originalgröße (100 %), nie „an Seite anpassen“. "
        "Das Bild muss in beiden Richtungen {:g} mm messen.",
    ).format(paper.name, cave.size_mm)
    edge = Box.around((0, 0), cave.size_mm, cave.size_mm).outline
    for title, advice, shapes in _sides(cave, paper.language, stack):
        board = Placed(shapes, paper.centre_mm, clip=edge)
        yield Page(title, [notes(paper, [order, advice]), board])


def _sides(cave: Cave, language: Language, stack: Stack) -> Iterator[tuple[str, str, list[Shape]]]:
    # Whichever side is up lies over the same plates, so both are drawn as seen from above.
    for side in SIDES:
        advice = language.pick(*_ADVICE[side]).format(card=card_name(stack.board_mm, language))
        shapes = [*draw_board(cave, side).shapes, *_centring_rings(cave)]
        yield language.pick(*_TITLES[side]), advice, shapes


def _centring_rings(cave: Cave) -> Iterator[Path]:
    """Where a field's own rim is too wide to show through Edgar's base."""
    if 2 * FIELD_RADIUS_MM * drawn_scale(cave) > WIDEST_FIELD_MM:
        for name in cave.gem_fields:
            ring = oval(on_drawing(cave.fields[name].at_mm), TOWER_OUTSIDE_MM / 2 + 1)
            yield from (Path(ring, None, WHITE, 1), Path(ring, None, INK, 0.4))
