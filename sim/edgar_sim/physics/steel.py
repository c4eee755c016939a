"""What a steel disc adds to the field of the magnet in the figure: the method of moments.

The disc is cut into cuboid cells. Each is magnetised by the magnet and by all the others, which is
one linear system. The sensor then sees the summed field of the cells. The steel is taken to be
linear, and to keep no magnetism of its own.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from edgar_hardware.variants import BiasMagnet
from edgar_sim.physics.magnet import DiscGrids, cuboid_field, magnet_grids
from edgar_sim.physics.radial_grid import FARTHEST_MM, LOWEST_MM, Floats, RadialGrid
from edgar_sim.physics.spline import spline_weights

SUSCEPTIBILITY = 1000  # mild steel; in so flat a disc, its shape matters far more

_CELLS_ACROSS = 24
_SMALL_TILT = math.radians(1)
# Solved at these places, and filled in with splines.
_RADII_IN_DIAMETERS = np.linspace(0, 1, 25)
_OUTER_RADII = 14
_HEIGHTS_MM = np.geomspace(LOWEST_MM, FARTHEST_MM, 32)


class SteelDisc:
    """Its top is at z = 0. Vectors have x, y and z along their last axis."""

    def __init__(self, diameter_mm: float, height_mm: float) -> None:
        width_mm = diameter_mm / _CELLS_ACROSS
        steps = np.arange(_CELLS_ACROSS) - (_CELLS_ACROSS - 1) / 2
        grid = _lattice(steps, steps, [0])
        cells = grid[np.hypot(grid[:, 0], grid[:, 1]) <= _CELLS_ACROSS / 2]
        self._size_mm = np.array([width_mm, width_mm, height_mm])
        self._centres_mm = cells * width_mm - (0, 0, height_mm / 2)
        # Cells are alike, so their coupling depends only on how many steps lie between them.
        apart = np.arange(1 - _CELLS_ACROSS, _CELLS_ACROSS)
        coupling = cuboid_field(self._size_mm, _lattice(apart, apart, [0]) * width_mm)
        dx, dy, _ = np.moveaxis(np.rint(cells[:, None] - cells).astype(int) - apart[0], -1, 0)
        matrix = coupling[dx * len(apart) + dy].swapaxes(1, 2).reshape(cells.size, cells.size)
        self._system = np.eye(cells.size) / SUSCEPTIBILITY - matrix

    def change(
        self, bias: BiasMagnet, sensors_mm: Floats, tilt: float = 0, sensed: Floats | None = None
    ) -> Floats:
        """At each of these places, for a remanence of 1. The figure's top leans towards +x.

        It is along his axis, unless `sensed` gives another direction.
        """
        axis = np.array([math.sin(tilt), 0, math.cos(tilt)])
        to_cells_mm = self._centres_mm - sensors_mm[:, None]
        applied = _magnet_field(bias, axis, to_cells_mm).reshape(len(sensors_mm), -1)
        polarisation = np.linalg.solve(self._system, applied.T).T.reshape(to_cells_mm.shape)
        # Two dipoles a cell, at the Gauss points of its height.
        spread_mm = np.array([0, 0, self._size_mm[2] / math.sqrt(12)])
        sensed = axis if sensed is None else sensed
        seen = sum(_dipole_field(sensed, to_cells_mm + side * spread_mm) for side in (1, -1))
        change: Floats = (seen * polarisation).sum(axis=(1, 2)) * self._size_mm.prod() / 2
        return change


@lru_cache(maxsize=8)
def steel_grids(diameter_mm: float, height_mm: float, bias: BiasMagnet) -> DiscGrids:
    """The magnet leans with the sensor, so `outward` is the first-order change with that angle."""
    disc = SteelDisc(diameter_mm, height_mm)
    inner_mm = _RADII_IN_DIAMETERS * max(diameter_mm, bias.disc.diameter_mm)
    outer_mm = np.geomspace(inner_mm[-1], FARTHEST_MM, _OUTER_RADII + 1)[1:]
    radii_mm = np.concatenate([inner_mm, outer_mm])
    places_mm = _lattice(radii_mm, [0], _HEIGHTS_MM)

    def grid(solve: Callable[[], Floats]) -> RadialGrid:
        solved = cache(lambda: solve().reshape(len(radii_mm), -1).T)

        def between(radii: Floats, heights: Floats) -> Floats:
            by_height = spline_weights(np.log(_HEIGHTS_MM), np.log(heights))
            return by_height @ solved() @ spline_weights(radii_mm, radii).T

        return RadialGrid(between)

    def per_radian() -> Floats:
        out, back = (disc.change(bias, places_mm, side * _SMALL_TILT) for side in (1, -1))
        return (out - back) / (2 * _SMALL_TILT)

    return DiscGrids(
        grid(lambda: disc.change(bias, places_mm)),
        grid(per_radian),
        grid(lambda: disc.change(bias, places_mm, sensed=np.eye(3)[0])),
    )


def _lattice(*axes: "Floats | list[int] | np.ndarray") -> Floats:
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 3).astype(float)


def _magnet_field(bias: BiasMagnet, axis: Floats, from_sensor_mm: Floats) -> Floats:
    grids = magnet_grids(bias.disc.diameter_mm, bias.disc.height_mm)
    along_mm = from_sensor_mm @ axis
    aside_mm = from_sensor_mm - along_mm[..., None] * axis
    radius_squared_mm2 = np.square(aside_mm).sum(axis=-1)
    below_face_mm = bias.above_mm - along_mm
    axial, radial = (grid.lookup(radius_squared_mm2, below_face_mm) for grid in grids[:2])
    # The grids are for above a magnet. Below it, the radial part points the other way.
    inwards = radial / np.sqrt(radius_squared_mm2 + 1e-12)
    field: Floats = axial[..., None] * axis - inwards[..., None] * aside_mm
    return field


def _dipole_field(moment: Floats, apart_mm: Floats) -> Floats:
    """By reciprocity, also how much of a dipole there a sensor along `moment` sees."""
    squared_mm2 = np.square(apart_mm).sum(axis=-1, keepdims=True)
    along = (apart_mm @ moment)[..., None] / squared_mm2
    field: Floats = (3 * along * apart_mm - moment) / (4 * math.pi * squared_mm2 * squared_mm2**0.5)
    return field
