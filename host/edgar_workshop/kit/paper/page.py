"""Paper sizes, and the heading and footer that every page has."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import LEFT, RIGHT, Outline, Text
from edgar_workshop.kit.paper.flow import paragraph
from edgar_workshop.kit.paper.inks import FAINT
from edgar_workshop.kit.paper.items import Box, Flowing, Item, cut, line
from edgar_workshop.language import Language

RULER_MM = 100
HEADING_MM = 9
NOTES_MM = 27

# Wider than the strip that home printers leave blank.
_SIDE_MARGIN_MM = 10
_END_MARGIN_MM = 13
_FOOTER_MM = 9


@dataclass(frozen=True)
class Paper:
    name: str
    width_mm: float
    height_mm: float
    language: Language = Language.ENGLISH  # of what is printed on it

    @property
    def centre_mm(self) -> Point:
        return self.width_mm / 2, self.height_mm / 2

    def below(self, taken_mm: float) -> Box:
        """The printable area above the footer, less a margin at the top."""
        return Box(
            _SIDE_MARGIN_MM,
            _END_MARGIN_MM + taken_mm,
            self.width_mm - 2 * _SIDE_MARGIN_MM,
            self.height_mm - 2 * _END_MARGIN_MM - _FOOTER_MM - taken_mm,
        )

    @property
    def body(self) -> Box:
        """What is left below the heading and the notes."""
        return self.below(HEADING_MM + NOTES_MM)


PAPERS = {"a4": Paper("A4", 210, 297), "letter": Paper("Letter", 215.9, 279.4)}


@dataclass(frozen=True)
class Page:
    title: str
    items: Sequence[Item]


def notes(paper: Paper, paragraphs: Sequence[str], spare_mm: float = 0) -> Flowing:
    """Instructions under the heading, leaving `spare_mm` free on the right."""
    area = paper.below(HEADING_MM)
    box = area._replace(width=area.width - spare_mm, height=NOTES_MM)
    return Flowing([paragraph(words, 8.5) for words in paragraphs], box)


def ruler(at_mm: Point) -> list[Item]:
    """A ruler that runs to the right, with ticks and numbers above."""
    x, y = at_mm
    ticks: Outline = ()
    for mm in range(RULER_MM + 1):
        ticks += line((x + mm, y), (x + mm, y - (1 + (mm % 5 == 0) + (mm % 10 == 0))))
    numbers = (Text(str(mm), (x + mm, y - 4.4), 2) for mm in range(0, RULER_MM + 1, 10))
    return [cut(line((x, y), (x + RULER_MM, y))), cut(ticks), *numbers]


def furnished(page: Page, paper: Paper, number: int, count: int) -> list[Item]:
    """The ruler is on every page, because pages get reprinted one at a time."""
    area = paper.below(0)
    foot_mm = area.bottom + _FOOTER_MM - 2
    length = paper.language.pick(f"must measure {RULER_MM} mm", f"muss {RULER_MM} mm messen")
    place = paper.language.pick(f"page {number} of {count}", f"Seite {number} von {count}")
    return [
        Text(page.title, (area.left, area.top + 3.5), 5, LEFT, bold=True, widest_mm=area.width),
        *page.items,
        *ruler((area.left + 1, foot_mm + 1)),
        Text(length, (area.left + RULER_MM + 5, foot_mm), 2.6, LEFT),
        Text(place, (area.right, foot_mm), 2.6, RIGHT, colour=FAINT),
    ]
