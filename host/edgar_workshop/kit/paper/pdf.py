"""Draw pages into a PDF with reportlab."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Final

from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Flowable, Frame, KeepInFrame

from edgar_workshop.art.shapes import MIDDLE_ABOVE_BASELINE, Group, Outline, Path, Text
from edgar_workshop.kit.paper.fonts import font_name, printable
from edgar_workshop.kit.paper.items import Flowing, Fold, Item, Placed, cut
from edgar_workshop.kit.paper.page import Page, Paper, furnished

rl_config.useA85 = 0  # for every PDF; it only makes the file larger, and slowly

_ROUND = 1
_NON_ZERO: Final = 1


def to_pdf(title: str, pages: Sequence[Page], paper: Paper) -> bytes:
    """Render the pages as a PDF. The same pages give the same bytes."""
    file = BytesIO()
    size = (paper.width_mm * mm, paper.height_mm * mm)
    canvas = Canvas(
        file,
        size,
        invariant=True,
        initialFontName=font_name(),  # type: ignore[arg-type]  # the stubs say it is a number
        lang=paper.language.value,
    )
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("edgar kit")
    canvas.setViewerPreference("PrintScaling", "None")
    for number, page in enumerate(pages, 1):
        canvas.bookmarkPage(str(number))
        canvas.addOutlineEntry(page.title, str(number))
        canvas.transform(mm, 0, 0, -mm, 0, size[1])
        _draw(canvas, furnished(page, paper, number, len(pages)))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


class Drawn(Flowable):
    """Items that lie around the origin, as a picture within running text."""

    def __init__(self, items: Sequence[Item], width_mm: float, height_mm: float) -> None:
        super().__init__()
        self._items, self.width, self.height = items, width_mm * mm, height_mm * mm

    def draw(self) -> None:
        self.canv.transform(mm, 0, 0, -mm, self.width / 2, self.height / 2)
        _draw(self.canv, self._items)


def _draw(canvas: Canvas, items: Iterable[Item]) -> None:
    canvas.setLineCap(_ROUND)
    canvas.setLineJoin(_ROUND)
    for item in items:
        canvas.saveState()
        match item:
            case Path():
                _paint(canvas, item)
            case Fold():
                canvas.setDash([1.6, 1.2])
                _paint(canvas, cut(item.outline))
            case Text():
                _write(canvas, item)
            case Flowing():
                _flow(canvas, item)
            case Group():
                _move(canvas, item)
                _draw(canvas, item.shapes)
            case Placed():
                _move(canvas, item)
                if item.clip:
                    canvas.clipPath(_trace(item.clip), stroke=0, fillMode=_NON_ZERO)
                _draw(canvas, item.items)
        canvas.restoreState()


def _flow(canvas: Canvas, flowing: Flowing) -> None:
    box = flowing.box
    canvas.transform(1 / mm, 0, 0, -1 / mm, box.left, box.bottom)  # platypus counts points, upwards
    width, height = box.width * mm, box.height * mm
    shrunk = KeepInFrame(width, height, list(flowing.story), mode="shrink")
    Frame(0, 0, width, height, 0, 0, 0, 0).addFromList([shrunk], canvas)


def _move(canvas: Canvas, place: Group | Placed) -> None:
    canvas.translate(*place.at_mm)
    canvas.rotate(place.turn_deg)  # clockwise, since y points down
    canvas.scale(-place.scale if place.mirrored else place.scale, place.scale)


def _paint(canvas: Canvas, path: Path) -> None:
    if path.fill:
        canvas.setFillColor(HexColor(path.fill), path.opacity)
    if path.stroke:
        canvas.setStrokeColor(HexColor(path.stroke), path.opacity)
        canvas.setLineWidth(path.stroke_mm)
    canvas.drawPath(_trace(path.outline), bool(path.stroke), bool(path.fill), _NON_ZERO)


def _trace(outline: Outline) -> PDFPathObject:
    path = PDFPathObject()
    for letter, points in outline:
        match letter:
            case "M":
                path.moveTo(*points[0])
            case "L":
                path.lineTo(*points[0])
            case "C":
                path.curveTo(*points[0], *points[1], *points[2])
            case "Z":
                path.close()
    return path


def _write(canvas: Canvas, text: Text) -> None:
    words, font = printable(text.text), font_name(text.bold)
    width_mm = stringWidth(words, font, text.size_mm)
    shrink = text.widest_mm / width_mm if width_mm > text.widest_mm else 1
    canvas.translate(*text.at_mm)
    canvas.scale(shrink, -shrink)
    canvas.setFont(font, text.size_mm)
    canvas.setFillColor(HexColor(text.colour))
    canvas.drawString(-width_mm * text.align, -text.size_mm * MIDDLE_ABOVE_BASELINE, words)
