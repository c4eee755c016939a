"""The manual's drawings, as SVG."""

from dataclasses import replace
from functools import cache

from docs.images.redraw.rig_wiring import rig_wiring_svg
from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_sim.cave.file import load_cave
from edgar_workshop.art.shapes import Drawing, Path
from edgar_workshop.art.svg import to_svg
from edgar_workshop.kit.diagrams.stack import stack_picture
from edgar_workshop.kit.paper.inks import WHITE
from edgar_workshop.kit.paper.items import Box
from edgar_workshop.pack.pictures import drawings
from edgar_workshop.pack.plates import Plates

PLATES = Plates(load_cave(), DEFAULT_VARIANT)


@cache
def diagrams() -> dict[str, str]:
    drawn = (*drawings(PLATES), ("stack", stack_picture(DEFAULT_VARIANT)))
    return {
        "rig.svg": rig_wiring_svg(),
        **{f"{name}.svg": _svg(it) if isinstance(it, Drawing) else it.svg() for name, it in drawn},
    }


def _svg(drawing: Drawing) -> str:
    """On white, since the page may be dark."""
    ground = Path(Box.around((0, 0), drawing.width_mm, drawing.height_mm).outline, WHITE)
    return to_svg(replace(drawing, shapes=(ground, *drawing.shapes))) + "\n"
