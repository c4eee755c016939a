"""What a run shows besides its events: warnings, and the measured time and heap."""

from collections.abc import Iterable
from typing import Literal, NamedTuple
from warnings import warn

from edgar_hardware.errors import EdgarWarning

Kind = Literal["deadline", "heap", "restart", "output-dropped", "file-left-out", "scale", "build"]


class RunWarning(NamedTuple):
    kind: Kind
    message: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class TimedWarning(NamedTuple):
    t_ms: float
    warning: RunWarning


class Timing(NamedTuple):
    """Each is None where the target cannot tell, or nothing of its kind has happened."""

    worst_gap_ms: float | None = None
    worst_flame_ms: float | None = None
    heap_growth_bytes: int | None = None


def raise_as_python_warning(warnings: Iterable[RunWarning]) -> None:
    """All in one, so that a filter which makes it an error hides none of them."""
    if text := "\n".join(map(str, warnings)):
        warn(text, EdgarWarning, stacklevel=2)
