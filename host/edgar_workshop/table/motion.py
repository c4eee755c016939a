"""Move Edgar along the player's choice, as a careful hand would.

He never comes within a magnet's reach of a field before the choice is bound to it, so no gesture
shows more than the move itself does.
"""

import math
from abc import ABC, abstractmethod

from edgar_sim.cave.layout import START, Point
from edgar_sim.cave.playability import FIELD_SPACING_MM, distance_to_path_mm
from edgar_sim.physics.envelope import FASTEST_TURNING_MM_S
from edgar_sim.physics.hand import CARRY_HEIGHT_MM
from edgar_workshop.table.figure import STEP_MS, Spot
from edgar_workshop.table.gestures import Choice

_OUT_OF_REACH_MM = FIELD_SPACING_MM / 2
_LONGEST_STRIDE_MM = FASTEST_TURNING_MM_S * STEP_MS / 1000
_ON_PATH_MM = 1e-6
# These grow with the scale at which the cave is drawn.
_UNCOMMITTED_MM_S = 35  # while the choice can still be changed
_SLIDE_MM_S = 150  # slow enough for a child to tell on which field he flamed
_FLY_MM_S = 320


class Motion(ABC):
    def __init__(self, choice: Choice) -> None:
        self.choice = choice

    def arrived(self, at: Spot) -> bool:
        return self.choice.complete and at == Spot(*self.choice.centres[self.choice.trail[-1]])

    @abstractmethod
    def heading(self, at: Spot) -> tuple[Spot, float]:
        """Where the hand takes Edgar next, in a straight line, and at how many mm/s."""


class Slide(Motion):
    """Edgar keeps to the paths and passes over each field's centre."""

    def __init__(self, choice: Choice) -> None:
        super().__init__(choice)
        self._walked = choice.trail[:1]

    def heading(self, at: Spot) -> tuple[Spot, float]:
        choice, below = self.choice, (at.x_mm, at.y_mm)
        if self._walked != choice.trail[: len(self._walked)]:
            self._leave_start(below)
        elif self._walked != choice.trail and below == self._centre_ahead():
            self._walked = choice.trail[: len(self._walked) + 1]
        here, speed_mm_s = choice.centres[self._walked[-1]], _SLIDE_MM_S
        if self._walked != choice.trail[: len(self._walked)]:
            there = aim = choice.centres[self._walked[-2]]
        elif self._walked == choice.trail:
            there = aim = here
        elif choice.wait_ms:
            there = self._centre_ahead()
            aim = _into_tunnel(here, there)
        else:
            there = aim = self._centre_ahead()
            near = math.dist(below, there) <= _OUT_OF_REACH_MM + _LONGEST_STRIDE_MM
            if near and choice.trail[len(self._walked)] != START:
                choice.bind()
        # From one tunnel to another, the way is back over the field that joins them.
        if distance_to_path_mm(below, here, there) >= _ON_PATH_MM:
            aim = here
        elif choice.wait_ms:
            speed_mm_s = _UNCOMMITTED_MM_S
        return Spot(*aim), choice.scale * speed_mm_s

    def _centre_ahead(self) -> Point:
        return self.choice.centres[self.choice.trail[len(self._walked)]]

    def _leave_start(self, below: Point) -> None:
        """The start field never burns, so a step onto it is the one that can be taken back."""
        if below == self.choice.centres[self._walked[-2]]:
            self._walked = self._walked[:-1]


class Flight(Motion):
    """Straight up, across at full height, straight down: on the goal, or back where he was."""

    def heading(self, at: Spot) -> tuple[Spot, float]:
        choice, below = self.choice, (at.x_mm, at.y_mm)
        aim = choice.centres[choice.trail[-1]]
        if aim == below and not choice.wait_ms:
            choice.bind()
            heading = Spot(*aim)
        else:
            heading = Spot(*(aim if at.lift_mm == CARRY_HEIGHT_MM else below), CARRY_HEIGHT_MM)
        return heading, choice.scale * _FLY_MM_S


def motion_for(choice: Choice) -> Motion:
    return Flight(choice) if choice.flying else Slide(choice)


def _into_tunnel(here: Point, end: Point) -> Point:
    """The furthest point of the tunnel from which no magnet at `end` is sensed."""
    share = 1 - _OUT_OF_REACH_MM / math.dist(here, end)
    return here[0] + (end[0] - here[0]) * share, here[1] + (end[1] - here[1]) * share
