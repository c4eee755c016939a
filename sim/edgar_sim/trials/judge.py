"""Compare the firmware's fires with where the magnets lie."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from edgar_sim.cave.layout import Cave, Point
from edgar_sim.cave.playability import PATH_CLEARANCE_MM
from edgar_sim.harness.flames import BESIDE_MM, FlameError, flame_errors
from edgar_sim.trials.motion import Observation


@dataclass(frozen=True)
class Expected:
    reached_mm: tuple[Point, ...]  # the magnets crossed or landed on: one `magnet_found` each
    fire: bool  # at rest
    left_mm: Point | None = None  # a magnet that Edgar stands on already, so it is not found anew


@dataclass(frozen=True)
class Errors:
    missed: int = 0
    extra: int = 0
    wrong_landings: int = 0

    def __add__(self, other: "Errors") -> "Errors":
        return Errors(
            self.missed + other.missed,
            self.extra + other.extra,
            self.wrong_landings + other.wrong_landings,
        )

    def __bool__(self) -> bool:
        return self != Errors()


def expected_along(cave: Cave, burning: Collection[str], path: Sequence[str]) -> Expected:
    """For a slide through these fields, or a flight from the first to the second."""
    left, *reached = (cave.fields[name].at_mm if name in burning else None for name in path)
    return Expected(tuple(filter(None, reached)), path[-1] in burning, left)


def judge(seen: Observation, expected: Expected) -> Errors:
    """Count errors. Each fire is matched to a magnet, so a miss and an extra do not cancel."""
    if seen.has_only_flames:
        kinds = Counter(error.kind for error in wrong_flames(seen, expected))
        return Errors(kinds["missed"], kinds["extra"], kinds["landing"])
    magnets = list(expected.reached_mm)
    if expected.left_mm and not seen.lit_before:
        magnets.append(expected.left_mm)  # the landing on it was wrong; finding it late is not
    places = seen.places_mm(seen.times_ms("magnet_found"))
    fires = Counter(_magnet_beside((x, y), magnets) for x, y, _ in places)
    return Errors(
        missed=sum(magnet not in fires for magnet in expected.reached_mm),
        extra=len(places) - sum(magnet in fires for magnet in magnets),
        wrong_landings=int(seen.fire != expected.fire),
    )


def wrong_flames(seen: Observation, expected: Expected) -> list[FlameError]:
    """Every magnet on the route is due, however far off centre it is passed."""
    magnets_mm = {*expected.reached_mm, *filter(None, [expected.left_mm])}
    return flame_errors(seen.poses, magnets_mm, seen.events, seen.lit_before, over_mm=BESIDE_MM)


def _magnet_beside(place: Point, magnets: list[Point]) -> Point | None:
    near = [magnet for magnet in magnets if math.dist(place, magnet) < PATH_CLEARANCE_MM]
    return min(near, key=lambda magnet: math.dist(place, magnet), default=None)
