"""Judge a flame by what the game needs, from the flame's pin and the hand's movement alone.

It shows for each magnet, begins nowhere else, and is right soon after the figure has come to rest.
How long it burns and how it flickers is the firmware's own choice.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from edgar_sim.cave.layout import Point
from edgar_sim.harness.probe import Event
from edgar_sim.harness.spans import Spans
from edgar_sim.physics.hand import Pose

FASTEST_MM_S = 1000
OFF_CENTRE_MM = 5
RIGHT_AFTER_MS = 300  # from a landing
_LOOKED_AT_FOR_MS = 3000  # after that, a firmware may save its battery
_OVER_MM = 12  # so near its centre, a magnet must light the flame
BESIDE_MM = 28  # so near, it may
_LATE_MS = 50  # a flame that begins so soon after a magnet still belongs to it
_FLICKER_MS = 80  # a shorter darkness is a flicker, and not the flame's end

Span = tuple[float, float]  # from and to, in ms


class FlameError(NamedTuple):
    t_ms: float
    kind: Literal["missed", "extra", "landing"]
    message: str


def flame_errors(
    poses: Sequence[Pose],
    magnets_mm: Iterable[Point],
    events: Iterable[Event],
    lit_before: bool,
    over_mm: float = _OVER_MM,
) -> list[FlameError]:
    """From the first pose to the last. The events are those of that time."""
    flames = _flames(events, lit_before, poses[-1].t_ms)
    lit, beside, over = _as_spans(flames), Spans(), Spans()
    errors = []
    for magnet_mm in magnets_mm:
        over_it = _times_within(over_mm, magnet_mm, poses)
        for from_ms, to_ms in over_it:
            over.add(from_ms, to_ms)
        over_this = _as_spans(over_it)
        for from_ms, to_ms in _times_within(BESIDE_MM, magnet_mm, poses):
            beside.add(from_ms, to_ms + _LATE_MS)
            is_due = over_this.touches(from_ms, to_ms) and from_ms > poses[0].t_ms
            if is_due and not lit.touches(from_ms, to_ms + _LATE_MS):
                message = f"no flame showed for the magnet that was reached at {from_ms:.0f} ms"
                errors.append(FlameError(from_ms, "missed", message))
    for from_ms, _ in flames[lit_before:]:
        if not beside.touches(from_ms, from_ms):
            message = f"a flame began at {from_ms:.0f} ms, away from any magnet"
            errors.append(FlameError(from_ms, "extra", message))
    errors += _errors_at_rest(poses, flames, lit, over, beside)
    return sorted(errors)


def _errors_at_rest(
    poses: Sequence[Pose], flames: Sequence[Span], lit: Spans, over: Spans, beside: Spans
) -> Iterator[FlameError]:
    for landed_ms, left_ms in _rests(poses):
        due_ms = landed_ms + RIGHT_AFTER_MS
        if due_ms > left_ms + 1e-6:
            continue
        until_ms = min(left_ms, landed_ms + _LOOKED_AT_FOR_MS)
        landing = f"the landing at {landed_ms:.0f} ms"
        if over.touches(due_ms - 1, due_ms - 1):
            dark_ms = until_ms - due_ms - lit.overlap_ms(due_ms, until_ms)
            if dark_ms > _FLICKER_MS or not lit.touches(due_ms - _FLICKER_MS, due_ms):
                message = f"the flame was dark on a magnet, after {landing}"
                if out_ms := [to_ms for _, to_ms in flames if landed_ms < to_ms < until_ms]:
                    message += f"; it went out at {out_ms[0]:.0f} ms"
                yield FlameError(due_ms, "landing", message)
        elif not beside.touches(due_ms - 1, due_ms - 1) and lit.touches(due_ms, due_ms):
            message = f"the flame still burnt {RIGHT_AFTER_MS} ms after {landing}, on no magnet"
            yield FlameError(due_ms, "landing", message)


def _flames(events: Iterable[Event], lit_before: bool, end_ms: float) -> list[Span]:
    still_burning_ms = end_ms + 1
    flames: list[Span] = [(-math.inf, still_burning_ms)] if lit_before else []
    for t_ms, event in events:
        if event == "flame_on":
            goes_on = flames and t_ms - flames[-1][1] <= _FLICKER_MS
            flames.append((flames.pop()[0] if goes_on else t_ms, still_burning_ms))
        elif event == "flame_off" and flames:
            flames[-1] = (flames[-1][0], t_ms)
    return flames


def _rests(poses: Sequence[Pose]) -> list[Span]:
    return _joined((a.t_ms, b.t_ms) for a, b in pairwise(poses) if a[1:] == b[1:])


def _times_within(radius_mm: float, magnet_mm: Point, poses: Sequence[Pose]) -> list[Span]:
    crossings = (_crossing(radius_mm, (*magnet_mm, 0), a, b) for a, b in pairwise(poses))
    return _joined(filter(None, crossings))


def _crossing(radius_mm: float, centre_mm: Sequence[float], a: Pose, b: Pose) -> Span | None:
    """When the straight line from `a` to `b` lies within this sphere."""
    away_mm, length_mm = math.dist(a[1:], centre_mm), math.dist(a[1:], b[1:])
    if away_mm > radius_mm + length_mm:
        return None
    if not length_mm:
        return a.t_ms, b.t_ms
    # How far along the line its nearest point lies, by the law of cosines.
    nearest_mm = (away_mm**2 + length_mm**2 - math.dist(b[1:], centre_mm) ** 2) / (2 * length_mm)
    half_chord_mm = math.sqrt(max(radius_mm**2 - away_mm**2 + nearest_mm**2, 0))
    enters_mm = max(nearest_mm - half_chord_mm, 0)
    leaves_mm = min(nearest_mm + half_chord_mm, length_mm)
    if enters_mm >= leaves_mm:
        return None
    ms_per_mm = (b.t_ms - a.t_ms) / length_mm
    return a.t_ms + enters_mm * ms_per_mm, a.t_ms + leaves_mm * ms_per_mm


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for from_ms, to_ms in spans:
        goes_on = joined and from_ms - joined[-1][1] < 1e-6
        joined.append((joined.pop()[0] if goes_on else from_ms, to_ms))
    return joined


def _as_spans(pairs: Iterable[Span]) -> Spans:
    spans = Spans()
    for from_ms, to_ms in pairs:
        spans.add(from_ms, to_ms)
    return spans
