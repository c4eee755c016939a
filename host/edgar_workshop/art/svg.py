"""Write a drawing as SVG."""

from xml.sax.saxutils import escape

from edgar_workshop.art.shapes import (
    CENTRE,
    LEFT,
    MIDDLE_ABOVE_BASELINE,
    RIGHT,
    Drawing,
    Group,
    Outline,
    Shape,
    Text,
)

_ANCHORS = {LEFT: "start", CENTRE: "middle", RIGHT: "end"}


def to_svg(drawing: Drawing) -> str:
    width, height = drawing.width_mm, drawing.height_mm
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="{-width / 2:g} {-height / 2:g} {width:g} {height:g}" '
        'stroke-linecap="round" stroke-linejoin="round">'
        f"{''.join(map(_element, drawing.shapes))}</svg>"
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Group):
        (x, y), scale_x = shape.at_mm, -shape.scale if shape.mirrored else shape.scale
        return (
            f'<g transform="translate({x:g} {y:g}) rotate({shape.turn_deg:g}) '
            f'scale({scale_x:g} {shape.scale:g})">{"".join(map(_element, shape.shapes))}</g>'
        )
    if isinstance(shape, Text):
        # Lettered large and scaled down, since browsers space tiny letters badly.
        return (
            f'<text transform="translate({shape.at_mm[0]:.2f} {shape.at_mm[1]:.2f}) scale(0.1)" '
            f'dy="{MIDDLE_ABOVE_BASELINE}em" fill="{shape.colour}" font-family="sans-serif" '
            f'font-size="{10 * shape.size_mm:g}" font-weight="{"bold" if shape.bold else "normal"}"'
            f' text-anchor="{_ANCHORS[shape.align]}">{escape(shape.text)}</text>'
        )
    paint = f'fill="{shape.fill or "none"}"'
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{shape.stroke_mm:g}"'
    if shape.opacity < 1:
        paint += f' fill-opacity="{shape.opacity:g}" stroke-opacity="{shape.opacity:g}"'
    return f'<path d="{_data(shape.outline)}" {paint}/>'


def _data(outline: Outline) -> str:
    return "".join(
        letter + " ".join(f"{round(x, 2):g} {round(y, 2):g}" for x, y in points)
        for letter, points in outline
    )
