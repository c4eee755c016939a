"""Write a drawing as SVG."""

from edgar_workshop.art.shapes import Drawing, Group, Outline, Shape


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
