"""Interpolating splines, as a matrix."""

import numpy as np

from edgar_sim.physics.radial_grid import Floats


def spline_weights(known: Floats, wanted: Floats, degree: int = 3) -> Floats:
    """The matrix from values at the `known` places to their spline's at the `wanted` ones.

    The ends are "not-a-knot". Beyond them the spline keeps its last value.
    """
    inner = known if degree % 2 else (known[1:] + known[:-1]) / 2
    skipped = (degree + 1) // 2
    outside = np.arange(degree + 1) * (known[-1] - known[0])
    knots = np.concatenate([known[0] - outside[::-1], inner[skipped:-skipped], known[-1] + outside])
    at = np.concatenate([known, wanted.clip(known[0], known[-1])])[:, None]
    basis = 1.0 * ((knots[:-1] <= at) & (at < knots[1:]))
    for step in range(1, degree + 1):  # de Boor's recursion for B-splines
        rising = basis * (at - knots[:-step]) / (knots[step:] - knots[:-step])
        basis = rising[:, :-1] + (basis - rising)[:, 1:]
    weights: Floats = basis[len(known) :] @ np.linalg.inv(basis[: len(known)])
    return weights
