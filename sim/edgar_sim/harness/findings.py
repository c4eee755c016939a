"""What a run shows besides its events: warnings and figures, and the rules that judge them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args
from warnings import warn

from edgar_hardware.errors import EdgarFault, EdgarWarning

Fault = Literal["restart", "deadline", "heap", "scale"]
Notice = Literal["output-dropped", "file-left-out", "build", "unmeasured"]
Kind = Fault | Notice
FAULTS: tuple[Kind, ...] = get_args(Fault)
KINDS: tuple[Kind, ...] = FAULTS + get_args(Notice)


class RunWarning(NamedTuple):
    kind: Kind
    message: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class TimedWarning(NamedTuple):
    t_ms: float
    warning: RunWarning


class Miss(NamedTuple):
    """The time that a reading or a flame took, if that was past its deadline."""

    from_ms: float
    to_ms: float
    what: Literal["gap", "flame"]
    cause: str  # empty if the target cannot tell


class Timing(NamedTuple):
    """Each is None where the target cannot tell, or nothing of its kind has happened."""

    worst_gap_ms: float | None = None
    worst_flame_ms: float | None = None
    heap_growth_bytes: int | None = None


@dataclass(frozen=True)
class Rules:
    """How the user wants a run judged. A deadline is None unless it was given."""

    allow: frozenset[str] = frozenset()
    gap_ms: float | None = None
    flame_ms: float | None = None
    strict: bool = False

    def fails(self, kind: Kind) -> bool:
        return kind not in self.allow and (self.strict or kind in FAULTS)


def raise_as_python_warning(warnings: Iterable[RunWarning], rules: Rules) -> None:
    """All in one, so that a filter which makes it an error hides none of them."""
    if drawn := [warning for warning in warnings if warning.kind not in rules.allow]:
        category = EdgarFault if any(kind in FAULTS for kind, _ in drawn) else EdgarWarning
        warn("\n".join(map(str, drawn)), category, stacklevel=2)
