"""The steps that checks are written in.

Most take place in the cave's straight column A1, A2, A3, A5, A6, with magnets where they need them.
"""

from collections.abc import Sequence

from edgar_host.testing.check.bench import Bench, Step
from edgar_sim.harness.flames import RIGHT_AFTER_MS

POLES = ("north", "south")
COLUMN = ["A1", "A2", "A3", "A5", "A6"]
ROW = COLUMN[1:-1]  # three magnets in a row, 48 and 96 mm apart

RIGHT_FLAMES: Step = {"expect": "right-flames"}
A_SOUND: Step = {"expect": "a-sound"}
ON: Step = {"switch": "on"}
OFF: Step = {"switch": "off"}


def wait(ms: float) -> Step:
    return {"wait_ms": ms}


def slide(*fields: str, speed_mm_s: float = 300, offset_mm: Sequence[float] = (0, 0)) -> Step:
    return {"slide": list(fields), "speed_mm_s": speed_mm_s, **_offset(offset_mm)}


def place(field: str, offset_mm: Sequence[float] = (0, 0)) -> Step:
    return {"place": field, **_offset(offset_mm)}


def rest(ms: float = RIGHT_AFTER_MS) -> list[Step]:
    """Stand still, and then judge the flames so far."""
    return [wait(ms), RIGHT_FLAMES]


def passes(
    bench: Bench, magnets: list[str], speed_mm_s: float, count: int, aside_mm: float = 0
) -> list[Step]:
    """Switch on, and go up and down over these fields of the column.

    Each rest is a millisecond longer than the last, to meet every phase of the firmware's loop.
    """
    fields = COLUMN[COLUMN.index(magnets[0]) - 1 : COLUMN.index(magnets[-1]) + 2]
    steps = [place(fields[0], (aside_mm, 0)), *bench.boot()]
    for number in range(count):
        steps.append(slide(*fields[1:], speed_mm_s=speed_mm_s, offset_mm=(aside_mm, 0)))
        steps += [*rest(RIGHT_AFTER_MS + number), *bench.counted(len(magnets))]
        fields = fields[::-1]
    return steps


def event(name: str, count: int = 1) -> Step:
    return {"expect_event": name, "count": count}


def _offset(offset_mm: Sequence[float]) -> Step:
    return {"offset_mm": list(offset_mm)} if any(offset_mm) else {}
