"""Decide which move the taps and drags on the board mean.

Gestures change two things, and the page shows both:

    counted  the fields that the player has pointed out, one after the other
    way      the move that follows if the player lets go, or does nothing more

Edgar only ever sets off on `way`, so he makes no move that the page has not shown.
"""

import math
from itertools import pairwise
from typing import Literal, NoReturn

from edgar_hardware.errors import InputError, quoted
from edgar_sim.cave.layout import Point
from edgar_workshop.art.board import drawn_scale
from edgar_workshop.game.rules import DRAGON, Move, View

CHANGE_MS = 800  # a tapped goal can be changed for at least this long
COUNT_MS = 2000  # how long a counting child may take for the second field
REPEAT_MS = 1000  # until then, another tap on the field just counted is a double tap

# These grow with the scale at which the cave is drawn.
_TAP_MM = 26  # from a field's centre
_DRAG_MM = 22
SLIP_MM = 20  # a finger that stays this near to where it took Edgar has only slipped

Refusal = Literal["tooShort", "tooFar", "notOnGoal", "outOfReach", "onHisWay"]  # see words.js


class Drag:
    """The fields to which one finger has carried Edgar."""

    def __init__(self, centres: dict[str, Point], scale: float, start: str, grip_mm: Point) -> None:
        self._centres = centres
        self._scale = scale
        self._grip_mm = grip_mm
        self._farthest_mm = dict.fromkeys(centres, 0.0)
        self._passed = [start]  # each field once, the latest last
        self.field: str | None = None  # under the finger
        self.is_slip = True
        self.move(grip_mm)

    def move(self, finger_mm: Point) -> None:
        if math.dist(finger_mm, self._grip_mm) > SLIP_MM * self._scale:
            self.is_slip = False
        away_mm = {name: math.dist(at, finger_mm) for name, at in self._centres.items()}
        for name, mm in away_mm.items():
            self._farthest_mm[name] = max(self._farthest_mm[name], mm)
        # His picture stands beside his field, so a finger on his wing may begin over another one.
        # A field therefore counts only when the finger has come at least halfway towards it.
        nearest = min(away_mm, key=away_mm.__getitem__)
        reach_mm = min(_DRAG_MM * self._scale, self._farthest_mm[nearest] / 2)
        self.field = nearest if away_mm[nearest] < reach_mm else None
        if self.field:
            self._passed = [*(name for name in self._passed if name != self.field), self.field]

    def likeness(self, fields: Move) -> list[int]:
        """Greatest for the fields that, read from their end, were passed last."""
        passed = self._passed
        return [passed.index(field) if field in passed else -1 for field in reversed(fields)]


