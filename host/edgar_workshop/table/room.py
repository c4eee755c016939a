"""The game state that all open pages share, and the updates sent to each."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from edgar_hardware.errors import InputError
from edgar_sim.cave.layout import Arrangement, Cave
from edgar_workshop.game.rounds import draw_arrangement
from edgar_workshop.table.live_round import LiveRound
from edgar_workshop.table.messages import (
    Json,
    Look,
    Message,
    NextKind,
    Ping,
    Placement,
    Prefer,
    Start,
    ViewName,
    parse_message,
)
from edgar_workshop.table.saved import KINDS, Preferences, SavedRound
from edgar_workshop.table.workbench import Workbench


@dataclass(eq=False)
class Visitor:
    """One open page."""

    send: Callable[[Json], None]
    view: ViewName = "away"
    workbench: Workbench | None = None
    revealed_turn: int | None = None  # in which it asked to see the mover's cards
    last_sent: dict[str, Json] = field(default_factory=dict)

    def send_if_changed(self, update: Json) -> None:
        """Send an update only if it differs from the last of its type."""
        if update != self.last_sent.get(update["type"]):
            self.last_sent[update["type"]] = update
            self.send(update)


class Room:
    def __init__(self, cave: Cave, seed: int | None) -> None:
        self.cave = cave
        self.seed = seed
        self._rng = random.Random(seed)
        self.arrangement = self._last_drawn = draw_arrangement(cave, self._rng)
        self.preferences = Preferences()
        self.round: LiveRound | None = None
        self.round_seed: int | None = None  # the --seed with which the round was dealt
        self.round_set_aside = False
        self.unsaved = False
        self.visitors: list[Visitor] = []
        self._holder: Visitor | None = None  # the page that grabbed Edgar last
        self._round_number = 0

    def resume(self, saved: SavedRound, round_seed: int | None) -> None:
        self._lay_out(LiveRound(self.cave, saved))
        self.round_seed = round_seed
        self._last_drawn = saved.arrangement
        if self.seed is not None:  # or the seed would deal its first round again
            self._rng.seed(f"{self.seed} after {saved.seed}")

    def join(self, send: Callable[[Json], None]) -> Visitor:
        visitor = Visitor(send)
        self.visitors.append(visitor)
        self._send_state(visitor)
        return visitor

    def leave(self, visitor: Visitor) -> None:
        self._set_view(visitor, "away")
        self.visitors.remove(visitor)

    def receive(self, visitor: Visitor, text: str | bytes) -> None:
        try:
            self._handle(visitor, parse_message(text))
        except InputError as error:
            visitor.send({"type": "refused", "reason": str(error)})

    def advance(self, steps: int) -> None:
        """Step the game and workbenches that a page is showing, and send the updates."""
        frame = None
        if self.round and any(visitor.view == "game" for visitor in self.visitors):
            for _ in range(steps):
                self.round.step()
            frame = self.round.figure.take_frame()
        for visitor in self.visitors:
            if visitor.workbench:
                for _ in range(steps):
                    visitor.workbench.step()
                visitor.send_if_changed(visitor.workbench.take_frame())
            elif frame and visitor.view == "game":
                visitor.send_if_changed(frame)
            self._send_state(visitor)  # after the frame: the page's hints point at where Edgar is

    def _handle(self, visitor: Visitor, message: Message) -> None:
        if isinstance(message, Look):
            self._set_view(visitor, message.view, message.figure)
        elif isinstance(message, Ping):
            visitor.send({"type": "pong"})
        elif isinstance(message, Start):
            self._start(self.preferences.changed(side=message.side, seats=message.seats))
        elif isinstance(message, Prefer):
            self.preferences = self.preferences.changed(**message.model_dump(exclude={"do"}))
        elif isinstance(message, NextKind):
            seats = list(self.preferences.seats)
            seats[message.chair] = KINDS[(KINDS.index(seats[message.chair]) + 1) % len(KINDS)]
            self.preferences = self.preferences.changed(seats=seats)
        elif visitor.workbench:
            visitor.workbench.handle(message)
        elif self.round is None or visitor.view != "game":
            raise InputError("start a round and look at the game first")
        elif message.do == "again" and self.round.phase == "won":
            self._start(self.preferences)
        elif message.do == "reveal":
            visitor.revealed_turn = self.round.turn_to_reveal()
        elif message.do == "grab":
            self.round.handle(message)
            self._holder = visitor
        elif visitor is self._holder or message.do not in ("drag", "drop", "cancel"):
            self.round.handle(message)

    def _set_view(self, visitor: Visitor, view: ViewName, placed: Placement | None = None) -> None:
        if self.round and visitor is self._holder:
            self.round.cancel_drag()
        if visitor.workbench:
            visitor.workbench.close()
        visitor.view = view
        visitor.revealed_turn = None
        visitor.workbench = (
            Workbench(self.cave, self._bench_plates(), placed) if view == "workbench" else None
        )
        visitor.last_sent.clear()

    def _bench_plates(self) -> Arrangement:
        """The last round's, once it is won. Until then, some that tell nothing about it."""
        under_way = self.round and self.round.game.winner is None
        return self.cave.arrangements()[0] if under_way else self.arrangement

    def _start(self, chosen: Preferences) -> None:
        # Drawn from a copy, so that a refused setup changes nothing.
        rng = random.Random()
        rng.setstate(self._rng.getstate())
        arrangement = draw_arrangement(self.cave, rng, self._last_drawn)
        fresh = SavedRound(
            side=chosen.side,
            seats=chosen.seats,
            arrangement=arrangement,
            seed=rng.getrandbits(63),
            on=bool(self.round and self.round.figure.on),
        )
        self._lay_out(LiveRound(self.cave, fresh))
        self._rng, self._last_drawn, self.preferences = rng, arrangement, chosen
        self.round_seed = self.seed

    def _lay_out(self, live: LiveRound) -> None:
        if self.round:
            self.round.figure.switch(False)
        self.round, self.arrangement = live, live.saved().arrangement
        self._round_number += 1
        self.round_set_aside = False
        for visitor in self.visitors:
            self._set_view(visitor, visitor.view)

    def _send_state(self, visitor: Visitor) -> None:
        state = {
            "type": "state",
            "view": visitor.view,
            "round": self.round and self.round.as_json(visitor.revealed_turn),
            "round_number": self._round_number,
            "round_set_aside": self.round_set_aside,
            "unsaved": self.unsaved,
            "preferences": self.preferences.model_dump(),
            "preferred": sorted(self.preferences.model_fields_set),
        }
        if visitor.workbench:
            state["workbench"] = visitor.workbench.as_json()
        visitor.send_if_changed(state)
