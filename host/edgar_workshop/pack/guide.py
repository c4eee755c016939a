"""Set START-HERE.pdf from its text, `start-here.LANGUAGE.md`.

Blank lines part its blocks: headings, paragraphs, lists, and `![name]` for a picture or a table.
One that begins with `[steel]` or `[magnets]` is for those variants only.
"""

import re
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Image,
    KeepTogether,
    Paragraph,
    SimpleDocTemplate,
    Table,
)

from edgar_workshop.body.figure import Figure
from edgar_workshop.kit.paper.fonts import font_name
from edgar_workshop.kit.paper.inks import FAINT, GLUE, INK
from edgar_workshop.kit.paper.items import Placed
from edgar_workshop.kit.paper.page import Paper
from edgar_workshop.kit.paper.pdf import draw
from edgar_workshop.language import Language
from edgar_workshop.pack import facts
from edgar_workshop.pack.glossary import translator
from edgar_workshop.pack.pictures import Picture, pictures
from edgar_workshop.pack.plates import Plates

_WIDTH_MM = 174
_PIXELS_PER_MM = 6.3
_HEADING_INK = "#55467d"
_COLUMN_SHARES = {3: (8, 28, 64), 4: (7, 33, 25, 35), 5: (24, 24, 17, 18, 17)}


def blocks(plates: Plates, language: Language) -> list[str]:
    """The text for this variant, a line for each heading, paragraph and item."""
    source = Path(__file__).with_name(f"start-here.{language}.md").read_text("utf-8")
    ours, theirs = ("steel", "magnets") if plates.variant.senses_steel else ("magnets", "steel")
    found = (" ".join(block.split()) for block in re.split(r"\n\n|\n(?=- |\d\. )", source))
    kept = (block.replace(f"[{ours}] ", "") for block in found if f"[{theirs}]" not in block)
    values = facts.values(plates, language)
    return [language.decimals(block.format_map(values)) for block in kept]


def guide_pdf(figure: Figure, plates: Plates, paper: Paper) -> bytes:
    language, text = paper.language, blocks(plates, paper.language)
    tables = facts.tables(plates.variant, figure.printed, language)
    shown = {name: _table(rows, language) for name, rows in tables.items()}
    shown |= {name: _picture(p) for name, p in pictures(figure, plates, translator(language))}

    def number_page(canvas: Canvas, document: BaseDocTemplate) -> None:
        canvas.setFont(font_name(), 8)
        canvas.drawCentredString(paper.width_mm / 2 * mm, 10 * mm, str(canvas.getPageNumber()))

    side = (paper.width_mm - _WIDTH_MM) / 2 * mm - 6  # a frame pads itself by 6 points
    SimpleDocTemplate(
        file := BytesIO(), pagesize=(paper.width_mm * mm, paper.height_mm * mm), leftMargin=side,
        rightMargin=side, topMargin=13 * mm, bottomMargin=15 * mm, title=text[0].lstrip("# "),
        author="", subject="", creator="edgar pack", lang=language.value, invariant=True,
        initialFontName=font_name(),
    ).build([*_story(text, shown)], number_page, number_page)  # fmt: skip
    return file.getvalue()


def _story(text: list[str], shown: Mapping[str, Flowable]) -> Iterator[Flowable]:
    """A heading stays with what follows it, and a picture with the words before it."""
    together: list[Flowable] = []
    for block, following in zip(text, [*text[1:], ""], strict=True):
        mark, _, words = block.partition(" ")
        if block.startswith("!["):
            together.append(shown[block[2:-1]])
        elif mark.startswith("#"):
            size = {"#": 24, "##": 16, "###": 11.5}[mark]
            together.append(_paragraph(f"**{words}**", size, _HEADING_INK))
        elif re.fullmatch(r"-|\d\.", mark):
            together.append(_paragraph(words, bullet=mark.replace("-", "•")))
        else:
            together.append(_paragraph(block))
        if not (mark.startswith("#") or following.startswith("![")):
            yield KeepTogether(together)
            together = []


def _paragraph(
    words: str, size: float = 10, ink: str = INK, bullet: str | None = None
) -> Paragraph:
    bold = rf'<font name="{font_name(bold=True)}">\1</font>'
    markup = re.sub(r"\*\*(.*?)\*\*", bold, escape(words))
    markup = re.sub(r"`(.*?)`", rf'<font backColor="{GLUE}">\1</font>', markup)
    markup = re.sub(r"(?<=\d) (?=(mm|cm|[kn]?[ΩF]|[Vgs%€])(?!\w))", "&nbsp;", markup)
    style = ParagraphStyle(
        "", fontName=font_name(), bulletFontName=font_name(), fontSize=size, leading=1.36 * size,
        textColor=HexColor(ink), spaceBefore=12 * (size > 10), spaceAfter=size / 2,
        leftIndent=16 if bullet else 0,
    )  # fmt: skip
    return Paragraph(markup, style, bullet)


def _table(rows: facts.Rows, language: Language) -> Flowable:
    head, *body = rows
    cells = [[f"**{cell}**" for cell in head], *body]
    return Table(
        [[_paragraph(language.decimals(cell), 8.3) for cell in row] for row in cells],
        [share * _WIDTH_MM * mm / 100 for share in _COLUMN_SHARES[len(head)]],
        style=[
            ("LINEBELOW", (0, 0), (-1, -1), 0.3, HexColor(FAINT)),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LEFTPADDING", (0, 0), (-1, -1), 2),
            ("FONT", (0, 0), (-1, -1), font_name()),
        ],
        repeatRows=1,
        spaceAfter=8,
    )


def _picture(picture: Picture) -> Flowable:
    if isinstance(picture, tuple):
        return _Drawn(*picture)
    picture.save(file := BytesIO(), "png", compress_level=1)
    width, height = (pixels / _PIXELS_PER_MM * mm for pixels in picture.size)
    image = Image(file, width, height)
    image.spaceAfter = 8
    return image


class _Drawn(Flowable):
    def __init__(self, height_mm: float, drawing: Placed) -> None:
        super().__init__()
        self.width, self.height, self._drawing = _WIDTH_MM * mm, (height_mm + 4) * mm, drawing

    def draw(self) -> None:
        self.canv.transform(mm, 0, 0, -mm, self.width / 2, self.height / 2)
        draw(self.canv, [self._drawing])
