"""Draw passes from the envelope: straight over magnets, along the paths, and through the air."""

import math
from dataclasses import dataclass
from random import Random

from edgar_sim.cave.layout import SIDES, Arrangement, Cave, Point
from edgar_sim.cave.playability import MOVE_LENGTHS, PATH_CLEARANCE_MM, distance_to_path_mm
from edgar_sim.physics import envelope
from edgar_sim.trials.judge import Expected, expected_along
from edgar_sim.trials.motion import Motion

_SHARE_AT_THE_LIMIT = 0.25  # even draws would almost never meet the edge, where errors begin
_SHARE_SLOWEST = 0.05
_RUN_UP_MM = (PATH_CLEARANCE_MM + 1, 60)
_ON_LINE_MM = 1e-6
_TRIES = 50


@dataclass(frozen=True)
class Pass:
    origin_mm: Point
    motion: Motion
    expected: Expected
    offset_mm: float  # the furthest that it strays from a field's centre


class Passes:
    """Passes over one arrangement. If `harsh`, all are at top speed and at the full offset."""

    def __init__(
        self,
        cave: Cave,
        arrangement: Arrangement,
        offset_mm: float,
        harsh: bool,
        rng: Random,
        fastest_mm_s: float = envelope.FASTEST_STRAIGHT_MM_S,
    ) -> None:
        self._cave = cave
        self._burning = sorted(cave.burning(arrangement))
        self._magnets_mm = [cave.fields[name].at_mm for name in self._burning]
        self._limit_mm = offset_mm
        self._share_at_the_limit = 1 if harsh else _SHARE_AT_THE_LIMIT
        self._rng = rng
        self._fastest_mm_s = fastest_mm_s

    def draw(self) -> Pass:
        return self._rng.choices((self.straight, self.slide, self.flight), (2, 2, 1))[0]()

    def straight(self) -> Pass:
        """Over one magnet or several in a row, in any direction: few paths run straight on."""
        for _ in range(_TRIES):
            if line := self._clear_line():
                (ax, ay), (bx, by), crossed = line
                aside_mm = math.hypot(*self._offset_mm())
                share = self._rng.choice((-1, 1)) * aside_mm / math.hypot(bx - ax, by - ay)
                dx, dy = (ay - by) * share, (bx - ax) * share
                speed_mm_s = self._speed_mm_s(self._fastest_mm_s)
                motion = Motion(((bx + dx, by + dy),), speed_mm_s)
                return Pass((ax + dx, ay + dy), motion, Expected(crossed, fire=False), aside_mm)
        return self.slide()  # the magnets crowd each other

    def slide(self) -> Pass:
        """A legal move that touches a burning field."""
        rng = self._rng
        while True:
            origin = rng.choice(list(self._cave.fields))
            path = rng.choice(self._cave.walks(rng.choice(SIDES), origin, rng.choice(MOVE_LENGTHS)))
            if any(name in self._burning for name in path[1:]):
                return self._over(path, self._speed_mm_s(envelope.FASTEST_TURNING_MM_S))

    def flight(self) -> Pass:
        goal = self._rng.choice(self._rng.choice((self._burning, list(self._cave.gem_fields))))
        origin = self._rng.choice([name for name in self._cave.fields if name != goal])
        return self._over((origin, goal), None)

    def _over(self, path: tuple[str, ...], speed_mm_s: float | None) -> Pass:
        centres = [self._cave.fields[name].at_mm for name in path]
        offsets = [self._offset_mm() for _ in path]
        origin, *points = (
            (x + dx, y + dy) for (x, y), (dx, dy) in zip(centres, offsets, strict=True)
        )
        return Pass(
            origin,
            Motion(tuple(points), speed_mm_s),
            expected_along(self._cave, self._burning, path),
            max(math.hypot(*offset) for offset in offsets),
        )

    def _clear_line(self) -> tuple[Point, Point, tuple[Point, ...]] | None:
        """Its ends and the magnets on it, if it keeps as clear of all others as a path must."""
        rng = self._rng
        first = rng.choice(self._magnets_mm)
        nearest = sorted(self._magnets_mm, key=lambda magnet: math.dist(first, magnet))[1]
        last = rng.choice((first, nearest))
        towards = math.atan2(last[1] - first[1], last[0] - first[0])
        angle = rng.uniform(0, math.tau) if last == first else towards
        a = _ahead(first, angle, -rng.uniform(*_RUN_UP_MM))
        b = _ahead(last, angle, rng.uniform(*_RUN_UP_MM))
        crossed = []
        for magnet in self._magnets_mm:
            clear_mm = distance_to_path_mm(magnet, a, b)
            if clear_mm >= PATH_CLEARANCE_MM:
                continue
            from_ends_mm = min(math.dist(magnet, a), math.dist(magnet, b))
            if clear_mm > _ON_LINE_MM or from_ends_mm < PATH_CLEARANCE_MM:
                return None
            crossed.append(magnet)
        return a, b, tuple(crossed)

    def _offset_mm(self) -> Point:
        if self._rng.random() < self._share_at_the_limit:
            return _ahead((0, 0), self._rng.uniform(0, math.tau), self._limit_mm)
        return envelope.draw_offset_mm(self._rng, self._limit_mm)

    def _speed_mm_s(self, fastest_mm_s: float) -> float:
        chance = self._rng.random()
        if chance < self._share_at_the_limit:
            return fastest_mm_s
        if chance > 1 - _SHARE_SLOWEST:
            return envelope.SLOWEST_MM_S
        return math.exp(self._rng.uniform(math.log(envelope.SLOWEST_MM_S), math.log(fastest_mm_s)))


def _ahead(point: Point, angle: float, distance_mm: float) -> Point:
    return point[0] + distance_mm * math.cos(angle), point[1] + distance_mm * math.sin(angle)
