"""Running text and tables, which platypus lays out."""

import re
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Paragraph, Table

from edgar_workshop.kit.paper.fonts import font_name
from edgar_workshop.kit.paper.inks import FAINT, GLUE, HEADING, INK


def paragraph(words: str, size_pt: float = 10, bullet: str | None = None) -> Paragraph:
    """`words` may have **bold** and `code`, as in Markdown."""
    bold = rf'<font name="{font_name(bold=True)}">\1</font>'
    markup = re.sub(r"\*\*(.*?)\*\*", bold, escape(words))
    markup = re.sub(r"`(.*?)`", rf'<font backColor="{GLUE}">\1</font>', markup)
    markup = re.sub(r"(?<=\d) (?=(mm|cm|[kn]?[ΩF]|[Vgs%€])(?!\w))", "&nbsp;", markup)
    style = _style(size_pt, INK)
    style.leftIndent = 1.6 * size_pt if bullet else 0
    return Paragraph(markup, style, bullet)


def heading(words: str, size_pt: float = 11.5) -> Paragraph:
    style = _style(size_pt, HEADING, bold=True)
    style.spaceBefore = size_pt
    return Paragraph(escape(words), style)


def table(
    rows: Iterable[Sequence[str | Flowable | Sequence[Flowable]]],
    widths_mm: Iterable[float],
    size_pt: float = 8.5,
) -> Table:
    """The first row is repeated if the table runs onto another page."""
    return Table(
        [[paragraph(c, size_pt) if isinstance(c, str) else c for c in row] for row in rows],
        [width_mm * mm for width_mm in widths_mm],
        style=[
            ("LINEBELOW", (0, 0), (-1, -1), 0.3, HexColor(FAINT)),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LEFTPADDING", (0, 0), (-1, -1), 2),
            ("FONT", (0, 0), (-1, -1), font_name()),
        ],
        repeatRows=1,
        spaceAfter=8,
        hAlign="LEFT",
    )


def _style(size_pt: float, ink: str, bold: bool = False) -> ParagraphStyle:
    return ParagraphStyle(
        "",
        fontName=font_name(bold),
        fontSize=size_pt,
        bulletFontName=font_name(),
        bulletFontSize=size_pt,
        leading=1.36 * size_pt,
        textColor=HexColor(ink),
        spaceAfter=0.4 * size_pt,
    )
