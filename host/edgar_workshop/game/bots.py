"""Computer players. A bot gets only the sightings of each move, and its own view."""

import random
from collections.abc import Iterable
from typing import Protocol

from edgar_hardware.errors import match_name
from edgar_workshop.game.rules import Move, View
from edgar_workshop.game.sightings import Sighting

BOT_KINDS = ("random", "forgetful", "memory")
FORGETFULNESS = 0.3  # the chance of losing each fact with each move that is watched

_SPARE_CHANCE = 0.15  # that an unseen field burns although another of its colour is known to
_EXPLORATION_BONUS = 0.08  # the value, in cards, of seeing one more field


class Bot(Protocol):
    def see(self, sightings: Iterable[Sighting]) -> None:
        """Watch one move, whoever made it."""

    def choose(self, view: View) -> Move:
        """One of `view.moves`."""


def make_bot(kind: str, rng: random.Random) -> Bot:
    """A bot for one round: what it learns is of no use in the next."""
    kind = match_name("bot", kind, BOT_KINDS)
    if kind == "random":
        return RandomBot(rng)
    return MemoryBot(rng, FORGETFULNESS if kind == "forgetful" else 0)


class RandomBot:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def see(self, sightings: Iterable[Sighting]) -> None:
        """It remembers nothing."""

    def choose(self, view: View) -> Move:
        return self._rng.choice(view.moves)


class MemoryBot:
    """Takes a sure card if it can; otherwise weighs a likely card against exploring."""

    def __init__(self, rng: random.Random, forgetfulness: float = 0) -> None:
        self._rng = rng
        self._forgetfulness = forgetfulness
        self.burns: dict[str, bool] = {}  # the fields that it is sure of
        self.suspects: list[frozenset[str]] = []  # in each group, at least one field burns

    def see(self, sightings: Iterable[Sighting]) -> None:
        self.burns = {name: fire for name, fire in self.burns.items() if self._remembers()}
        groups = [group for group in self.suspects if self._remembers()]
        for sighting in sightings:
            if sighting.fire:
                groups.append(sighting.fields)
            else:
                # Sorted, because the order of a set of names differs from process to process.
                self.burns.update(dict.fromkeys(sorted(sighting.fields), False))
        cold = {name for name, fire in self.burns.items() if not fire}
        groups = list(dict.fromkeys(group - cold for group in groups))
        self.burns.update({name: True for group in groups if len(group) == 1 for name in group})
        self.suspects = [group for group in groups if group and group.isdisjoint(self.burns)]

    def choose(self, view: View) -> Move:
        chances = {goal: self._chance_of_card(view, goal) for *_, goal in view.moves}

        def worth(move: Move) -> tuple[bool, float]:
            unseen = sum(name in view.board.gem_fields and name not in self.burns for name in move)
            chance = chances[move[-1]]
            return chance == 1, chance + _EXPLORATION_BONUS * unseen

        return max(self._rng.sample(view.moves, len(view.moves)), key=worth)

    def _remembers(self) -> bool:
        return self._rng.random() >= self._forgetfulness

    def _chance_of_card(self, view: View, goal: str) -> float:
        gem = view.board.fields[goal].gem
        if gem not in view.hand:
            return 0
        if goal in self.burns:
            return float(self.burns[goal])
        groups = [group for group in self.suspects if goal in group]
        same_colour = [name for name, field in view.board.fields.items() if field.gem == gem]
        if not any(self.burns.get(name) for name in same_colour):
            # Every colour burns somewhere.
            groups.append(frozenset(same_colour).difference(self.burns))
        return max((1 / len(group) for group in groups), default=_SPARE_CHANCE)
