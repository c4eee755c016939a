"""One round at the table: whose turn it is, what they may see, and when the flame is read."""

import random
from typing import Literal

from edgar_hardware.errors import InputError
from edgar_sim.cave.layout import Cave
from edgar_workshop.game.bots import make_bot
from edgar_workshop.game.rules import Game, Move
from edgar_workshop.game.sightings import Glimpse, Sighting, sightings
from edgar_workshop.table.figure import STEP_MS, Figure, Spot
from edgar_workshop.table.gestures import Choice
from edgar_workshop.table.messages import Json, Message, Pointer, Release, Toggle
from edgar_workshop.table.motion import Motion, motion_for
from edgar_workshop.table.saved import PERSON, SavedRound, SavedTurn

Phase = Literal["roll", "move", "result", "won"]

_BOT_PAUSE_MS = 1000
_RESULT_MS = 2500
_GLIMPSES_AT_ONCE = 2000  # bounds memory during a long turn


class LiveRound:
    def __init__(self, cave: Cave, saved: SavedRound) -> None:
        """Deal by the seed, and repeat the turns so far. A new round has none."""
        if saved.arrangement not in cave.arrangements():
            raise InputError("the plates cannot lie so")
        rng = random.Random(saved.seed)
        self._saved = saved.model_copy(update={"turns": []})
        self._seats = [(chair, kind) for chair, kind in enumerate(saved.seats) if kind is not None]
        self._bots = {
            player: make_bot(kind, random.Random(rng.random()))
            for player, (_, kind) in enumerate(self._seats)
            if kind != PERSON
        }
        self._people = [player for player in range(len(self._seats)) if player not in self._bots]
        self.game = Game(cave, saved.side, len(self._seats), rng)
        self._motion: Motion | None = None
        self._glimpses: list[Glimpse] = []
        self._sightings: dict[Sighting, None] = {}
        self.phase: Phase = "roll"
        self._mover = 0  # unlike the engine's player, it stays while the result is shown
        self._waited_ms = 0
        for turn in saved.turns:
            self._repeat(turn)
        at = Spot(*cave.fields[self.game.at].at_mm)
        self.figure = Figure(cave, saved.arrangement, saved.seed, at)
        self._begin_turn()
        if saved.move:
            choice = self._roll()
            if self._mover in self._people and len(saved.move) > 1:
                choice.follow(saved.move)
        self.figure.switch(saved.on)

    def saved(self) -> SavedRound:
        move: Move = ()
        if self._motion:
            choice = self._motion.choice
            move = choice.trail if choice.bound else choice.trail[:1]
        now = {"turns": list(self._saved.turns), "move": move, "on": self.figure.on}
        return self._saved.model_copy(update=now)

    def handle(self, message: Message) -> None:
        choice = self._players_choice()
        if isinstance(message, Toggle) and message.do == "switch":
            self.cancel_drag()
            self._close_glimpses()
            self.figure.switch(message.on)
        elif isinstance(message, Release) or message.do == "drag":
            if choice:  # else these are the last of a drag whose move has ended
                _gesture(choice, message)
        elif not self.figure.on:
            raise InputError("switch Edgar on first")
        elif self._mover in self._bots:
            raise InputError("it is a bot's turn")
        elif isinstance(message, Pointer) and choice:
            _gesture(choice, message)
        elif (message.do, self.phase) == ("roll", "roll"):
            self._roll()
        else:
            raise InputError(f"there is no {message.do} in the {self.phase} phase")

    def cancel_drag(self) -> None:
        if choice := self._players_choice():
            choice.cancel()

    def turn_to_reveal(self) -> int:
        """The turn for which a page that asks now gets the mover's cards."""
        if self._mover in self._bots or self.phase not in ("roll", "move"):
            raise InputError("there are no cards to show now")
        return len(self.game.turns)

    def step(self) -> None:
        """Let STEP_MS pass. While Edgar is off or booting, the hand and the game stand still."""
        figure = self.figure
        if not figure.ready:
            figure.step(figure.at, 0)
            self._waited_ms = 0
        elif self._motion:
            self._carry_out(self._motion)
        else:
            figure.step(figure.at, 0)
            self._waited_ms += STEP_MS
            if self.phase == "result" and self._waited_ms >= _RESULT_MS:
                self._begin_turn()
            elif self.phase == "roll" and self._bot_is_due():
                self._roll()

    def as_json(self, revealed_turn: int | None) -> Json:
        """The round's state for a page, without what that page may not see."""
        game, shown = self.game, self._shown_player(revealed_turn)
        last = game.turns[-1] if self.phase in ("result", "won") else None
        choice = self._motion.choice if self._motion else None
        offering = self._players_choice()
        landed = game.turns[-1] if game.turns else None
        return {
            "side": game.side,
            "phase": self.phase,
            "turn": len(game.turns),
            "mover": self._mover,
            "seats": [
                {"chair": chair, "kind": kind, "laid": list(laid)}
                for (chair, kind), laid in zip(self._seats, game.laid, strict=True)
            ],
            "hand": None if shown is None else {"player": shown, "cards": list(game.hands[shown])},
            "roll": last.roll if last else game.roll,
            "trail": choice.trail if choice else (game.at,),
            "choice": offering and _offer(offering),
            "landed": landed and {"field": landed.path[-1], "fire": landed.fire},
            "result": last and {"fire": last.fire, "laid": last.laid},
        }

    def _shown_player(self, revealed_turn: int | None) -> int | None:
        if len(self._people) == 1:
            return self._people[0]
        return self._mover if revealed_turn == len(self.game.turns) else None

    def _players_choice(self) -> Choice | None:
        return self._motion.choice if self._motion and self._mover in self._people else None

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._waited_ms = 0

    def _bot_is_due(self) -> bool:
        return self._mover in self._bots and self._waited_ms >= _BOT_PAUSE_MS

    def _begin_turn(self) -> None:
        self._mover = self.game.player
        self._enter("roll" if self.game.winner is None else "won")

    def _roll(self) -> Choice:
        self.game.roll_die()
        self._motion = motion_for(Choice(self.game.view()))
        self._enter("move")
        return self._motion.choice

    def _carry_out(self, motion: Motion) -> None:
        figure, choice = self.figure, motion.choice
        if not choice.complete and self._bot_is_due():
            choice.follow(self._bots[self._mover].choose(self.game.view()))
        choice.tick(STEP_MS)
        resting = motion.arrived(figure.at)
        figure.step(*motion.heading(figure.at))
        self._waited_ms = self._waited_ms + STEP_MS if resting or not choice.complete else 0
        flame = figure.probe.flame_duty > 0
        self._glimpses.append(Glimpse(figure.scene.now_ms, *figure.at, flame))
        if resting and self._waited_ms >= figure.rest_ms:
            self._end_move(choice, flame)
        elif len(self._glimpses) >= _GLIMPSES_AT_ONCE:
            self._close_glimpses()

    def _end_move(self, choice: Choice, flame: bool) -> None:
        self._close_glimpses()
        if not self.figure.is_edgar:  # other flames may be of any length, so only landings tell
            self._sightings = {Sighting(frozenset(choice.trail[-1:]), flame): None}
        seen = [(sorted(sighting.fields), sighting.fire) for sighting in self._sightings]
        self._play(SavedTurn(path=choice.trail, fire=flame, seen=seen))
        self._sightings, self._motion = {}, None
        self._enter("result")

    def _repeat(self, turn: SavedTurn) -> None:
        self.game.roll_die()
        if bot := self._bots.get(self.game.player):
            bot.choose(self.game.view())  # so that its dice fall on as they would have
        self._play(turn)

    def _play(self, turn: SavedTurn) -> None:
        self.game.move(turn.path, turn.fire)
        self._saved.turns.append(turn)
        for bot in self._bots.values():
            bot.see(Sighting(frozenset(fields), fire) for fields, fire in turn.seen)

    def _close_glimpses(self) -> None:
        self._sightings.update(dict.fromkeys(sightings(self.game.board, self._glimpses)))
        self._glimpses = []


def _gesture(choice: Choice, message: Message) -> None:
    match message:
        case Pointer(do="tap"):
            choice.tap(message.at_mm)
        case Pointer(do="grab"):
            choice.grab(message.at_mm)
        case Pointer(do="drag"):
            choice.drag(message.at_mm)
        case Release(do="drop"):
            choice.drop()
        case Release(do="cancel"):
            choice.cancel()


def _offer(choice: Choice) -> Json:
    """What the mover has pointed out, and what is still open."""
    return {
        "counted": choice.counted,
        "way": choice.way,
        "held": choice.held,
        "refusal": choice.refusal,
        "goals": choice.goals(),
        "steps": choice.steps(),
    }
