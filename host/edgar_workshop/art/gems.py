"""Six gems that differ in shape as well as in colour."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from edgar_hardware.errors import quoted
from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import Drawing, Group, Path, around, blend, polygon, sparkle

GEM_MM = 24

_CUTS: dict[str, list[Point]] = {
    "heart": [
        (0, -5), (3, -8.6), (7, -8.6), (10, -5.4), (10, -1), (6.4, 4), (0, 10),
        (-6.4, 4), (-10, -1), (-10, -5.4), (-7, -8.6), (-3, -8.6),
    ],
    "star": around((0, 0.6), [11.4, 5.9] * 5),
    "drop": [
        (0, -11.2), (5, -4), (7.8, 1.6), (7.2, 6.6), (3, 10.2),
        (-3, 10.2), (-7.2, 6.6), (-7.8, 1.6), (-5, -4),
    ],
    "triangle": [(-1.4, -10.2), (1.4, -10.2), (10.2, 5), (8.8, 7.4), (-8.8, 7.4), (-10.2, 5)],
    "square": [
        (-5.8, -8.4), (5.8, -8.4), (8.4, -5.8), (8.4, 5.8),
        (5.8, 8.4), (-5.8, 8.4), (-8.4, 5.8), (-8.4, -5.8),
    ],
    "diamond": [(-6, -8), (6, -8), (10.6, -2.4), (0, 10.6), (-10.6, -2.4)],
}  # fmt: skip

# The first six go to colours whose names are not known; each of them has a favourite cut.
_TINTS = {
    "#ee3450": "red rot",
    "#ffc81f": "yellow gelb gold",
    "#2a8cf5": "blue blau",
    "#2fbf55": "green grün gruen",
    "#a550e8": "purple violet lila violett",
    "#eaf2fb": "white weiss",
    "#ff8524": "orange",
    "#ff8fc6": "pink rosa",
    "#22d0cc": "turquoise cyan teal türkis tuerkis",
    "#9a6238": "brown braun",
    "#98a0ad": "grey gray silver grau silber",
    "#3a3947": "black schwarz",
}
_TINT_BY_NAME = {name: tint for tint, names in _TINTS.items() for name in names.split()}
_FAVOURITE_CUT = dict(zip(_TINTS, _CUTS, strict=False))
_SHADE = "#1d1240"
_LIGHT_FROM = math.radians(-125)


@dataclass(frozen=True)
class Gem:
    tint: str
    cut: str


def gems_for(colours: Sequence[str]) -> dict[str, Gem]:
    """A look for each of a cave's six colour names; no two share a tint or a cut."""
    tints = _without_repeats([_tint_in(name) for name in colours], [*_TINTS])
    cuts = _without_repeats([_FAVOURITE_CUT.get(tint) for tint in tints], [*_CUTS])
    return {name: Gem(tint, cut) for name, tint, cut in zip(colours, tints, cuts, strict=True)}


def colour_warnings(colours: Sequence[str]) -> list[str]:
    """A warning for each colour whose gem does not look as its name says."""
    known = ", ".join(names.split()[0] for names in _TINTS.values())
    return [
        f"the colour {quoted(name)} is drawn {_TINTS[gem.tint].split()[0]}, because "
        + ("another colour has its tint" if _tint_in(name) else "its name holds no known colour")
        + f"; end each name in a different one of {known}"
        for name, gem in gems_for(colours).items()
        if gem.tint != _tint_in(name)
    ]


def draw_gem(gem: Gem) -> Drawing:
    rim = _CUTS[gem.cut]
    table = [(x * 0.55, y * 0.55) for x, y in rim]
    facets = []
    for n in range(len(rim)):
        (ax, ay), (bx, by) = rim[n - 1], rim[n]
        lit = math.cos(math.atan2(ax - bx, by - ay) - _LIGHT_FROM)
        tint = blend(gem.tint, "#ffffff" if lit > 0 else _SHADE, abs(lit) * (0.3 + 0.12 * lit))
        facets.append(Path(polygon([rim[n - 1], rim[n], table[n], table[n - 1]]), tint, tint, 0.1))
    shapes = (
        Path(polygon(rim), gem.tint, blend(gem.tint, _SHADE, 0.7), 1.5),
        *facets,
        Path(polygon(table), gem.tint, blend(gem.tint, "#ffffff", 0.55), 0.4),
        sparkle((-2.6, -2.6), 2.8),
    )
    return Drawing(GEM_MM, GEM_MM, shapes)


def placed_gem(gem: Gem, at_mm: Point, size_mm: float, turn_deg: float = 0) -> Group:
    return Group(draw_gem(gem).shapes, at_mm, size_mm / GEM_MM, turn_deg)


def _tint_in(name: str) -> str | None:
    """The last colour that ends a word, as in "light blue", "Hellgrün" and "Blaugrün"."""
    folded = unicodedata.normalize("NFC", name).casefold()
    found = re.findall(rf"({'|'.join(_TINT_BY_NAME)})(?![^\W\d_])", folded)
    return _TINT_BY_NAME[found[-1]] if found else None


def _without_repeats(wishes: list[str | None], stock: list[str]) -> list[str]:
    """Keep the first use of each choice; give the others one that nobody chose."""
    spare = (choice for choice in stock if choice not in wishes)
    return [
        wish if wish and wish not in wishes[:n] else next(spare) for n, wish in enumerate(wishes)
    ]
