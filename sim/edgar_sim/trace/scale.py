"""Notice a log whose numbers are not in the units that they were read in."""

from collections.abc import Iterator

import numpy as np

from edgar_sim.trace.file import COUNTS_PER_UNIT, Trace

_CLOSEST_USUAL_ROWS_MS = 0.5
_ROWS_FOR_THE_USUAL_GAP = 100_000
_AT_REST_WITHIN = 0.05  # of the zero: a sensor's tolerance, and its noise


def doubts(trace: Trace) -> Iterator[str]:
    """Each names the option that settles it."""
    if not trace.is_recording:
        yield from filter(None, (_doubt_of_signal(trace), _doubt_of_time(trace)))


def _doubt_of_signal(trace: Trace) -> str | None:
    settings, counts, column = trace.conditions.all_settings, trace.counts, trace.signal.column
    zero, on_counts = settings["zero_counts"] or 0, settings["on_counts"] or 0
    if (counts.min(), counts.max()) == (0, 1):
        return "there is only 0 and 1, so these are logic levels; record the sensor's voltage"

    def rows_at_rest(unit: str) -> int:
        level = zero / COUNTS_PER_UNIT[unit]
        lowest, highest = level * (1 - _AT_REST_WITHIN), level * (1 + _AT_REST_WITHIN)
        return int(np.count_nonzero((counts > lowest) & (counts < highest)))

    if trace.signal.unit is None:
        unit = max(("counts", "mV", "u10"), key=rows_at_rest)
        if unit != "counts":
            return (
                f"the signal rests near {zero / COUNTS_PER_UNIT[unit]:.0f} and not near {zero}, so "
                f"it seems to be in {unit}; give --signal {column}:{unit}, or else {column}:counts"
            )
    if not ((counts > zero - on_counts) & (counts < zero + on_counts)).any():
        return (
            f"the signal stays from {counts.min()} to {counts.max()} counts, and never comes near "
            f"the sensor's zero of {zero}; state its unit with --signal {column}:UNIT "
            f"({', '.join(COUNTS_PER_UNIT)})"
        )
    return None


def _doubt_of_time(trace: Trace) -> str | None:
    # Rows that share a time, as under a clock of whole seconds, share the gap that follows it.
    times_ms, rows = np.unique(trace.times_ms[:_ROWS_FOR_THE_USUAL_GAP], return_counts=True)
    if trace.time.unit is not None or len(times_ms) < 2:
        return None
    gap = np.median(np.diff(times_ms) / rows[:-1])
    if gap >= _CLOSEST_USUAL_ROWS_MS:
        return None
    column = trace.time.column
    return (
        f"the times look like seconds, with {gap:.3g} between two rows; "
        f"give --time {column}:s, or else {column}:ms"
    )
