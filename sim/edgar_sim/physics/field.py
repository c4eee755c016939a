"""What the discs in the plates add to the field at the sensor of an upright or leaning figure."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from edgar_hardware.figure import RIM_RADIUS_MM
from edgar_sim.cave.layout import Point
from edgar_sim.physics.build import Build
from edgar_sim.physics.magnet import magnet_grids
from edgar_sim.physics.radial_grid import Floats
from edgar_sim.physics.steel import steel_grids

__all__ = ["Floats", "MagnetField", "lean_direction"]

SENSOR_HEIGHT_MM = 1.7  # from his sole up to the Hall element


class MagnetField:
    """The sum over all discs, along the sensor's axis.

    `seed` decides which magnets a mixed polarity turns over, and which way the figure leans.
    """

    def __init__(self, magnets_mm: Sequence[Point], build: Build, seed: int = 0) -> None:
        positions = np.array(magnets_mm, dtype=float).reshape(-1, 2)
        if build.bias:
            self._grids = steel_grids(build.diameter_mm, build.height_mm, build.bias)
            poles = [1] * len(positions)
        else:
            self._grids = magnet_grids(build.diameter_mm, build.height_mm)
            poles = _poles(build.polarity, len(positions), seed)
        # He turns about the point of his rim that stays on the board.
        tilt, direction = math.radians(build.tilt_deg), lean_direction(seed)
        sin, cos = math.sin(tilt), math.cos(tilt)
        towards = np.array([math.cos(direction), math.sin(direction)])
        positions -= (RIM_RADIUS_MM * (1 - cos) + SENSOR_HEIGHT_MM * sin) * towards
        self._gap_mm = build.gap_mm + RIM_RADIUS_MM * sin - SENSOR_HEIGHT_MM * (1 - cos)
        self._lean = tuple(math.tan(tilt) * towards) if tilt else None
        self._tilt, self._towards = tilt, towards
        self._x_mm, self._y_mm = positions[:, :1], positions[:, 1:]
        self._weights_mt = build.remanence_mt * cos * np.array(poles, dtype=float)

    def bz_mt(self, x_mm: Floats, y_mm: Floats, lift_mm: float | Floats = 0.0) -> Floats:
        """The field at the sensor of a figure at these points, `lift_mm` above the board."""
        dx_mm, dy_mm = x_mm - self._x_mm, y_mm - self._y_mm
        radius_squared = dx_mm * dx_mm
        radius_squared += dy_mm * dy_mm
        height_mm = self._gap_mm + lift_mm
        per_disc = self._grids.upright.lookup(radius_squared, height_mm)
        if self._lean:
            outward = dx_mm * self._lean[0] + dy_mm * self._lean[1]
            outward /= np.sqrt(radius_squared + 1e-12)
            per_disc += outward * self._grids.outward.lookup(radius_squared, height_mm)
        return np.einsum("d,dp->p", self._weights_mt, per_disc)  # type: ignore[no-any-return]

    def bxy_mt(self, x_mm: Floats, y_mm: Floats, lift_mm: float | Floats = 0.0) -> Floats:
        """A row for each point: the field across the sensor's axis, which leans with him."""
        apart_mm = np.array([x_mm - self._x_mm, y_mm - self._y_mm])
        radius_squared = np.square(apart_mm).sum(axis=0)
        upright, across = (
            grid.lookup(radius_squared, self._gap_mm + lift_mm)
            for grid in (self._grids.upright, self._grids.across)
        )
        sin, cos = math.sin(self._tilt), math.cos(self._tilt)
        weights_mt = self._weights_mt / cos
        level_mt = (weights_mt @ (apart_mm * across / np.sqrt(radius_squared + 1e-12))).T
        turned_mt = (cos - 1) * level_mt @ self._towards - sin * weights_mt @ upright
        return np.asarray(level_mt + np.outer(turned_mt, self._towards))

    def at_mt(self, point_mm: Point, lift_mm: float = 0.0) -> float:
        return float(self.bz_mt(np.array(point_mm[:1]), np.array(point_mm[1:]), lift_mm)[0])


def lean_direction(seed: int) -> float:
    """In radians from the x axis."""
    return Random(f"lean {seed}").uniform(0, math.tau)


def _poles(polarity: str, count: int, seed: int) -> list[int]:
    if polarity != "mixed":
        return [1 if polarity == "north" else -1] * count
    poles = [1, -1] * ((count + 1) // 2)
    Random(seed).shuffle(poles)
    return poles[:count]
