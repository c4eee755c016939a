"""The cards and the die."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from edgar_sim.cave.layout import Cave
from edgar_workshop.art.gems import gems_for
from edgar_workshop.art.pieces import (
    CARD_HEIGHT_MM,
    CARD_WIDTH_MM,
    DIE_MM,
    draw_card,
    draw_card_back,
    draw_die_face,
)
from edgar_workshop.art.shapes import Drawing
from edgar_workshop.game.rules import CARDS_PER_COLOUR, DIE
from edgar_workshop.kit.paper.items import Box, Fold, Item, Placed, cut, line, picture, tab
from edgar_workshop.kit.paper.page import Page, Paper, notes

# Cards lie on their sides. A full grid in the middle of the page meets its backs whichever way
# the printer turns the sheet.
_COLUMNS, _ROWS = 3, 5

# A cross, in face widths: the faces' top left corners, and the rim clockwise.
_FACES = ((0, 1), (1, 1), (1, 0), (2, 1), (1, 2), (3, 1))
_RIM = (
    (0, 1), (1, 1), (1, 0), (2, 0), (2, 1), (3, 1), (4, 1),
    (4, 2), (3, 2), (2, 2), (2, 3), (1, 3), (1, 2), (0, 2), (0, 1),
)  # fmt: skip
_INNER_FOLDS = (((1, 1), (2, 1), (2, 2), (1, 2), (1, 1)), ((3, 1), (3, 2)))


def card_pages(cave: Cave, paper: Paper) -> Iterator[Page]:
    faces = [draw_card(gem) for gem in gems_for(cave.colours).values()]
    # Staggered, so that a back that is printed askew does not betray one colour.
    deck = [faces[(n + n // len(faces)) % len(faces)] for n in range(len(faces) * CARDS_PER_COLOUR)]
    grid = Box.around(paper.centre_mm, _COLUMNS * CARD_HEIGHT_MM, _ROWS * CARD_WIDTH_MM)
    cells = [
        Box(*grid.at(column / _COLUMNS, row / _ROWS), CARD_HEIGHT_MM, CARD_WIDTH_MM)
        for row in range(_ROWS)
        for column in range(_COLUMNS)
    ]
    pick = paper.language.pick
    for sheet, first in enumerate(range(0, len(deck), len(cells)), 1):
        fronts = _laid_out(deck[first : first + len(cells)], cells, 90)
        advice = pick(
            "Print the next page on the back, or glue it there. Then cut along the lines.",
            "Drucke oder klebe die nächste Seite auf die Rückseite. Schneide dann an den Linien.",
        )
        lines = (cut(cell.outline) for cell in cells)
        title = pick(f"Cards {sheet}, fronts", f"Karten {sheet}, Vorderseiten")
        yield Page(title, [notes(paper, [advice]), *fronts, *lines])
        # No lines here: a cut that is a little off would leave them on some backs only.
        title = pick(f"Cards {sheet}, backs", f"Karten {sheet}, Rückseiten")
        yield Page(title, _laid_out([draw_card_back()] * len(cells), cells, -90))


def die_page(paper: Paper) -> Page:
    advice = (
        "Cut along the solid lines, score and fold the dashed ones, and glue the grey tabs inside. "
        "Use little glue, and the same on each tab, to keep the die fair.",
        "A wooden die lasts longer: mark it 2, 3, 3, 4 and two dragons.",
    )
    net: list[Item] = [
        picture(draw_die_face(face), ((x + 0.5) * DIE_MM, (y + 0.5) * DIE_MM))
        for face, (x, y) in zip(DIE, _FACES, strict=True)
    ]
    # Edges that meet in the cube are an odd number apart along the rim: every other one gets a tab.
    for n, (a, b) in enumerate(pairwise((x * DIE_MM, y * DIE_MM) for x, y in _RIM)):
        net += [cut(line(a, b))] if n % 2 else tab(a, b)
    net += [Fold(line(*((x * DIE_MM, y * DIE_MM) for x, y in fold))) for fold in _INNER_FOLDS]
    corner = (paper.centre_mm[0] - 2 * DIE_MM, paper.body.top + 10)
    return Page("Die", [notes(paper, advice), Placed(net, corner)])


def _laid_out(cards: Sequence[Drawing], cells: Sequence[Box], turn_deg: float) -> list[Item]:
    return [
        picture(card, cell.at(0.5, 0.5), turn_deg=turn_deg)
        for card, cell in zip(cards, cells, strict=True)
    ]
