"""The first page: how to print, what is on which pages, and what else is needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.platypus import Flowable

from edgar_hardware.variants import Variant
from edgar_sim.cave.layout import Cave
from edgar_workshop.art.dragon import draw_edgar
from edgar_workshop.art.shapes import LEFT, Text
from edgar_workshop.guide.text import safety_notes
from edgar_workshop.kit.diagrams import stack
from edgar_workshop.kit.measures import card_name, disc_name
from edgar_workshop.kit.paper.flow import heading, paragraph, table
from edgar_workshop.kit.paper.items import Box, Flowing, Item, Placed, picture
from edgar_workshop.kit.paper.page import HEADING_MM, RULER_MM, Page, Paper, ruler
from edgar_workshop.kit.parts.layers import cramped_magnets
from edgar_workshop.language import Language
from edgar_workshop.stack import THICK_MM, THIN_MM, Stack

_COLUMNS_MM = (24, 62, 64)
_RULER_STRIP_MM = 14


@dataclass(frozen=True)
class Part:
    name: str
    print_on: str
    pages: Sequence[Page]


def overview_page(cave: Cave, paper: Paper, variant: Variant, parts: Sequence[Part]) -> Page:
    area = paper.below(HEADING_MM)
    width_mm = area.width - _RULER_STRIP_MM
    rows = [("**Pages**", "**Part**", "**Print on**")]
    first = 2
    for part in parts:
        last = first + len(part.pages) - 1
        rows.append((f"{first}–{last}" if last > first else str(first), part.name, part.print_on))
        first = last + 1
    story: list[Flowable] = [table(rows, _COLUMNS_MM)]
    for title, paragraphs in _sections(cave, paper, variant):
        story += [heading(title, 10), *(paragraph(words, 8.5) for words in paragraphs)]
    items: list[Item] = [
        Text(cave.name, (area.left, area.top + 4), 7, LEFT, widest_mm=width_mm - 34),
        picture(draw_edgar(), (area.left + width_mm - 10, area.top + 8), 0.3),
        Placed(ruler((0, 0)), (area.right - 1, area.top + RULER_MM + 30), turn_deg=-90),
        Flowing(story, Box(area.left, area.top + 11, width_mm, area.height - 11 - stack.HEIGHT_MM)),
        picture(stack.stack_picture(variant), area.at(0.5, 1 - stack.HEIGHT_MM / 2 / area.height)),
    ]
    return Page("Edgar the dragon: a kit to print", items)


def _sections(cave: Cave, paper: Paper, variant: Variant) -> list[tuple[str, list[str]]]:
    discs = sum(map(len, cave.plates.values()))
    layers = Stack.of(variant)
    cards = ", ".join(map(card_name, sorted({layers.board_mm, THIN_MM, THICK_MM})))
    before = [
        "This design has been simulated, but not yet built physically. Follow the build guide, "
        "which has the electronics, and try him on the board before you glue. It is a pack's "
        "START-HERE.pdf, and docs/build/README.md in the project."
    ]
    if variant.bias:
        before.append(
            "This variant has no paper figure: its magnet belongs shut in the printed one, from "
            f"“edgar body --variant {variant.name}”."
        )
    if any(cramped_magnets(cave, variant)):
        before.append("Some discs of this cave lie too near a plate's edge to be sealed in safely.")
    return [
        (
            "Print this page first",
            [
                f"Use {paper.name} paper and “actual size” or 100 %, never “fit to page”. Both "
                f"rulers on this page must measure {RULER_MM} mm, to half a millimetre. Print "
                "everything on one printer, and single-sided except for the cards."
            ],
        ),
        (
            f"You also need, for the “{variant.name}” variant",
            [
                f"{disc_name(variant)}s, {discs} of them; {cards}; a craft knife and a steel rule; "
                "a glue stick for paper, as wet glue stretches it; and strong glue for the "
                f"discs. The board is {cave.size_mm:g} mm square. With these thicknesses the "
                f"sensor rides {layers.gap_mm:g} mm above the discs."
            ],
        ),
        ("Before you glue", before),
        ("Safety", safety_notes(variant, Language.ENGLISH)),
    ]
