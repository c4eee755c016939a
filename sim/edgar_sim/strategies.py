"""Hypothesis strategies for a dragon's keys and his way through the cave."""

from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from edgar_hardware.errors import match_name
from edgar_hardware.variants import REFERENCE
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import SIDES, START, Arrangement
from edgar_sim.physics.build import POLARITIES
from edgar_sim.physics.envelope import part_tolerances

__all__ = ["arrangements", "builds", "routes"]


def arrangements(cave: str | Path | None = None) -> st.SearchStrategy[dict[str, Any]]:
    """The keys `left`, `turned` and `rotation`: every way to lay the plates and the board."""
    return st.sampled_from(load_cave(cave).arrangements()).map(Arrangement.as_json)


def builds() -> st.SearchStrategy[dict[str, Any]]:
    """The keys `gap_mm`, `magnet`, `zero_mt` and `polarity`, within the reference's tolerances."""
    within, remanence_mt = part_tolerances(REFERENCE, {}), REFERENCE.disc.remanence_mt
    magnet = {"remanence_mt": _around(remanence_mt, remanence_mt * within.remanence)}
    return st.fixed_dictionaries(
        {
            "gap_mm": _around(REFERENCE.gap_mm, within.gap_mm),
            "magnet": st.fixed_dictionaries(magnet),
            "zero_mt": _around(0, within.zero_mt),
            "polarity": st.sampled_from(POLARITIES),
        }
    )


def routes(
    cave: str | Path | None = None, *, side: str = SIDES[0], max_fields: int = 6
) -> st.SearchStrategy[list[str]]:
    """Lists for `slide`: from the start field along the paths, and over no field twice."""
    neighbours = load_cave(cave).neighbours[match_name("side", side, SIDES)]

    @st.composite
    def walks(draw: st.DrawFn) -> list[str]:
        walk = [START]
        for _ in range(draw(st.integers(1, max_fields))):
            if onward := [field for field in neighbours[walk[-1]] if field not in walk]:
                walk.append(draw(st.sampled_from(onward)))
        return walk[1:]

    return walks()


def _around(nominal: float, tolerance: float) -> st.SearchStrategy[float]:
    """In tenths of the tolerance, so that a failure shrinks towards the nominal value."""
    return st.integers(-10, 10).map(lambda tenths: round(nominal + tolerance * tenths / 10, 3))
