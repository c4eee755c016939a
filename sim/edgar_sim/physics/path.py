"""The field along the hand's present movement."""

from collections.abc import Sequence

import numpy as np

from edgar_sim.physics.field import Floats, MagnetField
from edgar_sim.physics.hand import Pose

_AHEAD_MS = 500


class Path:
    def __init__(self, field: MagnetField, rest_mt: float, pose: Pose) -> None:
        self._field = field
        self._rest_mt = rest_mt  # of a magnet in the figure
        self.follow([pose])

    def follow(self, poses: Sequence[Pose]) -> None:
        self._poses = poses
        self._vectors_mt: list[list[float]] = []
        self._from_ms = 0

    def places_mm(self, times_ms: Floats) -> tuple[Floats, Floats, float | Floats]:
        """His x, y and lift."""
        t_ms, x_mm, y_mm, lift_mm = zip(*self._poses, strict=True)
        level = min(lift_mm) == max(lift_mm)
        return (
            np.interp(times_ms, t_ms, x_mm),
            np.interp(times_ms, t_ms, y_mm),
            lift_mm[0] if level else np.interp(times_ms, t_ms, lift_mm),
        )

    def vector_mt(self, t_ms: float) -> tuple[float, float, float]:
        """As for the analog sensor, it changes once a millisecond."""
        if not 0 <= (index := int(t_ms) - self._from_ms) < len(self._vectors_mt):
            self._from_ms, index = int(t_ms), 0
            ahead_ms = min(max(self._poses[-1].t_ms - self._from_ms, 0) + 1, _AHEAD_MS)
            places_mm = self.places_mm(self._from_ms + np.arange(ahead_ms, dtype=float))
            along_mt = self._field.bz_mt(*places_mm) + self._rest_mt
            self._vectors_mt = np.column_stack([self._field.bxy_mt(*places_mm), along_mt]).tolist()
        x_mt, y_mt, z_mt = self._vectors_mt[index]
        return x_mt, y_mt, z_mt
