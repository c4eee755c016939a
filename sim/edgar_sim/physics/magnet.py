"""The field of a disc magnet and of a cuboid, in closed form, for a remanence of 1."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from edgar_sim.physics.radial_grid import Floats, RadialGrid


class DiscGrids(NamedTuple):
    """What a sensor reads over one disc for a remanence of 1, by radius and height above it.

    One that leans by an angle `a`, in a direction `d` from straight outwards, reads
    `upright * cos(a) + outward * sin(a) * cos(d)`.
    """

    upright: RadialGrid
    outward: RadialGrid
    across: RadialGrid  # the field outwards, while he is upright


@lru_cache(maxsize=16)
def magnet_grids(diameter_mm: float, height_mm: float) -> DiscGrids:
    def grid(part: int) -> RadialGrid:
        return RadialGrid(lambda r, z: disc_field(diameter_mm, height_mm, r, z[:, None])[part])

    outward = grid(1)
    return DiscGrids(grid(0), outward, outward)


def disc_field(diameter_mm: float, height_mm: float, r_mm: Floats, above_mm: Floats) -> Floats:
    """The upright and the outward part, above its top face (Derby and Olbert, 2010)."""
    rim_mm = diameter_mm / 2
    gamma = (rim_mm - r_mm) / (rim_mm + r_mm)
    gamma[gamma == 0] = 1e-15  # right above the rim the field is smooth, but the formula is 0/0

    def face(z_mm: Floats) -> Floats:
        far_mm = np.hypot(z_mm, rim_mm + r_mm)
        k = np.hypot(z_mm, rim_mm - r_mm) / far_mm
        upright = z_mm / (rim_mm + r_mm) * _elliptic_integral(k, abs(gamma), np.sign(gamma))
        return np.array([upright, _elliptic_integral(k, 1.0, -1.0)]) * rim_mm / (np.pi * far_mm)

    return face(above_mm + height_mm) - face(above_mm)


def _elliptic_integral(k: Floats, p: Floats | float, s: Floats | float) -> Floats:
    """Bulirsch's cel(k, p², 1, s p). Each round doubles the correct digits."""
    c, mean = np.ones_like(k), np.ones_like(k)
    for _ in range(8):
        squared = k * mean
        c, s, p = c + s / p, 2 * (s + c * squared / p), p + squared / p
        mean, k = mean + k, 2 * np.sqrt(squared)
    return np.pi / 2 * (s + c * mean) / (mean * (mean + p))


def cuboid_field(size_mm: Floats, from_centre_mm: Floats) -> Floats:
    """For each place, the 3×3 matrix from its polarisation to μ0 H: a sum over its corners."""
    field = np.zeros((len(from_centre_mm), 3, 3))
    for corner in product((1, -1), repeat=3):
        apart = (from_centre_mm + size_mm * corner / 2).T
        distance, weight = np.linalg.norm(apart, axis=0), np.prod(corner) / (4 * np.pi)
        for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            field[:, i, i] -= weight * np.arctan(apart[j] * apart[k] / (apart[i] * distance))
            field[:, j, k] += weight * np.arcsinh(apart[i] / np.hypot(apart[j], apart[k]))
            field[:, k, j] = field[:, j, k]
    return field
