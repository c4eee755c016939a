"""The rules of one round. The engine is told whether the flame burned, and sees no magnets."""

import random
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Final, Literal

from edgar_hardware.errors import InputError, match_name, quoted
from edgar_sim.cave.layout import SIDES, START, Cave

Roll = int | Literal["dragon"]
Move = tuple[str, ...]  # from the field left to the field reached; two fields for a flight

DRAGON: Final = "dragon"
DIE: tuple[Roll, ...] = (2, 3, 3, 4, DRAGON, DRAGON)
PLAYER_COUNTS = (2, 3, 4)
CARDS_PER_COLOUR = 5
HAND_CARDS = 2
CARDS_TO_WIN = 6

RULES = {
    "over": "the round is over",
    "roll-first": "roll the die before moving",
    "roll-once": "a turn has one roll",
    "origin": "a move begins on the field where Edgar stands",
    "field": "Edgar moves over the cave's fields only",
    "flight": "a flight goes straight to one gem field other than the one left",
    "count": "Edgar moves exactly as many fields as the die shows",
    "path": "Edgar is pushed along paths",
    "twice": "a move touches no field twice, and never returns to the one left",
}


class IllegalMove(InputError):
    """`rule` is the key in RULES of the rule that was broken."""

    def __init__(self, rule: str, detail: str = "") -> None:
        super().__init__(f"{RULES[rule]}: {detail}" if detail else RULES[rule])
        self.rule = rule


@dataclass(frozen=True)
class Turn:
    player: int
    hand: tuple[str, ...]  # before the move
    roll: Roll
    path: Move
    fire: bool
    laid: str | None


@dataclass(frozen=True)
class View:
    """What the mover may know when choosing a move."""

    board: Cave  # without its plates
    hand: tuple[str, ...]
    roll: Roll
    moves: tuple[Move, ...]


class Game:
    """A turn is `roll_die()`, then `move()`. Read the attributes; only those two change them."""

    def __init__(
        self,
        cave: Cave,
        side: str,
        players: int,
        rng: random.Random,
        pile: Iterable[str] | None = None,
    ) -> None:
        """Deal from `pile`, top card first, or else from a shuffled one."""
        if players not in PLAYER_COUNTS:
            raise InputError(f"the game is for 2 to 4 players, not {players}")
        self.board = replace(cave, plates={})
        self.side = match_name("side", side, SIDES)
        self.players = players
        self._rng = rng
        cards = [colour for colour in cave.colours for _ in range(CARDS_PER_COLOUR)]
        self.pile = deque(rng.sample(cards, len(cards)) if pile is None else pile)
        self.hands: list[list[str]] = [[] for _ in range(players)]
        self.laid: list[list[str]] = [[] for _ in range(players)]
        self.at = START
        self.player = 0
        self.roll: Roll | None = None
        self.winner: int | None = None
        self.turns: list[Turn] = []
        for hand in self.hands:
            for _ in range(HAND_CARDS):
                self._draw(hand)

    def roll_die(self) -> Roll:
        if self.winner is not None:
            raise IllegalMove("over")
        if self.roll is not None:
            raise IllegalMove("roll-once")
        self.roll = self._rng.choice(DIE)
        return self.roll

    def legal_moves(self) -> list[Move]:
        """None until the die is rolled."""
        if self.roll is None:
            return []
        if isinstance(self.roll, int):
            return self.board.walks(self.side, self.at, self.roll)
        return [(self.at, goal) for goal in self.board.gem_fields if goal != self.at]

    def view(self) -> View:
        hand = tuple(self.hands[self.player])
        return View(self.board, hand, self._rolled(), tuple(self.legal_moves()))

    def check_move(self, path: Sequence[str]) -> None:
        """Raise IllegalMove unless the mover may take this path now."""
        roll = self._rolled()
        for name in path:
            if name not in self.board.fields:
                raise IllegalMove("field", f"there is no {quoted(name)}")
        if not path or path[0] != self.at:
            raise IllegalMove("origin", f"that is {self.at}")
        if roll == DRAGON:
            if len(path) != 2 or path[1] in (self.at, START):
                raise IllegalMove("flight")
            return
        if len(path) - 1 != roll:
            raise IllegalMove("count", f"{roll}, not {len(path) - 1}")
        for step, (here, there) in enumerate(pairwise(path), 1):
            if there in path[:step]:
                raise IllegalMove("twice", f"{there} comes again")
            if there not in self.board.neighbours[self.side][here]:
                raise IllegalMove("path", f"none runs from {here} to {there}")

    def move(self, path: Sequence[str], fire: bool) -> Turn:
        """End the turn. `fire` is what the flame showed where Edgar came to rest."""
        self.check_move(path)
        hand, laid = self.hands[self.player], self.laid[self.player]
        gem = self.board.fields[path[-1]].gem
        card = gem if fire and gem in hand else None
        turn = Turn(self.player, tuple(hand), self._rolled(), tuple(path), fire, card)
        self.turns.append(turn)
        self.at, self.roll = path[-1], None
        if card is not None:
            hand.remove(card)
            laid.append(card)
            if len(laid) == CARDS_TO_WIN:
                self.winner = self.player
                return turn
            self._draw(hand)
        self.player = (self.player + 1) % self.players
        return turn

    def _rolled(self) -> Roll:
        if self.roll is None:
            raise IllegalMove("roll-first" if self.winner is None else "over")
        return self.roll

    def _draw(self, hand: list[str]) -> None:
        """A second card of a colour goes under the pile, for one pass through it at most."""
        for _ in range(len(self.pile)):
            if self.pile[0] not in hand:
                break
            self.pile.rotate(-1)
        hand.append(self.pile.popleft())