class Choice:
    def __init__(self, view: View) -> None:
        self.centres = {name: field.at_mm for name, field in view.board.fields.items()}
        self.scale = drawn_scale(view.board)
        self.flying = view.roll == DRAGON
        self._moves = sorted(view.moves, key=self._length_mm)
        self._start: Move = self._moves[0][:1]
        self.counted = self._start
        self.way: Move | None = None
        self.complete = False  # Edgar has set off on the way
        self.bound = False  # he is near enough to sense a field of it, so it is final
        self.wait_ms = 0  # until he may sense one
        self.refusal: Refusal | None = None  # why the last gesture did nothing
        self._since_count_ms = 0
        self._drag: Drag | None = None

    @property
    def trail(self) -> Move:
        """The fields that Edgar is walking."""
        return self.way if self.way and self.complete else self._start

    @property
    def held(self) -> bool:
        return self._drag is not None

    def goals(self) -> list[str]:
        return [] if self.bound else sorted({move[-1] for move in self._moves})

    def steps(self) -> list[str]:
        """The fields that may be counted next."""
        if self._is_whole(self.counted):
            return []
        return sorted({move[len(self.counted)] for move in self._moves_along(self.counted)})

    def follow(self, move: Move) -> None:
        """Make a bot's or a saved move."""
        if move not in self._moves:
            raise InputError(f"no legal move goes to {quoted(move[-1])}")
        self._set_off(move)
        self.bound = True

    def bind(self) -> None:
        """Make the way final, before Edgar can sense a field of it."""
        self.bound = self.complete

    def tick(self, ms: int) -> None:
        self._since_count_ms += ms
        self.wait_ms = max(0, self.wait_ms - ms)
        if self.way and not (self.complete or self.held or self.wait_ms):
            self._set_off(self.way)

    def tap(self, at_mm: Point) -> None:
        """Choose a goal, or count one more field."""
        self.cancel()
        field = self._tapped_field(at_mm)
        if field and self._is_repeat(field):
            self.refusal = None
            return
        if self.bound:
            self._refuse("onHisWay")
        counted = self._counted_on_to(field)
        if field in self.goals():
            self._tap_goal(field, counted)
        elif counted and (not self.way or counted[:-1] == self.counted):
            self._count(counted)
        else:
            self._refuse("onHisWay" if self.way else "outOfReach")

    def grab(self, finger_mm: Point) -> None:
        """Begin a drag, which calls off whatever was tapped."""
        if self.bound:
            self._refuse("onHisWay")
        self._count(self._start)
        self._drag = Drag(self.centres, self.scale, self._start[0], finger_mm)

    def drag(self, finger_mm: Point) -> None:
        drag = self._drag
        if drag is None:
            return
        drag.move(finger_mm)
        field = drag.field
        beginnings = [move[: move.index(field) + 1] for move in self._moves if field in move]
        self.counted = max(beginnings, key=drag.likeness, default=self.counted)
        ways = [] if drag.is_slip else self._moves_to(field)
        self.way = max(ways, key=drag.likeness, default=None)

    def drop(self) -> None:
        """Let go. Without a way, the drag is given up and costs nothing."""
        drag = self._drag
        if drag is None:
            return
        if self.way:
            self._set_off(self.way)
            return
        refusal = self._why_no_way(drag)
        self.cancel()
        self._refuse(refusal)

    def cancel(self) -> None:
        """Give up the drag, if there is one."""
        if self.held:
            self._count(self._start)

    def _why_no_way(self, drag: Drag) -> Refusal:
        if drag.is_slip or self.flying or drag.field in (None, self._start[0]):
            return "notOnGoal"
        if drag.field == self.counted[-1]:
            return "tooShort"
        return "tooFar" if self._is_whole(self.counted) else "notOnGoal"

    def _is_repeat(self, field: str) -> bool:
        if self.way:
            return field == self.way[-1]
        counting = self.counted != self._start
        return counting and field == self.counted[-1] and self._since_count_ms < REPEAT_MS

    def _tap_goal(self, goal: str, counted: Move | None) -> None:
        """A goal may also be a field on the way to another, and then `counted` ends on it."""
        way = max(self._moves_to(goal), key=lambda move: _shared(move, self.counted))
        if not counted or self._is_whole(counted) or counted == self.counted:
            self._set_off(way, CHANGE_MS)
        elif counted[:-1] == self._start:
            # A first tap is the goal, unless the count goes on.
            self._count(counted)
            self.way, self.wait_ms = way, COUNT_MS
        else:
            self._count(counted)

    def _counted_on_to(self, field: str | None) -> Move | None:
        """The most of the count that `field` can follow, and then `field`."""
        counted = self._start if self.complete else self.counted
        for length in range(len(counted), 0, -1):
            if field and self._moves_along((*counted[:length], field)):
                return (*counted[:length], field)
        return None

    def _count(self, counted: Move) -> None:
        self.counted = counted
        self.way = None
        self.complete = False
        self.wait_ms = 0
        self.refusal = None
        self._since_count_ms = 0
        self._drag = None

    def _set_off(self, way: Move, wait_ms: int = 0) -> None:
        self._count(way)
        self.way = way
        self.complete = True
        self.wait_ms = wait_ms

    def _refuse(self, refusal: Refusal) -> NoReturn:
        self.refusal = refusal
        raise InputError(refusal)

    def _tapped_field(self, at_mm: Point) -> str | None:
        away_mm, field = min((math.dist(at, at_mm), name) for name, at in self.centres.items())
        return field if away_mm <= _TAP_MM * self.scale else None

    def _moves_to(self, goal: str | None) -> list[Move]:
        return [move for move in self._moves if move[-1] == goal]

    def _moves_along(self, fields: Move) -> list[Move]:
        return [move for move in self._moves if move[: len(fields)] == fields]

    def _is_whole(self, fields: Move) -> bool:
        return len(fields) == len(self._moves[0])

    def _length_mm(self, move: Move) -> float:
        return sum(math.dist(self.centres[a], self.centres[b]) for a, b in pairwise(move))


def _shared(one: Move, other: Move) -> int:
    """How many fields the two have in common at their beginning."""
    return sum(one[:length] == other[:length] for length in range(1, len(one) + 1))
