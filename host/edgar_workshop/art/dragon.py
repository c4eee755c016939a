"""Edgar from the side, facing right, and his flame."""

from typing import Literal

from edgar_workshop.art.shapes import Drawing, Group, Path, Shape, curve, oval, sparkle, traced

Mood = Literal["awake", "breathing", "cheering", "asleep"]

EDGAR_MM = 100  # he fills a square
MOUTH_MM = (34, -5)  # where the flame leaves him
FLAME_ROOT_MM = (-29, 0)  # the point of the flame's drawing that belongs at the mouth

# One easy cut around the figure, with a flat foot to stand on.
CUT_LINE = (
    *curve([
        (-36, 49), (-47, 35), (-49, 10), (-46, -12), (-36, -29), (-20, -37), (-11, -47),
        (6, -49), (22, -48), (34, -35), (46, -25), (49, -10), (43, 5), (37, 20), (36, 36), (35, 49),
    ]),
    *traced("Z"),
)  # fmt: skip

INK = "#17382f"
SKIN = "#4cc878"
_FAR_SKIN = "#2f9f62"
SPOT = "#8ce59b"
BELLY = "#ffeaa8"
WING = "#ff9a4d"
HORN = "#fff6dc"
CREST = "#ff6b4a"
BELLY_LINE = "#e3b65f"
CHEEK = "#ff9d8a"


def draw_edgar(mood: Mood = "awake") -> Drawing:
    return Drawing(EDGAR_MM, EDGAR_MM, (*_body(), *_head(mood)))


def draw_flame() -> Drawing:
    """A jet of fire that points right."""
    jet = traced(
        "M -29 0 C -20 -3 -15 -13 -3 -15 C 3 -16 8 -16 12 -19 C 13 -16 12 -13 10 -11 "
        "C 16 -10 21 -11 25 -14 C 26 -9 23 -5 19 -3 C 23 -1 26 0 29 -1 C 28 5 22 8 16 8 "
        "C 18 11 20 13 23 14 C 17 17 11 16 7 14 C 7 16 8 17 9 19 C -12 18 -18 4 -29 0 Z"
    )
    layers = [
        Group((Path(jet, colour),), (FLAME_ROOT_MM[0] * (1 - scale) * 0.85, 0), scale)
        for colour, scale in (("#ff9a1f", 0.8), ("#ffdd3c", 0.58), ("#fffbe0", 0.34))
    ]
    sparks = sparkle((20, -17.5), 2.2, "#ffdd3c"), sparkle((27, 9.5), 2.4, "#ffdd3c")
    return Drawing(60, 40, (Path(jet, "#f5422a", "#b81e1e", 0.9), *layers, *sparks))


def draw_blaze() -> Drawing:
    """A ring of flames around a field."""
    tongue = traced("M -6 -12 C -9 -17 -3 -19 -1 -24 C 1 -21 2 -20 3 -21.5 C 6 -18 7 -15 6 -12 Z")
    rings = [
        Group((Path(tongue, colour, rim, 0.6),), scale=scale, turn_deg=36 * n + turn_deg)
        for colour, rim, scale, turn_deg in (
            ("#f5422a", "#b81e1e", 1, 0),
            ("#ff9a1f", None, 0.86, 18),
            ("#ffdd3c", None, 0.72, 0),
        )
        for n in range(10)
    ]
    return Drawing(50, 50, (*rings, Path(oval((0, 0), 12.5), "#fffbe0")))


def _part(data: str, fill: str | None, stroke_mm: float = 1.5) -> Path:
    return Path(traced(data), fill, INK, stroke_mm)


