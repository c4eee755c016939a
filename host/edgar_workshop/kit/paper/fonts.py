"""The kit's lettering: DejaVu Sans, which comes with matplotlib and is embedded in the PDF."""

import unicodedata
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

STAND_IN = "?"

_RIGHT_TO_LEFT = ("R", "AL")


@cache
def _font(bold: bool) -> TTFont:
    import matplotlib  # slow, and not needed to refuse a wrong option

    name = "DejaVuSans-Bold" if bold else "DejaVuSans"
    font = TTFont(name, str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")))
    pdfmetrics.registerFont(font)
    return font


def font_name(bold: bool = False) -> str:
    return str(_font(bold).fontName)


def can_print(text: str) -> bool:
    return all(map(_can_set, unicodedata.normalize("NFC", text)))


def printable(text: str) -> str:
    return "".join(c if _can_set(c) else STAND_IN for c in unicodedata.normalize("NFC", text))


def _can_set(character: str) -> bool:
    # Hebrew and Arabic have glyphs, but would come out backwards.
    return unicodedata.bidirectional(character) not in _RIGHT_TO_LEFT and all(
        _font(bold).face.charToGlyph.get(ord(character)) for bold in (False, True)
    )
