"""The guide's drawings, as SVG."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from docs.images.redraw.rig_wiring import rig_wiring_svg
from docs.images.redraw.wiring import extras_svg, wiring_svg
from edgar_hardware.variants import VARIANTS
from edgar_workshop.art.shapes import Drawing, Path
from edgar_workshop.art.svg import to_svg
from edgar_workshop.kit.diagrams import stack
from edgar_workshop.kit.paper.inks import WHITE
from edgar_workshop.kit.paper.items import CENTRE, LEFT, RIGHT, Box, Text

RECOMMENDED = VARIANTS["wide"]

_ANCHORS = {LEFT: "start", CENTRE: "middle", RIGHT: "end"}


def diagrams() -> dict[str, str]:
    return {
        "wiring.svg": wiring_svg(),
        "extras.svg": extras_svg(),
        "rig.svg": rig_wiring_svg(),
        "stack.svg": _svg(stack.stack_picture(RECOMMENDED), stack.WIDTH_MM, stack.HEIGHT_MM),
    }


def _svg(items: Sequence[Path | Text], width_mm: float, height_mm: float) -> str:
    ground = Path(Box.around((0, 0), width_mm, height_mm).outline, WHITE)
    paths = (item for item in items if isinstance(item, Path))
    # Lettered large and scaled down, since browsers space tiny letters badly.
    lettering = "".join(
        f'<text transform="translate({text.at_mm[0]:.2f} {text.at_mm[1]:.2f}) scale(0.1)" '
        f'dy="0.36em" fill="{text.colour}" font-family="sans-serif" '
        f'font-size="{10 * text.size_mm:g}" font-weight="{"bold" if text.bold else "normal"}" '
        f'text-anchor="{_ANCHORS[text.align]}">{escape(text.text)}</text>'
        for text in items
        if isinstance(text, Text)
    )
    svg = to_svg(Drawing(width_mm, height_mm, (ground, *paths)))
    return svg.replace("</svg>", f"{lettering}</svg>\n")
