"""A set of times, as spans from one moment to another."""

from bisect import bisect_left, bisect_right


class Spans:
    def __init__(self) -> None:
        self._starts_ms: list[float] = []
        self._ends_ms: list[float] = []

    def add(self, from_ms: float, to_ms: float) -> None:
        """It is joined to those that it touches."""
        starts_ms, ends_ms = self._starts_ms, self._ends_ms
        if ends_ms and starts_ms[-1] <= from_ms <= ends_ms[-1] <= to_ms:  # the usual case, quickly
            ends_ms[-1] = to_ms
            return
        touched = self._touched(from_ms, to_ms)
        starts_ms[touched] = [min([from_ms, *starts_ms[touched]])]
        ends_ms[touched] = [max([to_ms, *ends_ms[touched]])]

    def touches(self, from_ms: float, to_ms: float) -> bool:
        return bool(self._starts_ms[self._touched(from_ms, to_ms)])

    def overlap_ms(self, from_ms: float, to_ms: float) -> float:
        touched = self._touched(from_ms, to_ms)
        spans = zip(self._starts_ms[touched], self._ends_ms[touched], strict=True)
        return sum(min(end_ms, to_ms) - max(start_ms, from_ms) for start_ms, end_ms in spans)

    def _touched(self, from_ms: float, to_ms: float) -> slice:
        return slice(bisect_left(self._ends_ms, from_ms), bisect_right(self._starts_ms, to_ms))
