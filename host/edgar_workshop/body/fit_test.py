"""A small print that tries every fit: a frame for each part, and the key of each glued joint."""

from manifold3d import CrossSection, Manifold

from edgar_workshop.body import keys, sizes
from edgar_workshop.body.design import Design
from edgar_workshop.body.places import WALL_MM
from edgar_workshop.body.printed import led_sockets
from edgar_workshop.body.solids import prism, union
from edgar_workshop.body.torso import nut_outline

_FRAME_MM, _KEY_MM = 1.6, 3
_ROW_MM = 84


def frames(design: Design) -> dict[str, CrossSection]:
    """The hole of each frame, in rows."""
    play = design.play_mm

    def rectangle(length_mm: float, width_mm: float) -> CrossSection:
        return CrossSection.square((length_mm + 2 * play, width_mm + 2 * play))

    def circle(diameter_mm: float) -> CrossSection:
        return CrossSection.circle(diameter_mm / 2 + play, 48)

    bias = design.variant.bias
    holes = {
        "holder": rectangle(*sizes.HOLDER[1:3]),
        "speaker": circle(sizes.SPEAKER.width_mm),
        "Pico": rectangle(*sizes.PICO[1:3]),
        "amplifier": rectangle(*sizes.AMPLIFIER[1:3]),
        **({"magnet": circle(bias.disc.diameter_mm)} if bias else {}),
        "piezo": circle(sizes.PIEZO.width_mm),
        "switch": rectangle(*sizes.SWITCH[1:3]),
        "sensor": rectangle(*sizes.SENSOR[1:3]),
        "LED": led_sockets(play),
        "nut": nut_outline(play / 2),
        **{name: keys.widened(key, design.glue_mm) for name, key in keys.KEYS.items()},
    }
    return _in_rows(holes, 0, apart_mm=2 * WALL_MM + 1)


def fit_test(design: Design) -> Manifold:
    holes = frames(design).values()
    below = min(hole.bounds()[1] for hole in holes) - 2 * WALL_MM - 1
    pieces = [prism(hole.offset(WALL_MM) - hole, (0, _FRAME_MM)) for hole in holes]
    pieces += [prism(key, (0, _KEY_MM)) for key in _in_rows(keys.KEYS, below, 3).values()]
    return union(pieces)


def _in_rows(
    outlines: dict[str, CrossSection], top: float, apart_mm: float
) -> dict[str, CrossSection]:
    placed, x, next_top = {}, 0.0, top
    for name, outline in outlines.items():
        left, near, right, far = outline.bounds()
        if x + right - left > _ROW_MM:
            x, top = 0, next_top
        placed[name] = outline.translate((x - left, top - far))
        x, next_top = x + right - left + apart_mm, min(next_top, top - far + near - apart_mm)
    return placed
