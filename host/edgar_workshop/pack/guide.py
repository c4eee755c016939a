"""Set the guide as START-HERE.pdf."""

from collections.abc import Iterator, Mapping
from io import BytesIO

from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Image, KeepTogether, SimpleDocTemplate

from edgar_workshop.art.shapes import Drawing
from edgar_workshop.body.figure import Figure
from edgar_workshop.guide.glossary import translator
from edgar_workshop.guide.text import ITEM, PICTURE, TABLE
from edgar_workshop.kit.paper.flow import heading, paragraph, table
from edgar_workshop.kit.paper.fonts import font_name
from edgar_workshop.kit.paper.items import picture
from edgar_workshop.kit.paper.page import Paper
from edgar_workshop.kit.paper.pdf import Drawn
from edgar_workshop.pack import facts
from edgar_workshop.pack.circuit.schematic import Schematic
from edgar_workshop.pack.pictures import Picture, drawings, renderings
from edgar_workshop.pack.plates import Plates

_WIDTH_MM = 174
_PIXELS_PER_MM = 6.3
_HEADING_PT = {"#": 24, "##": 16, "###": 12}
_TABLE_PT = 8.3


def guide_pdf(figure: Figure, plates: Plates, paper: Paper) -> bytes:
    language, say = paper.language, translator(paper.language)
    text = facts.guide_text(plates, language)
    shown = {name: _table(rows) for name, rows in facts.tables(plates.variant, language).items()}
    pictures = (*drawings(plates, say), *renderings(figure, plates, say))
    shown |= {name: _picture(it) for name, it in pictures}

    def number_page(canvas: Canvas, document: BaseDocTemplate) -> None:
        canvas.setFont(font_name(), 8)
        canvas.drawCentredString(paper.width_mm / 2 * mm, 10 * mm, str(canvas.getPageNumber()))

    side = (paper.width_mm - _WIDTH_MM) / 2 * mm - 6  # a frame pads itself by 6 points
    SimpleDocTemplate(
        file := BytesIO(), pagesize=(paper.width_mm * mm, paper.height_mm * mm), leftMargin=side,
        rightMargin=side, topMargin=11 * mm, bottomMargin=13 * mm, title=text[0].lstrip("# "),
        author="", subject="", creator="edgar pack", lang=language.value, invariant=True,
        initialFontName=font_name(),
    ).build([*_story(text, shown)], number_page, number_page)  # fmt: skip
    return file.getvalue()


def _story(text: list[str], shown: Mapping[str, Flowable]) -> Iterator[Flowable]:
    """What stands under one heading stays on one page, as does a numbered step with its picture."""
    together: list[Flowable] = []
    for block, following in zip(text, [*text[1:], "# "], strict=True):
        mark, _, words = block.partition(" ")
        if found := PICTURE.fullmatch(block) or TABLE.fullmatch(block):
            together.append(shown[found["name"]])
        elif mark in _HEADING_PT:
            together.append(heading(words, _HEADING_PT[mark]))
        elif ITEM.fullmatch(block):
            together.append(paragraph(words, bullet=mark.replace("-", "•")))
        else:
            together.append(paragraph(block))
        if (following.startswith("#") and mark not in _HEADING_PT) or "](step-" in block:
            yield KeepTogether(together)
            together = []


def _table(rows: facts.Rows) -> Flowable:
    """Each column gets room for its longest word, and a share of the rest by its longest cell."""
    head, *body = rows
    columns = list(zip(*rows, strict=True))
    least_mm = [4 + max(map(_width_mm, " ".join(cells).split(" "))) for cells in columns]
    wanted_mm = [max(map(_width_mm, cells)) for cells in columns]
    share = (_WIDTH_MM - sum(least_mm)) / sum(wanted_mm)
    widths_mm = (least + share * wanted for least, wanted in zip(least_mm, wanted_mm, strict=True))
    return table([[f"**{cell}**" for cell in head], *body], widths_mm, _TABLE_PT)


def _width_mm(words: str) -> float:
    return float(stringWidth(words, font_name(bold=True), _TABLE_PT) / mm)


def _picture(shown: Picture) -> Flowable:
    if isinstance(shown, Drawing):
        return Drawn([picture(shown, (0, 0))], _WIDTH_MM, shown.height_mm + 2)
    pixels = shown.image() if isinstance(shown, Schematic) else shown
    per_mm = max(_PIXELS_PER_MM, pixels.width / _WIDTH_MM)
    pixels.save(file := BytesIO(), "png", compress_level=1)
    image = Image(file, pixels.width / per_mm * mm, pixels.height / per_mm * mm)
    image.spaceAfter = 8
    return image
