"""Model soft forms as signed distance functions, and turn them into printable solids."""

import math
from collections.abc import Callable
from functools import cache, reduce
from itertools import pairwise
from typing import Any

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray

from edgar_sim.physics.spline import spline_weights

Floats = NDArray[Any]  # float32 on a grid, for speed
Vector = tuple[float, float, float]
Form = Callable[[Floats, Floats, Floats], Floats]  # roughly mm to the surface; negative inside

STEEPEST_OVERHANG_DEG = 48  # from the vertical
_MESH_TOLERANCE_MM = 0.02


def ellipsoid(centre: Vector, radii: Vector) -> Form:
    def form(*point: Floats) -> Floats:
        scaled = [(p - c) / r for p, c, r in zip(point, centre, radii, strict=True)]
        size = _length(*scaled) + 1e-6
        slope = _length(*(s / r for s, r in zip(scaled, radii, strict=True))) + 1e-6 / min(radii)
        return size * (size - 1) / slope

    return form


def ball(centre: Vector, radius: float) -> Form:
    return lambda x, y, z: _length(x - centre[0], y - centre[1], z - centre[2]) - radius


def limb(*joints: tuple[float, float, float, float]) -> Form:
    """A tapering tube with round ends, through joints given as x, y, z and radius."""

    def piece(a: tuple[float, ...], b: tuple[float, ...]) -> Form:
        run = [end - start for start, end in zip(a[:3], b[:3], strict=True)]
        length, swell = math.hypot(*run), b[3] - a[3]
        lean = swell / (length * math.sqrt(length**2 - swell**2))

        def form(x: Floats, y: Floats, z: Floats) -> Floats:
            x, y, z = x - a[0], y - a[1], z - a[2]

            def off_axis(along: Floats) -> Floats:
                return _length(x - along * run[0], y - along * run[1], z - along * run[2])

            along = (x * run[0] + y * run[1] + z * run[2]) / length**2
            along = (along + lean * off_axis(along)).clip(0, 1)  # to the nearest of the balls
            distance: Floats = off_axis(along) - (a[3] + swell * along)
            return distance

        return form

    return blend(0, *(piece(a, b) for a, b in pairwise(joints)))


def curved_limb(*joints: tuple[float, float, float, float]) -> Form:
    """A limb that bends smoothly through its joints."""
    known, wanted = np.linspace(0, 1, len(joints)), np.linspace(0, 1, 3 * len(joints))
    return limb(*(spline_weights(known, wanted, degree=2) @ joints).tolist())


def rounded_box(low: Vector, high: Vector, grown_mm: float) -> Form:
    def form(*point: Floats) -> Floats:
        sides = zip(point, low, high, strict=True)
        return _length(*(np.maximum(np.maximum(a - p, p - b), 0) for p, a, b in sides)) - grown_mm

    return form


def blend(fillet_mm: float, *forms: Form) -> Form:
    """All the forms as one."""
    return lambda x, y, z: reduce(
        lambda a, b: _soft_min(a, b, fillet_mm), (form(x, y, z) for form in forms)
    )


def carve(fillet_mm: float, form: Form, tool: Form) -> Form:
    return lambda x, y, z: -_soft_min(-form(x, y, z), tool(x, y, z), fillet_mm)


def common(a: Form, b: Form) -> Form:
    return lambda x, y, z: np.maximum(a(x, y, z), b(x, y, z))


def engrave(form: Form, line: Form, depth_mm: float, width_mm: float, within: Form) -> Form:
    """A soft groove where the surface of `line` crosses that of `form`."""

    def engraved(x: Floats, y: Floats, z: Floats) -> Floats:
        groove = np.exp(-((2 * line(x, y, z) / width_mm) ** 2).clip(0, 30))
        groove = groove * (-within(x, y, z)).clip(0, 1)
        distance: Floats = form(x, y, z) + depth_mm * groove
        return distance

    return engraved


def both_sides(form: Form) -> Form:
    """A form on his left, and its mirror image."""
    return lambda x, y, z: form(x, np.abs(y), z)


def flattened(form: Form, factor: float) -> Form:
    """The form, made thinner from side to side."""
    return lambda x, y, z: form(x, y * factor, z)


@cache
def solidify(form: Form, low: Vector, high: Vector, step_mm: float) -> Manifold:
    """The form inside a box, standing on the box's floor, less whatever would need support."""
    start = np.subtract(low, (0, 0, step_mm / 2))
    axes = (np.arange(a, b, step_mm, dtype="f4") for a, b in zip(start, high, strict=True))
    distances = form(*np.meshgrid(*axes, indexing="ij", sparse=True)).astype(np.float32)
    _shave_overhangs(distances)
    # `level_set` samples the corners and centres of cells. With cells of two steps, all of those
    # are points of the grid, and looking them up is far quicker than calling the form.
    depths = np.pad(-distances, (2, 4), constant_values=-step_mm).data
    bounds = (1, 1, 1, *(count + 3 - count % 2 for count in distances.shape))
    solid = Manifold.level_set(lambda x, y, z: depths[int(x), int(y), int(z)], bounds, 2)
    solid = solid.scale((step_mm,) * 3).translate(start - 2 * step_mm)
    return solid.simplify(_MESH_TOLERANCE_MM).trim_by_plane((0, 0, 1), low[2])


def _shave_overhangs(distances: Floats) -> None:
    """Limit each layer's overhang beyond the one below, so that it prints without support."""
    reach = math.tan(math.radians(STEEPEST_OVERHANG_DEG))
    shifts = [(reach * math.cos(a), reach * math.sin(a)) for a in np.arange(12) * math.tau / 12]
    for layer in range(1, distances.shape[2]):
        below = distances[:, :, layer - 1].copy()
        grown = np.min([_shifted(_shifted(below, x).T, y).T for x, y in shifts], axis=0)
        np.maximum(distances[:, :, layer], np.minimum(grown, below), out=distances[:, :, layer])


def _shifted(rows: Floats, by: float) -> Floats:
    """Moved along the first axis, interpolating linearly."""
    whole, share = divmod(by, 1)
    taken = rows.take(np.arange(-1, len(rows)) - int(whole), axis=0, mode="clip")
    return taken[1:] * (1 - share) + taken[:-1] * share


def _length(*components: Floats) -> Floats:
    length: Floats = np.sqrt(sum(component * component for component in components))
    return length


def _soft_min(a: Floats, b: Floats, fillet_mm: float) -> Floats:
    if not fillet_mm:
        return np.minimum(a, b)
    nearness = np.maximum(fillet_mm - np.abs(a - b), 0)
    softened: Floats = np.minimum(a, b) - nearness * nearness / (4 * fillet_mm)
    return softened
