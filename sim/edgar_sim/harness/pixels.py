"""What a chain of WS2812B NeoPixels makes of the pulses on its wire."""

from collections.abc import Sequence

import numpy as np

Colours = list[tuple[int, ...]]

ONE_FROM_NS = 600  # by the data sheet, a 0 is high for 400 ns and a 1 for 800, give or take 150


def colours_of(bits: Sequence[bool]) -> Colours:
    """Empty unless they make whole pixels. The wire does not say whether those have a white LED."""
    width = next((width for width in (3, 4) if len(bits) % (8 * width) == 0), None)
    rows = np.packbits(np.array(bits, bool)).reshape(-1, width).tolist() if width else []
    return [(red, green, *rest) for green, red, *rest in rows]
