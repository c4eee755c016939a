"""The rules engine, one rule at a time."""

import copy
import random
from collections import Counter

import pytest

from edgar_hardware.errors import InputError
from edgar_sim.cave.file import load_cave
from edgar_workshop.game.rounds import draw_arrangement
from edgar_workshop.game.rules import DRAGON, RULES, Game, IllegalMove

CAVE = load_cave()


class LoadedDie(random.Random):
    def __init__(self, *rolls):
        super().__init__(0)
        self.rolls = list(rolls)

    def choice(self, faces):
        assert self.rolls[0] in faces
        return self.rolls.pop(0)


def rolled(*rolls, pile="red blue green white yellow purple red", side="light", players=2):
    game = Game(CAVE, side, players, LoadedDie(*rolls), pile.split())
    game.roll_die()
    return game


def state(game):
    return copy.deepcopy({key: value for key, value in vars(game).items() if key != "_rng"})


def test_the_die_has_the_faces_2_3_3_4_and_two_dragons():
    rng = random.Random(0)
    rolls = Counter(Game(CAVE, "light", 2, rng).roll_die() for _ in range(3000))
    assert {face: round(count / 500) for face, count in rolls.items()} == {
        2: 1, 3: 2, 4: 1, DRAGON: 2,
    }  # fmt: skip


@pytest.mark.parametrize("players", [0, 1, 5])
def test_two_to_four_may_play(players):
    with pytest.raises(InputError, match="2 to 4 players"):
        Game(CAVE, "light", players, random.Random(0))


def test_a_pair_at_the_deal_goes_under_the_pile():
    game = rolled(2, pile="red red red blue green white yellow")
    assert game.hands == [["red", "blue"], ["green", "white"]]
    assert list(game.pile) == ["yellow", "red", "red"]


def test_fire_on_a_held_colour_lays_it_down_and_a_drawn_pair_goes_under():
    game = rolled(2, pile="red blue green white blue yellow purple")
    turn = game.move(["start", "D5", "E6"], fire=True)
    assert (turn.player, turn.hand, turn.laid) == (0, ("red", "blue"), "red")
    assert (game.hands[0], game.laid[0]) == (["blue", "yellow"], ["red"])
    assert (list(game.pile), game.at, game.player) == (["purple", "blue"], "E6", 1)


@pytest.mark.parametrize(("goal", "fire"), [("E6", False), ("C5", True)])
def test_no_card_without_both_fire_and_the_colour(goal, fire):
    game = rolled(2)
    assert game.move(["start", "D5", goal], fire).laid is None
    assert (game.hands[0], game.laid[0], game.player) == (["red", "blue"], [], 1)


def test_the_start_field_counts_as_a_step_and_may_be_ended_on():
    game = rolled(DRAGON, 2, 2)
    game.move(["start", "D5"], fire=False)
    game.roll_die()
    game.move(["D5", "start", "C2"], fire=False)
    game.roll_die()
    assert ("C2", "start", "E3") in game.legal_moves()
    game = rolled(DRAGON, 2)
    game.move(["start", "E6"], fire=False)
    game.roll_die()
    assert game.move(["E6", "D5", "start"], fire=True).laid is None


def test_a_pile_of_one_colour_leaves_a_pair_that_is_laid_one_card_a_turn():
    game = rolled(*[DRAGON] * 3, pile="red blue green white blue blue blue")
    game.move(["start", "E6"], fire=True)
    assert (game.hands[0], list(game.pile)) == (["blue", "blue"], ["blue", "blue"])
    game.roll_die()
    game.move(["E6", "A1"], fire=False)
    game.roll_die()
    game.move(["A1", "B4"], fire=True)
    assert (game.laid[0], game.hands[0], game.player) == (["red", "blue"], ["blue", "blue"], 1)


def test_the_sixth_card_wins_at_once():
    game = Game(CAVE, "dark", 3, LoadedDie(*[DRAGON] * 16))
    while game.winner is None:
        game.roll_die()
        move = next(m for m in game.legal_moves() if CAVE.fields[m[1]].gem in game.view().hand)
        game.move(move, fire=True)
    assert (game.winner, [len(laid) for laid in game.laid]) == (0, [6, 5, 5])
    assert len(game.hands[0]) == 1
    for late in (game.roll_die, game.view, lambda: game.move(move, fire=True)):
        with pytest.raises(IllegalMove, match="round is over"):
            late()


@pytest.mark.parametrize(
    ("roll", "path", "rule"),
    [
        (2, [], "origin"),
        (2, ["D5", "E6", "F6"], "origin"),
        (2, ["start", "D5", "Z9"], "field"),
        (2, ["start", "D5"], "count"),
        (2, ["start", "D5", "E6", "F6"], "count"),
        (2, ["start", "D5", "F6"], "path"),
        (2, ["start", "B4", "C5"], "path"),  # on the light side only
        (2, ["start", "D5", "start"], "twice"),
        (3, ["start", "D5", "E6", "D5"], "twice"),
        (DRAGON, ["start"], "flight"),
        (DRAGON, ["start", "start"], "flight"),
        (DRAGON, ["start", "D5", "E6"], "flight"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(roll, path, rule):
    game = rolled(roll, side="dark")
    before = state(game)
    with pytest.raises(IllegalMove, match=RULES[rule]) as refusal:
        game.move(path, fire=True)
    assert refusal.value.rule == rule
    assert state(game) == before


def test_a_flight_ends_neither_where_it_began_nor_on_the_start():
    game = rolled(DRAGON, DRAGON)
    game.move(["start", "A1"], fire=False)
    game.roll_die()
    assert {goal for _, goal in game.legal_moves()} == set(CAVE.fields) - {"start", "A1"}
    for goal in ("A1", "start"):
        with pytest.raises(IllegalMove, match="a flight"):
            game.move(["A1", goal], fire=False)


def test_a_turn_is_one_roll_and_then_one_move():
    game = rolled(2)
    with pytest.raises(IllegalMove, match="one roll"):
        game.roll_die()
    game.move(["start", "D5", "E6"], fire=False)
    assert game.legal_moves() == []
    with pytest.raises(IllegalMove, match="roll the die"):
        game.move(["E6", "F6", "F5"], fire=False)


def test_engine_and_view_hold_no_plates_and_the_view_no_other_hand():
    game = rolled(2)
    assert game.board.plates == {}
    assert vars(game.view()) == {
        "board": game.board,
        "hand": ("red", "blue"),
        "roll": 2,
        "moves": tuple(CAVE.walks("light", "start", 2)),
    }


def test_in_another_round_other_fields_burn():
    rng = random.Random(0)
    for previous in CAVE.arrangements():
        patterns = {CAVE.burning(draw_arrangement(CAVE, rng, previous)) for _ in range(20)}
        assert CAVE.burning(previous) not in patterns
        assert len(patterns) > 5
