"""What holds in every game, whatever the players try and whatever the flame shows."""

import copy
import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from edgar_sim.cave.file import load_cave
from edgar_sim.cave.layout import SIDES
from edgar_workshop.game.rules import DRAGON, Game, IllegalMove
from tests.support.tiers import count

CAVE = load_cave()


def is_legal(side, at, roll, path):
    """The rule of movement once more, from the cave's list of paths."""
    if not path or path[0] != at or len(set(path)) != len(path):
        return False
    if roll == DRAGON:
        return len(path) == 2 and path[1] != "start"
    paths = {frozenset(ends) for ends in CAVE.paths[side]}
    return len(path) == roll + 1 and all(frozenset(step) in paths for step in pairwise(path))


def running(machine):
    return machine.game.winner is None


class Round(RuleBasedStateMachine):
    @initialize(
        side=st.sampled_from(SIDES),
        players=st.integers(2, 4),
        arrangement=st.sampled_from(CAVE.arrangements()),
        seed=st.integers(0, 2**32),
    )
    def deal(self, side, players, arrangement, seed):
        self.game = Game(CAVE, side, players, random.Random(seed))
        self.burning = CAVE.burning(arrangement)
        self.excused = set()  # players whose last draw found nothing but the colour held
        self.game.roll_die()

    def take(self, move, fire):
        game = self.game
        turn = game.move(move, fire)
        if turn.laid:
            self.excused.discard(turn.player)
            if set(game.pile) <= set(game.hands[turn.player][:1]):
                self.excused.add(turn.player)
        if game.winner is None:
            assert game.player == (turn.player + 1) % game.players
            game.roll_die()

    @precondition(running)
    @rule(pick=st.integers(0, 99), fire=st.booleans())
    def move_anywhere(self, pick, fire):
        moves = self.game.legal_moves()
        self.take(moves[pick % len(moves)], fire)

    @rule(turns=st.integers(1, 12))
    def hurry_towards_the_end(self, turns):
        """The last cards of the pile are where the trouble is."""
        for _ in range(turns):
            if running(self):
                view = self.game.view()
                self.take(max(view.moves, key=lambda m: CAVE.fields[m[-1]].gem in view.hand), True)
                self.there_is_no_pair_but_from_a_pile_of_one_colour()

    @precondition(running)
    @rule(goals=st.lists(st.sampled_from(list(CAVE.fields)), max_size=5), from_here=st.booleans())
    def try_any_path(self, goals, from_here):
        game = self.game
        path = [game.at, *goals] if from_here else goals
        if is_legal(game.side, game.at, game.roll, path):
            assert tuple(path) in game.legal_moves()
            self.take(path, fire=False)
            return
        before = copy.deepcopy((game.at, game.player, game.roll, game.hands, game.pile))
        with pytest.raises(IllegalMove):
            game.move(path, fire=True)
        assert (game.at, game.player, game.roll, game.hands, game.pile) == before

    @invariant()
    def there_are_always_five_cards_of_each_colour(self):
        game = self.game
        cards = Counter(card for heap in (game.pile, *game.hands, *game.laid) for card in heap)
        assert cards == dict.fromkeys(CAVE.colours, 5)
        assert cards.total() == 30

    @invariant()
    def there_is_no_pair_but_from_a_pile_of_one_colour(self):
        for player, hand in enumerate(self.game.hands):
            assert len(hand) == (1 if player == self.game.winner else 2)
            assert len(set(hand)) == len(hand) or player in self.excused

    @invariant()
    def only_legal_paths_are_offered_and_taken(self):
        game, at = self.game, "start"
        for turn in game.turns:
            assert is_legal(game.side, at, turn.roll, turn.path)
            at = turn.path[-1]
        assert all(is_legal(game.side, at, game.roll, move) for move in game.legal_moves())

    @invariant()
    def the_winner_is_who_has_six_cards(self):
        done = [player for player, laid in enumerate(self.game.laid) if len(laid) >= 6]
        assert done == ([] if running(self) else [self.game.winner])

    @invariant()
    def a_win_stays_reachable(self):
        game = copy.deepcopy(self.game, {id(self.game.board): self.game.board})
        game.turns = []
        while game.winner is None:
            assert len(game.turns) < 300
            if game.roll is None:
                game.roll_die()
            scoring = {f for f in self.burning if CAVE.fields[f].gem in game.hands[game.player]}
            move = max(game.legal_moves(), key=lambda move: move[-1] in scoring)
            game.move(move, move[-1] in self.burning)


TestRound = Round.TestCase
TestRound.settings = settings(max_examples=count(40, 1000), stateful_step_count=25)
