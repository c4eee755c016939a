"""Decide which move the taps and drags on the board mean.

A move is three lists of fields, each the beginning of the next:

    bound   Edgar has come near enough to sense them, so they can no longer be changed
    trail   he goes there
    plan    the player has pointed them out

A drag only plans. The field under the finger when it lets go is the goal.
"""

import math
from itertools import pairwise

from edgar_hardware.errors import InputError, quoted
from edgar_sim.cave.layout import Point
from edgar_workshop.art.board import drawn_scale
from edgar_workshop.game.rules import DRAGON, Move, View

CHANGE_MS = 800  # a tapped goal can be changed for at least this long
COUNT_MS = 2000  # how long a counting child may take for the next field

# From a field's centre. These grow with the scale at which the cave is drawn.
_TAP_MM = 26
_DRAG_MM = 22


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
        self._dragged_over: list[str] = []  # each field once, the latest last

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

    def bind(self) -> None:
        """Commit to the trail, before Edgar can sense a field of it."""
        self.bound = self.trail

    def tap(self, at_mm: Point) -> None:
        """Choose a goal, or count one more field. Edgar sets off when the whole way is known."""
        field = self._nearest(at_mm, _TAP_MM)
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
            self._start_move(self._route_along_plan(field), CHANGE_MS)
        else:
            raise InputError("no legal move goes there")

    def drag(self, finger_mm: Point) -> None:
        if self._is_whole(self.bound):
            return
        if not self._dragged_over:
            self._dragged_over = [self.bound[-1]]
            self._set_plan(self.bound)
        field = self._nearest(finger_mm, _DRAG_MM)
        if field and field != self._dragged_over[-1] and not self.flying:
            self._dragged_over = [*(name for name in self._dragged_over if name != field), field]
            moves = self._moves_along(self.bound)
            ways = [m[: m.index(field) + 1] for m in moves if field in m[len(self.bound) - 1 :]]
            self._set_plan(max(ways, key=self._likeness_to_drag, default=self.plan))

    def drop(self, finger_mm: Point | None) -> None:
        """Without a goal under the finger, the drag is given up and costs nothing."""
        field = finger_mm and self._nearest(finger_mm, _DRAG_MM)
        if field and field in self.routes(self.bound):
            self._start_move(max(self._moves_to(field), key=self._likeness_to_drag))
        elif self._dragged_over and not self.complete:
            self._set_plan(self.bound)
        self._dragged_over = []

    def tick(self, ms: int) -> None:
        self.wait_ms = max(0, self.wait_ms - ms)
        if self.goal and not self.complete and not self.wait_ms:
            self._start_move(self._route_along_plan(self.goal))

    def _likeness_to_drag(self, way: Move) -> list[int]:
        """Greatest for the way that, read from its end, has the fields last dragged over."""
        over = self._dragged_over
        return [over.index(field) if field in over else -1 for field in reversed(way)]

    def _route_along_plan(self, goal: str) -> Move:
        """Along the plan as far as it fits, then the shortest way."""
        return max(self._moves_to(goal), key=lambda move: _shared(move, self.plan))

    def _set_plan(self, plan: Move) -> None:
        self.trail, self.plan = self.bound, plan
        self.goal, self.wait_ms = None, 0

    def _start_move(self, move: Move, wait_ms: int = 0) -> None:
        self.trail = self.plan = move
        self.goal, self.wait_ms = move[-1], wait_ms

    def _continued(self, way: Move, field: str | None) -> Move | None:
        """The longest prefix of `way` that `field` can legally follow, plus `field`."""
        for length in range(len(way), len(self.bound) - 1, -1):
            if field and self._moves_along((*way[:length], field)):
                return (*way[:length], field)
        return None

    def _nearest(self, at_mm: Point, within_mm: float) -> str | None:
        away_mm, field = min((math.dist(at, at_mm), name) for name, at in self.centres.items())
        return field if away_mm <= within_mm * self.scale else None

    def _moves_to(self, goal: str) -> list[Move]:
        return [move for move in self._moves_along(self.bound) if move[-1] == goal]

    def _moves_along(self, way: Move) -> list[Move]:
        return [move for move in self._moves if move[: len(way)] == way]

    def _is_whole(self, way: Move) -> bool:
        return len(way) == len(self._moves[0])

    def _length_mm(self, move: Move) -> float:
        return sum(math.dist(self.centres[a], self.centres[b]) for a, b in pairwise(move))


def _shared(one: Move, other: Move) -> int:
    """How many fields the two have in common at their beginning."""
    return sum(one[:length] == other[:length] for length in range(1, len(one) + 1))
