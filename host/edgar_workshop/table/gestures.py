"""Decide which move the taps and drags on the board mean.

A move is three lists of fields, each the beginning of the next:

    bound   Edgar has come near enough to sense them, so they can no longer be changed
    trail   he may go there
    plan    the player has pointed them out

A gesture that could mean two things only changes the plan, which costs no goal.
"""

import math
from itertools import pairwise
from typing import NamedTuple

from edgar_hardware.errors import InputError, quoted
from edgar_sim.cave.layout import Point
from edgar_sim.cave.playability import distance_to_path_mm
from edgar_workshop.art.board import drawn_scale
from edgar_workshop.game.rules import DRAGON, Move, View

CHANGE_MS = 800  # a tapped goal can be changed for at least this long
COUNT_MS = 2000  # how long a counting child may take for the next field
STOP_MS = 500  # a finger that stays this long has stopped

# From a field's centre. These grow with the scale at which the cave is drawn.
_TAP_MM = 26
_STRAIGHT_MM = 24
_DROP_MM = 19
_STEP_MM = 11
_JITTER_MM = 4


class Hold(NamedTuple):
    """A drag. Held by the head, Edgar and the finger are apart, and a child aims with either."""

    edgar_mm: Point
    finger_mm: Point


class Choice:
    def __init__(self, view: View) -> None:
        self.centres = {name: field.at_mm for name, field in view.board.fields.items()}
        self.scale = drawn_scale(view.board)
        self.flying = view.roll == DRAGON
        self._moves = sorted(view.moves, key=self._length_mm)
        self.bound: Move = self._moves[0][:1]
        self.trail = self.plan = self.bound
        self.goal: str | None = None
        self.wait_ms = 0  # until Edgar may sense the next field
        self.hold: Hold | None = None
        self._rest_mm: Point | None = None
        self._rested_ms = 0
        self._passed: list[str] = []  # the last two fields that the drag came near

    @property
    def complete(self) -> bool:
        return self._is_whole(self.trail)

    def routes(self, way: Move) -> dict[str, Move]:
        """The shortest move to each goal that is open after `way`."""
        moves = [] if self._is_whole(way) else self._moves_along(way)
        return {move[-1]: move for move in reversed(moves)}

    def steps(self, way: Move) -> list[str]:
        """The fields that may come after `way`."""
        moves = [] if self._is_whole(way) else self._moves_along(way)
        return sorted({move[len(way)] for move in moves})

    def follow(self, way: Move) -> None:
        """Commit to this path; it can no longer be changed."""
        if not self._moves_along(way):
            raise InputError(f"no legal move goes on to {quoted(way[-1])}")
        self._set_plan(way)
        self.bound = self.trail = way

    def go_to(self, goal: str) -> None:
        routes = self.routes(self.trail)
        if goal not in routes:
            raise InputError(f"no legal move ends on {quoted(goal)}")
        self.follow(routes[goal])

    def bind(self, fields: int) -> None:
        """Commit to the first `fields` of the trail, before Edgar can sense the last of them."""
        if fields > len(self.bound):
            self.bound = self.trail if self.complete else self.trail[:fields]

    def tap(self, at_mm: Point) -> None:
        """Choose a goal, or count one more field. Edgar sets off when the whole way is known."""
        field = self._nearest(Hold(at_mm, at_mm), _TAP_MM)
        if field and field == self.goal:
            return
        is_goal = field in self.routes(self.bound)
        counted = self._continued(self.bound if self.complete else self.plan, field)
        if self.goal and not is_goal and counted != (*self.plan, field):
            counted = None  # a stray tap leaves the chosen goal alone
        if counted and not self._is_whole(counted):
            self._set_plan(counted)
            if is_goal:  # it is the goal, unless the count goes on
                self.goal, self.wait_ms = field, COUNT_MS * (len(counted) - len(self.trail))
        elif field and is_goal:
            self._start_move(field, CHANGE_MS)
        else:
            raise InputError("no legal move goes there")

    def drag(self, hold: Hold | None) -> None:
        self.hold = hold
        if hold is None or self.flying or self._is_whole(self.bound):
            return
        if not self._rest_mm or math.dist(hold.edgar_mm, self._rest_mm) > _JITTER_MM * self.scale:
            self._rest_mm, self._rested_ms = hold.edgar_mm, 0
        field = self._nearest(hold, _STEP_MM)
        if field and field != self.plan[-1]:
            self._trace(field)
        near = self._nearest(hold, _DROP_MM)
        if near and near not in self._passed:
            self._passed = [*self._passed[-1:], near]

    def drop(self, hold: Hold | None) -> None:
        self.hold, self._rest_mm, self._passed = None, None, []
        field = hold and self._nearest(hold, _DROP_MM)
        if field and field in self.routes(self.bound):
            self._start_move(field)

    def tick(self, ms: int) -> None:
        self.wait_ms = max(0, self.wait_ms - ms)
        if self.goal and not self.complete and not self.wait_ms:
            self._start_move(self.goal)
        if self.hold and not self.flying and not self.complete:
            self._rested_ms += ms
            if self._rested_ms >= STOP_MS:
                self._rest_on(self.hold)

    def _trace(self, field: str) -> None:
        if field in self.plan:
            if not self.goal and field not in self.bound[:-1]:
                self._set_plan(self.plan[: self.plan.index(field) + 1])
            return
        start = self.bound if self.complete else self.plan
        before = next((name for name in reversed(self._passed) if name != field), None)
        cut_corner = self._continued(start, before)
        traced = self._continued(start, field) or (
            cut_corner and self._continued(cut_corner, field)
        )
        if not traced:
            return
        # A finger on its way straight to a goal crosses fields that it does not mean.
        meant = self._goals_meant(traced)
        self._set_plan(traced)
        for length in range(len(self.trail) + 1, len(traced) + 1):
            if meant <= {move[-1] for move in self._moves_along(traced[:length])}:
                self.trail = traced[:length]

    def _rest_on(self, hold: Hold) -> None:
        field = self._nearest(hold, _DROP_MM)
        on_plan = self._nearest(hold, _STEP_MM) == self.plan[-1]
        if field and field in self.routes(self.bound):
            if (on_plan and self._is_whole(self.plan)) or self._rested_ms >= COUNT_MS:
                self._start_move(field)
        elif on_plan:
            self.trail = self.plan

    def _set_plan(self, plan: Move) -> None:
        kept = len(self.bound) if self.complete else _shared(self.trail, plan)
        self.trail, self.plan = plan[:kept], plan
        self.goal, self.wait_ms = None, 0

    def _start_move(self, goal: str, wait_ms: int = 0) -> None:
        """Start the move to `goal`: along the plan as far as it fits, then the shortest way."""
        moves = [move for move in self._moves_along(self.bound) if move[-1] == goal]
        self.trail = self.plan = max(moves, key=lambda move: _shared(move, self.plan))
        self.goal, self.wait_ms = goal, wait_ms

    def _continued(self, way: Move, field: str | None) -> Move | None:
        """The longest prefix of `way` that `field` can legally follow, plus `field`."""
        for length in range(len(way), len(self.bound) - 1, -1):
            if field and self._moves_along((*way[:length], field)):
                return (*way[:length], field)
        return None

    def _goals_meant(self, traced: Move) -> set[str]:
        """The goal under the finger, and those to which the drag so far is a straight line."""
        start = self.centres[self.bound[-1]]
        crossed = [self.centres[field] for field in traced[len(self.bound) :]]
        return {
            goal
            for goal in self.routes(self.bound)
            if goal == traced[-1]
            or max(distance_to_path_mm(at, start, self.centres[goal]) for at in crossed)
            <= _STRAIGHT_MM * self.scale
        }

    def _nearest(self, hold: Hold, within_mm: float) -> str | None:
        away_mm, field = min(
            (distance_to_path_mm(centre, *hold), name) for name, centre in self.centres.items()
        )
        return field if away_mm <= within_mm * self.scale else None

    def _moves_along(self, way: Move) -> list[Move]:
        return [move for move in self._moves if move[: len(way)] == way]

    def _is_whole(self, way: Move) -> bool:
        return len(way) == len(self._moves[0])

    def _length_mm(self, move: Move) -> float:
        return sum(math.dist(self.centres[a], self.centres[b]) for a, b in pairwise(move))


def _shared(one: Move, other: Move) -> int:
    """How many fields the two have in common at their beginning."""
    return sum(one[:length] == other[:length] for length in range(1, len(one) + 1))
