"""A field that is symmetric about a vertical axis, computed on a grid of radius and height."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LOWEST_MM = 0.25
FARTHEST_MM = 500  # the field beyond is below a microtesla for any magnet that fits a plate

# Columns are even in the square root of the radius and rows in the logarithm of the height,
# so the grid is fine where the field bends.
_COLUMNS = 900
_COLUMNS_PER_ROOT_MM = (_COLUMNS - 2) / math.sqrt(FARTHEST_MM)
_ROW_STEP = 0.03
_ROWS = 250  # up to about 430 mm


class RadialGrid:
    """`compute(radii_mm, heights_mm)` gives a row for each height, when that is first needed."""

    def __init__(self, compute: Callable[[Floats, Floats], Floats]) -> None:
        self._compute = compute
        self._values = np.zeros((_ROWS, _COLUMNS))
        self._known = np.zeros(_ROWS, dtype=bool)
        self._level = lru_cache(maxsize=8)(self._blend_rows)

    def lookup(self, radius_squared_mm2: Floats, height_mm: float | Floats) -> Floats:
        """`height_mm` is one height, or an array that broadcasts against the radii."""
        column = np.sqrt(radius_squared_mm2)
        np.sqrt(column, out=column)
        column *= _COLUMNS_PER_ROOT_MM
        np.minimum(column, _COLUMNS - 2, out=column)
        left = column.astype(np.intp)
        column -= left
        if not isinstance(height_mm, np.ndarray):
            values, slopes = self._level(height_mm)
            column *= slopes.take(left)
            column += values.take(left)
            return column
        below, share_above = self._rows_around(height_mm)
        flat = self._values.ravel()
        left += below * _COLUMNS
        lower = _between(flat, left, column)
        blended: Floats = lower + share_above * (_between(flat, left + _COLUMNS, column) - lower)
        return blended

    def _blend_rows(self, height_mm: float) -> tuple[Floats, Floats]:
        """The values at one height, and the step from each to the next."""
        below, share_above = self._rows_around(np.array(height_mm))
        lower, upper = self._values[below], self._values[below + 1]
        values = lower + share_above * (upper - lower)
        return values, np.diff(values)

    def _rows_around(self, height_mm: Floats) -> tuple[NDArray[np.intp], Floats]:
        row = np.minimum(np.log(np.maximum(height_mm / LOWEST_MM, 1)) / _ROW_STEP, _ROWS - 2)
        below = row.astype(np.intp)
        first, end = int(below.min()), int(below.max()) + 2
        if not self._known[first:end].all():
            rows = first + np.flatnonzero(~self._known[first:end])
            radii_mm = (np.arange(_COLUMNS, dtype=float) / _COLUMNS_PER_ROOT_MM) ** 2
            self._values[rows] = self._compute(radii_mm, LOWEST_MM * np.exp(rows * _ROW_STEP))
            self._known[rows] = True
        return below, row - below


def _between(values: Floats, left: NDArray[np.intp], share: Floats) -> Floats:
    at_left = values.take(left)
    return at_left + share * (values.take(left + 1) - at_left)
