"""Mass, and how hard he is to tip over. All of it is estimated from the solids."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection, Manifold
from numpy.typing import NDArray

FRICTION = 0.5

_PLA_G_PER_MM3 = 0.00124
_PERIMETER_MM, _BACKING_MM = 0.43, 0.13  # fitted to PrusaSlicer
_SLICE_MM = 0.8  # as thick as the solid layers at top and bottom

Array = NDArray[np.float64]
Lump = tuple[float, Array]  # grams, and their centre


@dataclass(frozen=True)
class Balance:
    mass_g: float
    centre_mm: Array
    margin_mm: float  # from below the centre of mass to the nearest edge that he stands on

    @property
    def tip_deg(self) -> float:
        """The tilt at which the figure tips over, in the worst direction."""
        return math.degrees(math.atan2(self.margin_mm, self.centre_mm[2]))

    @property
    def slides_below_mm(self) -> float:
        """A level push from any side slides him if it is lower than this, and else tips him."""
        return self.margin_mm / FRICTION


def balance(lumps: Iterable[Lump], footprint: CrossSection) -> Balance:
    mass_g, centre = _together(lumps)
    (corners,) = footprint.hull().to_polygons()
    (run_x, run_y), (to_x, to_y) = (np.roll(corners, -1, 0) - corners).T, (centre[:2] - corners).T
    inside_mm = (run_x * to_y - run_y * to_x) / np.hypot(run_x, run_y)
    return Balance(mass_g, centre, float(inside_mm.min()))


def even_lump(solid: Manifold, mass_g: float) -> Lump:
    mesh = solid.to_mesh64()
    triangles = mesh.vert_properties[mesh.tri_verts, :3]  # with the origin, each is a tetrahedron
    return mass_g, np.average(triangles.sum(axis=1) / 4, axis=0, weights=np.linalg.det(triangles))


def printed_lump(lying: Manifold, pose: Array, infill: float, perimeters: int = 3) -> Lump:
    """As a slicer fills it: solid near the surface, and sparse inside."""
    heights = np.arange(_SLICE_MM / 2, lying.bounding_box()[5], _SLICE_MM)
    layers = [CrossSection(), *(lying.slice(z).simplify(0.05) for z in heights), CrossSection()]
    lumps = []
    for z, below, layer, above in zip(heights, layers, layers[1:], layers[2:], strict=False):
        sparse = (layer ^ below ^ above).offset(-perimeters * _PERIMETER_MM - _BACKING_MM)
        for section, share in ((layer, 1), (sparse, infill - 1)):
            lumps += [_slab(outline, z, share) for outline in section.to_polygons()]
    mass_g, centre = _together(lumps)
    return mass_g, (pose @ (*centre, 1))[:3]


def _slab(outline: Array, z: float, share: float) -> Lump:
    """A slab's mass. A hole's outline runs clockwise, so its mass is negative."""
    following = np.roll(outline, -1, 0)
    areas = (outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]) / 2
    x, y = areas @ (outline + following) / (3 * areas.sum())
    return float(areas.sum()) * _SLICE_MM * _PLA_G_PER_MM3 * share, np.array([x, y, z])


def _together(lumps: Iterable[Lump]) -> Lump:
    masses, centres = zip(*lumps, strict=True)
    return float(sum(masses)), np.average(centres, axis=0, weights=masses)
