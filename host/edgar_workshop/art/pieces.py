"""The cards and the die."""

from edgar_workshop.art.dragon import draw_edgar
from edgar_workshop.art.gems import Gem, placed_gem
from edgar_workshop.art.shapes import (
    Drawing,
    Group,
    Path,
    around,
    blend,
    oval,
    polygon,
    rounded_box,
    sparkle,
    traced,
)

CARD_WIDTH_MM = 44
CARD_HEIGHT_MM = 62
DIE_MM = 30

_CREAM = "#fff8e6"
_NIGHT = "#3b2a6b"
_GOLD = "#ffd257"
PIPS = {
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (1, -1), (-1, 1), (1, 1)],
}


def draw_card(gem: Gem) -> Drawing:
    ground = blend(blend(gem.tint, _NIGHT, 0.18), "#ffffff", 0.5)
    return _card(
        ground,
        Path(polygon(around((0, 0), [18.5, 14] * 12)), "#ffffff", opacity=0.55),
        placed_gem(gem, (0, 0), 30),
        placed_gem(gem, (-13, -22), 8.5),
        placed_gem(gem, (13, 22), 8.5, turn_deg=180),
        sparkle((12, -21), 3),
        sparkle((-12, 21), 3),
    )


def draw_card_back() -> Drawing:
    stars = [
        (-13, -22, 2.6),
        (0, -23, 1.5),
        (13, -21, 2),
        (-13, 21, 2),
        (0, 23, 1.5),
        (13, 22, 2.6),
    ]
    return _card(
        _NIGHT,
        Path(oval((0, 0), 16.5), "#5a449b", _GOLD, 1),
        Group(draw_edgar("asleep").shapes, (0, -0.6), 0.26),
        *(sparkle((x, y), radius, _GOLD) for x, y, radius in stars),
    )


def draw_die_face(face: int | str) -> Drawing:
    """Pips for 2, 3 and 4; any other face is the dragon."""
    blank = Path(rounded_box(DIE_MM - 1, DIE_MM - 1, 5.5), _CREAM, _NIGHT, 1)
    if isinstance(face, int):
        pips = (Path(oval((x * 7, y * 7), 3.2), _NIGHT) for x, y in PIPS[face])
        return Drawing(DIE_MM, DIE_MM, (blank, *pips))
    wind = Path(traced("M -11 8 L -8 6.5 M -9 11.5 L -4 9 M -3 12 L 0 10.5"), None, "#6db8f2", 1)
    flying = Group(draw_edgar().shapes, (0.8, -1.2), 0.225, turn_deg=-12)
    return Drawing(DIE_MM, DIE_MM, (blank, wind, flying))


def draw_unrolled_die() -> Drawing:
    """Seen from a corner, with a question mark, so that no face looks like a result."""
    top = traced("M 0 -14 L 12.5 -7.5 L 0 -1 L -12.5 -7.5 Z")
    left = traced("M -12.5 -7.5 L 0 -1 L 0 14 L -12.5 7.5 Z")
    right = traced("M 12.5 -7.5 L 0 -1 L 0 14 L 12.5 7.5 Z")
    faces = ((top, "#ffffff"), (left, _CREAM), (right, "#e6d9b8"))
    pips = [(-9, -1.8), (-3.5, 8.2), (9.3, -2), (6.3, 3.2), (3.3, 8.4)]
    mark = traced("M -2.4 -9.6 C -2.4 -12.4 2.8 -12.4 2.8 -9.8 C 2.8 -8.2 0 -8.4 0 -6.8")
    shapes = (
        *(Path(outline, fill, _NIGHT, 1) for outline, fill in faces),
        *(Path(oval(at, 1.5, 1.9), _NIGHT) for at in pips),
        Path(mark, None, "#ee3450", 1.5),
        Path(oval((0, -4.3), 0.9), "#ee3450"),
    )
    return Drawing(DIE_MM, DIE_MM, shapes)


def _card(ground: str, *picture: Path | Group) -> Drawing:
    paper = Path(rounded_box(CARD_WIDTH_MM, CARD_HEIGHT_MM, 4), _CREAM)
    panel = Path(rounded_box(CARD_WIDTH_MM - 4.5, CARD_HEIGHT_MM - 4.5, 2.5), ground)
    return Drawing(CARD_WIDTH_MM, CARD_HEIGHT_MM, (paper, panel, *picture))
