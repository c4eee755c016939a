"""What lives and lies in the rock between the tunnels. Each fits a circle of 10 mm radius."""

from edgar_workshop.art.shapes import Path, Shape, oval, polygon, sparkle, traced

_INK = "#241a3d"


def _inked(data: str, fill: str | None) -> Path:
    return Path(traced(data), fill, _INK, 0.55)


def _eyes(y_mm: float, apart_mm: float, radius_mm: float) -> list[Shape]:
    return [
        Path(oval((x, y_mm), radius_mm * share), colour)
        for x in (-apart_mm / 2, apart_mm / 2)
        for share, colour in ((1, "#ffffff"), (0.55, _INK))
    ]


_TOADSTOOLS = (
    _inked("M 3.6 7 L 4.2 2 L 6 2 L 6.6 7 Z", "#fff1d6"),
    _inked("M 1.4 3 C 1.6 -2 8.6 -2 8.8 3 Z", "#ffa45c"),
    _inked("M -4.4 7 L -3.6 -1 L -0.6 -1 L 0.2 7 Z", "#fff1d6"),
    _inked("M -8.4 0 C -8.4 -9 4.2 -9 4.2 0 C 0 1.2 -4 1.2 -8.4 0 Z", "#ff7a6b"),
    Path(oval((-5, -2.2), 1.1) + oval((-1.8, -4.4), 1.2) + oval((1.2, -1.6), 1), "#fff1d6"),
    Path(traced("M -7 7.2 L 8 7.2"), None, "#5fb87a", 1.6),
)
_BAT = (
    _inked(
        "M 0 -1 C -3 -5 -7 -5.5 -10 -2 C -8 -1.5 -7.5 0 -7.5 1.6 C -6 0.6 -4.6 1.2 -4 3 L 0 2 "
        "L 4 3 C 4.6 1.2 6 0.6 7.5 1.6 C 7.5 0 8 -1.5 10 -2 C 7 -5.5 3 -5 0 -1 Z",
        "#b99be8",
    ),
    _inked(
        "M -3 -2 L -3 -6 L -1 -3.8 L 1 -3.8 L 3 -6 L 3 -2 C 5 2 2.6 5 0 5 C -2.6 5 -5 2 -3 -2 Z",
        "#d3bdf5",
    ),
    *_eyes(-0.6, 2.9, 1.25),
    _inked("M -1.2 1.9 C -0.5 2.8 0.5 2.8 1.2 1.9", None),
)
_SNAIL = (
    _inked(
        "M -9 5.5 C -5 3 2 4 3.6 -1 C 4.4 -4 8.4 -3.4 8.2 0 C 8 4 6 6 3 6 Z M 5 -3 L 4.4 -6 "
        "M 7 -3 L 8 -5.8",
        "#d5e8a0",
    ),
    Path(oval((-2, -0.4), 5.2), "#f2a65e", _INK, 0.55),
    _inked("M -2 0 C -4 -1 -2 -4 0.4 -2 C 2.4 1 -1 4 -4 2 C -6 0.4 -5.6 -2 -4.6 -3", None),
    Path(oval((6.5, -0.8), 0.6), _INK),
)
_POOL = (
    _inked(
        "M -9 0 C -9 -5 -3 -6 1 -5 C 7 -6 10 -2 9 1 C 8 6 1 5 -2 5.5 C -6 6 -9 4 -9 0 Z", "#62c6e0"
    ),
    Path(oval((1, 0), 5, 2.4) + oval((1, 0), 2.2, 1), None, "#d5f6ff", 0.5),
    sparkle((-5.6, -1.4), 1.6),
)
_PEEKER = (
    Path(traced("M -8 4 C -8 -8 8 -8 8 4 C 3 5.4 -3 5.4 -8 4 Z"), "#1a1230", _INK, 0.55),
    *_eyes(0.2, 4.6, 1.9),
)
_DRIPSTONES = (
    _inked("M 1 7 C 3 3 3.6 -1 5 -3 C 6.4 0 6.6 4 8 7 Z", "#b7aed6"),
    _inked("M -8 7 C -7 4 -6.6 2 -5.6 0.6 C -4.6 2 -4 4 -3 7 Z", "#b7aed6"),
    _inked("M -5 7 C -3 2 -2.6 -5 -1 -8.4 C 1 -4 1 2 3.4 7 Z", "#d5cdea"),
    Path(polygon([(-1, -7), (0.4, 0), (2.4, 6.6), (-0.4, 6.6)]), "#a399c9"),
)

SCENERY: tuple[tuple[Shape, ...], ...] = (_TOADSTOOLS, _BAT, _DRIPSTONES, _SNAIL, _POOL, _PEEKER)
SCENERY_RADIUS_MM = 10