def _body() -> list[Shape]:
    return [
        _part("M -40 17 C -47 14 -46 6 -41 0 C -34 4 -31 12 -36 17 Z", CREST),
        _part("M -24 25 C -28 22 -28 18 -27 15 C -23 15 -20 16 -18 19 Z", CREST),
        _part("M -6 -6 C -11 -6 -14 -9 -15 -13 C -12 -16 -8 -17 -4 -16 Z", CREST),
        _part("M 12 38 C 12 44 13 46 16 46 L 28 46 C 32 46 32 39 24 37 Z", _FAR_SKIN),
        _part("M 20 9 C 25 10 28 9 31 7 C 35 7 35 12 32 15 C 29 18 24 18 20 18 Z", _FAR_SKIN),
        _part(
            "M -2 -8 C -8 2 -16 10 -20 22 C -23 31 -35 31 -36 15 L -40 15 "
            "C -45 34 -34 45 -14 44 L 8 44 C 22 44 28 34 27 22 C 26 10 21 3 19 -6 Z",
            SKIN,
        ),
        Path(traced("M 11 0 C 3 12 2 32 8 43 C 21 43 27 34 26 22 C 25 12 22 6 20 0 Z"), BELLY),
        Path(
            traced(
                "M 8 10 C 13 12 18 12 22 10 M 6 19 C 12 21 20 21 25 18 "
                "M 6 27 C 12 30 20 29 25 27 M 8 35 C 13 37 18 37 22 35"
            ),
            stroke=BELLY_LINE,
            stroke_mm=1,
        ),
        _part("M 8 44 C 22 44 28 34 27 22 C 26 10 21 3 19 -6", None),
        *(
            Path(oval(at, radius), SPOT)
            for at, radius in (((-27, 36), 2.2), ((-33, 33), 1.4), ((-21, 38), 1.3))
        ),
        _part(
            "M -7 11 C -6 -4 -14 -21 -31 -25 C -37 -21 -41 -16 -42 -9 C -36 -11 -32 -8 -32 -1 "
            "C -26 -3 -22 0 -22 7 C -16 5 -11 7 -7 11 Z",
            WING,
        ),
        Path(traced("M -28 -22 L -31 -3 M -27 -22 C -22 -14 -21 -4 -21 5"), None, "#d9612c", 1),
        Path(traced("M -7 11 C -6 -4 -14 -21 -31 -25"), None, INK, 5),
        Path(traced("M -6.8 13 L -7 11 C -6 -4 -14 -21 -31 -25"), None, SKIN, 2.4),
        _part(
            "M -13 27 C -7 21 5 25 4 35 L 3 39 C 11 38 13 47 8 47 L -8 47 C -14 47 -17 40 -16 35",
            SKIN,
        ),
        _part("M 2 44 L 2 47 M 6 43.5 L 6 47", None, 1),
        Path(oval((-8, 31), 2), SPOT),
        Path(oval((-10.5, 36), 1.3), SPOT),
        _part("M 2 9 C 5 12 9 13 13 13 C 18 13 18 20 13 20.5 C 7 21 2 19 -1 16", SKIN),
    ]


def _head(mood: Mood) -> list[Shape]:
    mouth_open = mood in ("breathing", "cheering")
    return [
        _part("M 12 -34 C 11 -39 12 -43 14 -46 C 18 -43 20 -38 20 -33 Z", HORN),
        _part("M -3 -30 C -7 -34 -8 -40 -7 -44 C -1 -42 4 -39 6 -34 Z", HORN),
        _part("M -6 -19 C -12 -19 -16 -24 -16 -30 C -11 -31 -6 -30 -3 -27 Z", _FAR_SKIN),
        *(_open_jaw() if mouth_open else []),
        _part(
            "M -8 -17 C -8 -29 0 -37 11 -37 C 20 -37 26 -32 28 -25 C 30 -25 31 -25 32 -25 "
            "C 33 -29 39 -29 40 -24 C 44 -22 46 -18 45 -14 "
            + (
                "C 44 -10 36 -10 28 -10 C 23 -10 19 -9 17 -7 L 13 2 "
                if mouth_open
                else "C 45 -3 32 2 13 2 "
            )
            + "C 0 2 -8 -5 -8 -17 Z",
            SKIN,
        ),
        *(_open_mouth_edge() if mouth_open else _smile()),
        Path(oval((37, -21), 1.3, 1.8), INK),
        Path(oval((6, -9), 4.6, 3.4), CHEEK),
        Path(oval((-1, -24), 1.7), SPOT),
        Path(oval((-3, -18.5), 1.1), SPOT),
        *_eye(mood),
    ]


def _smile() -> list[Shape]:
    return [
        _part("M 27 -6.5 L 29.5 -2.5 L 32 -7 Z", "#ffffff", 0.9),
        _part("M 15 -10 C 22 -5 34 -5 43.5 -10 M 13.5 -8.5 L 16 -11.5", None, 1.3),
    ]


def _open_jaw() -> list[Shape]:
    return [
        _part("M 12 -12 L 41 -13 C 38 -8 38 -4 39 0 L 14 2 Z", "#8c1f35"),
        Path(oval((27, -1.5), 8, 3.4), "#ff7d8c"),
    ]


def _open_mouth_edge() -> list[Shape]:
    return [
        _part("M 30 -10 L 32.5 -6 L 35 -10.3 Z", "#ffffff", 0.9),
        Path(oval((13.5, -2.6), 4.2, 3.8), SKIN),
        _part("M 17 -7 C 18 -1 28 0 38 -1 C 42 -1 42 4 37 5 C 28 8 18 6 11 2", SKIN),
    ]


def _eye(mood: Mood) -> list[Shape]:
    if mood == "cheering":
        return [_part("M 9 -20 C 11 -28 20 -28 22 -20", None, 2.2)]
    if mood == "asleep":
        return [_part("M 9 -21 C 12 -16 19 -16 22 -21 M 11 -18.5 L 9 -16 M 15 -17 L 15 -14", None)]
    return [
        Path(oval((15, -22.5), 7, 8), "#ffffff", INK, 1.3),
        Path(oval((16.8, -22), 4.3, 5.2), INK),
        Path(oval((18.2, -24.2), 1.7), "#ffffff"),
        Path(oval((15.4, -19.6), 0.8), "#ffffff"),
    ]
