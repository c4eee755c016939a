"""Infer which fields burn from what players can see: Edgar's position and his flame.

The flame outlasts a field, so a passing flame may belong to any field of the last moments. Only
what follows from the firmware's promises is reported: a sighting can be vague, but not wrong.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgar_sim.cave.layout import Cave
from edgar_sim.cave.playability import FIELD_SPACING_MM
from edgar_sim.physics import envelope

LIGHTS_WITHIN_MS = 10
BURNS_AT_LEAST_MS = 150
DARK_WITHIN_MS = 200
_REACH_MM = FIELD_SPACING_MM / 2  # no magnet lights Edgar from further away
_SURE_MM = envelope.OFFSET_MM  # every magnet lights him this near,
_SURE_MM_S = envelope.FASTEST_TURNING_MM_S  # up to this speed

_Numbers = NDArray[np.float64]
_Flags = NDArray[np.bool_]


class Glimpse(NamedTuple):
    t_ms: float
    x_mm: float
    y_mm: float
    lift_mm: float
    flame: bool


@dataclass(frozen=True)
class Sighting:
    """With `fire`, at least one of the fields burns. Without it, none does."""

    fields: frozenset[str]
    fire: bool


def sightings(board: Cave, glimpses: Sequence[Glimpse] | _Numbers) -> list[Sighting]:
    """Infer sightings from a series of glimpses (position and flame), along any route.

    The glimpses are in time order, some milliseconds apart, and of a dragon that is on and awake.
    """
    if len(glimpses) < 2:
        return []
    table = np.asarray(glimpses, dtype=float)
    t_ms, at_mm, flame = table[:, 0], table[:, 1:4], table[:, 4] > 0
    names = board.gem_fields
    centres_mm = np.array([(*board.fields[name].at_mm, 0) for name in names])
    away_mm = np.linalg.norm(at_mm[:, None] - centres_mm, axis=2)  # by glimpse, then by field

    # A glimpse stands for the steps before and after it too, and the longer of them counts.
    step_mm = np.linalg.norm(np.diff(at_mm, axis=0), axis=1)
    in_reach = away_mm <= _REACH_MM + _larger_neighbour(step_mm)[:, None] / 2
    hurried = _larger_neighbour(step_mm * 1000 - _SURE_MM_S * np.diff(t_ms)) > 0
    sure = (away_mm <= _SURE_MM) & ((at_mm[:, 2] == 0) & ~hurried)[:, None]

    cold = frozenset(
        names[field]
        for field in np.flatnonzero(sure.any(axis=0))
        if _stayed_dark(t_ms, flame, in_reach[:, field], sure[:, field])
    )
    suspects = dict.fromkeys(
        frozenset(names[field] for field in fields) - cold
        for fields in _suspects(t_ms, flame, in_reach)
    )
    fires = [
        Sighting(fields, fire=True)
        for fields in suspects
        if fields and not any(other < fields for other in suspects if other)
    ]
    return [Sighting(cold, fire=False), *fires] if cold else fires


def _larger_neighbour(by_step: _Numbers) -> _Numbers:
    larger: _Numbers = np.maximum(np.append(by_step, 0), np.append(0, by_step))
    return larger


def _stayed_dark(t_ms: _Numbers, flame: _Flags, in_reach: _Flags, sure: _Flags) -> bool:
    """Was the flame out at a moment when a magnet under this field would have had it burning?"""
    arrived_ms = np.maximum.accumulate(np.where(in_reach, -np.inf, t_ms))[sure]
    first = np.searchsorted(t_ms, t_ms[sure] + LIGHTS_WITHIN_MS)
    while_fresh = np.searchsorted(t_ms, arrived_ms + BURNS_AT_LEAST_MS, side="right")
    left = np.append(np.flatnonzero(~sure), len(sure))
    while_on_it = left[np.searchsorted(left, np.flatnonzero(sure))]
    darks_before = np.append(0, np.cumsum(~flame))
    return bool(np.any(darks_before[np.maximum(while_fresh, while_on_it)] > darks_before[first]))


def _suspects(t_ms: _Numbers, flame: _Flags, in_reach: _Flags) -> Iterator[NDArray[np.intp]]:
    """For the glimpses of flame, the fields that may have caused it."""
    lit = np.flatnonzero(flame[1:]) + 1
    since_ms = np.where(
        flame[lit - 1], t_ms[lit] - DARK_WITHIN_MS, t_ms[lit - 1] - LIGHTS_WITHIN_MS
    )
    first = np.searchsorted(t_ms, since_ms, side="right") - 1
    watched = first >= 0  # otherwise the cause may lie before the first glimpse
    visits_before = np.cumsum(np.insert(in_reach, 0, False, axis=0), axis=0)
    visited = visits_before[lit[watched] + 1] > visits_before[first[watched]]
    for row in {row.tobytes(): row for row in visited}.values():
        yield np.flatnonzero(row)
