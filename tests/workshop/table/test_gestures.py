"""Whatever a pointer does, Edgar makes one legal move and shows nothing else."""

import copy
import math
import random
from itertools import pairwise, product

import pytest

from edgar_sim.cave.file import load_cave
from edgar_sim.cave.playability import distance_to_path_mm
from edgar_sim.physics.envelope import FASTEST_TURNING_MM_S
from edgar_sim.physics.hand import CARRY_HEIGHT_MM
from edgar_workshop.game.rules import DIE, Game
from edgar_workshop.table.figure import STEP_MS
from edgar_workshop.table.gestures import Choice
from edgar_workshop.table.room import Room
from tests.support.child import HABITS, drags_along, on_edgar
from tests.support.table import Guest, best_move
from tests.support.tiers import count

CAVE = load_cave()
CENTRES = {name: field.at_mm for name, field in CAVE.fields.items()}


def seated(seed=1, side="light"):
    guest = Guest(Room(CAVE, seed))
    guest.start("person", "person", side=side)
    return guest


def fumble(guest, rng):
    x, y = CENTRES[
        rng.choice(rng.choice([guest.round["steps"] or ["start"], *[list(CENTRES)] * 3]))
    ]
    at_mm = rng.choice([(x + rng.gauss(0, 22), y + rng.gauss(0, 22))] * 5 + [(9000, -9000), None])
    guest.say(rng.choice(["drag", "drag", "drop", "tap"]), at_mm=at_mm)
    guest.wait(rng.choice([0, 8, 40, 200]))


@pytest.mark.parametrize("seed", range(count(2, 200)))
def test_a_wild_pointer_stays_on_the_paths_in_the_envelope_and_peeks_nowhere(seed):
    side, rng = ("light", "dark")[seed % 2], random.Random(seed)
    guest = seated(seed, side)
    for _ in range(5):
        roll = guest.roll()
        since = len(guest.heard)
        while guest.round["phase"] == "move" and guest.round["choice"]["routes"]:
            fumble(guest, rng)
        while guest.round["phase"] == "move":
            guest.wait(STEP_MS)
        turn = guest.room.round.game.turns[-1]
        assert turn.fire == (turn.path[-1] in CAVE.burning(guest.room.arrangement))
        spots = [frame["at_mm"] for frame in guest.frames(since)]
        assert max(map(math.dist, spots, spots[1:])) <= FASTEST_TURNING_MM_S * STEP_MS / 1000
        low = [(x, y) for x, y, lift_mm in spots if lift_mm < CARRY_HEIGHT_MM]
        near = {name for name in CENTRES for at in low if math.dist(at, CENTRES[name]) < 19.9}
        assert near | {"start"} == {*turn.path, "start"}  # the start field hides nothing
        assert all(CENTRES[name] in low for name in turn.path[1:])
        if roll != "dragon":
            paths = [(CENTRES[a], CENTRES[b]) for a, b in CAVE.paths[side]]
            assert len(low) == len(spots)
            assert all(min(distance_to_path_mm(at, *path) for path in paths) < 0.02 for at in low)


@pytest.mark.parametrize("flying", [False, True])
def test_a_drag_that_is_given_up_spends_nothing(flying):
    guest = seated()
    guest.roll_until(lambda now: (now["roll"] == "dragon") == flying)
    before = guest.round
    x, y = CENTRES[before["trail"][0]]
    for field in before["routes"][0]:
        guest.say("drag", at_mm=CENTRES[field])
        guest.wait(600)
    guest.say("look", view="game")  # as when the tab was hidden with a finger down
    guest.wait(2500)
    assert (guest.frame["at_mm"], guest.round) == ([x, y, 0], before)


def test_a_tap_takes_the_shortest_route_and_a_drag_any_other():
    def length_mm(route):
        return sum(math.dist(CENTRES[a], CENTRES[b]) for a, b in pairwise(route))

    def detours(now):
        tapped_mm = {route[-1]: length_mm(route) for route in now["routes"]}
        walks = [] if now["roll"] == "dragon" else CAVE.walks("light", now["trail"][0], now["roll"])
        assert all(length_mm(walk) >= tapped_mm[walk[-1]] for walk in walks)
        return [walk for walk in walks if length_mm(walk) > tapped_mm[walk[-1]]]

    guest = seated()
    guest.roll_until(detours)
    detour = detours(guest.round)[0]
    for name in detour:
        guest.say("drag", at_mm=CENTRES[name])
    guest.say("drop", at_mm=CENTRES[detour[-1]])
    guest.wait_for("result")
    assert guest.room.round.game.turns[-1].path == detour


def standing(field, roll):
    guest = seated()
    guest.place(field, roll)
    return guest


def near(field, x_mm=0, y_mm=0):
    return CENTRES[field][0] + x_mm, CENTRES[field][1] + y_mm


def goals(guest):
    return {route[-1] for route in guest.round["choice"]["routes"]}


def drag(guest, *points_mm, held_mm=(0, 0), speed_mm_s=200):
    for a, b in pairwise(points_mm):
        steps = math.ceil(math.dist(a, b) / 4)
        for n in range(1, steps + 1):
            x, y = (start + (end - start) * n / steps for start, end in zip(a, b, strict=True))
            hold = {"at_mm": (x - held_mm[0], y - held_mm[1]), "finger_mm": (x, y)}
            guest.say("drag", **hold)
            guest.wait(4000 // speed_mm_s)
    return hold


def test_a_tap_on_the_near_edge_of_a_lit_neighbour_goes_to_that_goal():
    guest = standing("C6", 2)
    guest.say("tap", at_mm=near("B6", x_mm=17))
    assert guest.path_taken() == ("C6", "C5", "B6")


def test_a_straight_drag_to_a_lit_neighbour_goes_to_that_goal():
    guest = standing("C6", 3)
    guest.say("drop", **drag(guest, near("C6"), near("C5")))
    assert guest.path_taken()[-1] == "C5"


@pytest.mark.parametrize("pause_ms", [200, 1800])
def test_counting_over_a_lit_field_ends_where_the_count_ends(pause_ms):
    guest = standing("C5", 2)
    assert {"C6", "E6"} <= goals(guest)
    guest.say("tap", at_mm=near("C6"))
    guest.wait(pause_ms)
    guest.say("tap", at_mm=near("E6"))
    assert guest.path_taken() == ("C5", "C6", "E6")


@pytest.mark.parametrize("side", ["light", "dark"])
def test_every_legal_route_is_taken_as_it_was_dragged_wherever_edgar_was_taken(side):
    rng, game = random.Random(side), Game(CAVE, side, 2, random.Random(0))
    for game.at, game.roll in product(CENTRES, dict.fromkeys(DIE)):
        fresh = Choice(game.view())
        for move in game.legal_moves() * count(1, 50):
            choice, [(_, points_mm)] = copy.copy(fresh), drags_along(rng, CAVE, move, [])
            for finger_mm in (on_edgar(rng, near(game.at)), *points_mm[1:]):
                choice.drag(finger_mm)
                choice.tick(rng.choice([0, 16, 600, 5000]))
                assert (choice.trail, choice.goal) == (move[:1], None)
            choice.drop(points_mm[-1])
            assert choice.trail == move


def test_taken_by_the_middle_of_his_picture_he_ends_under_the_finger():
    guest, route = standing("start", 3), ("start", "E3", "E4", "F5")
    points_mm = [near("start", -23, 14), *map(near, route[1:])]
    guest.say("drop", **drag(guest, *points_mm, held_mm=(-23, 14)))
    assert guest.path_taken() == route


def test_a_finger_that_rests_on_a_lit_field_chooses_nothing_and_calls_off_a_tap():
    guest = standing("C5", 2)
    guest.say("tap", at_mm=near("E4"))
    drag(guest, near("C5"), near("C6"))
    assert "C6" in goals(guest)
    guest.wait(3000)
    guest.say("drop", **drag(guest, near("C6"), near("E6")))
    assert guest.path_taken() == ("C5", "C6", "E6")


@pytest.mark.parametrize("aiming_mm", [(0, 0), (8, 20)], ids=["with the finger", "with Edgar"])
def test_held_by_the_head_he_follows_the_route(aiming_mm):
    guest, route = standing("A1", 3), ("A1", "A2", "B3", "C2")
    points_mm = [near("A1", 8, 20), *(near(field, *aiming_mm) for field in route[1:])]
    guest.say("drop", **drag(guest, *points_mm, held_mm=(8, 20)))
    assert guest.path_taken() == route


@pytest.mark.slow
@pytest.mark.parametrize("roll", [3, "dragon"])
def test_a_goal_can_be_changed_until_a_field_is_revealed(roll):
    for pause_ms, end in ((700, "F1"), (1700, "A6")):
        guest = standing("start", roll)
        guest.say("tap", at_mm=near("A6"))
        guest.wait(pause_ms)
        refused = guest.say("tap", at_mm=near("F1"))
        assert (guest.path_taken()[-1], bool(refused)) == (end, end == "A6")


def test_a_step_onto_the_start_field_reveals_nothing_and_can_be_taken_back():
    guest = standing("D5", 2)
    before = goals(guest)
    guest.say("tap", at_mm=near("C2"))
    while guest.frame["at_mm"] != [0, 0, 0]:
        guest.wait(STEP_MS)
    assert goals(guest) == before
    guest.say("tap", at_mm=near("F6"))
    assert guest.path_taken() == ("D5", "E6", "F6")


def test_a_tap_on_nothing_is_answered_and_leaves_the_goal_alone():
    guest = standing("start", 2)
    guest.say("tap", at_mm=near("A5"))
    for at_mm in (near("E3"), (-96, 0), (9000, 0)):
        assert guest.say("tap", at_mm=at_mm) == "no legal move goes there"
    assert guest.path_taken()[-1] == "A5"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(count(4, 300)))
def test_an_impatient_child_reaches_the_goal_it_meant_in_every_turn(seed):
    rng = random.Random(seed)
    guest = seated(seed, ("light", "dark")[seed % 2])
    game = guest.room.round.game
    while game.winner is None:
        guest.roll()
        move = best_move(guest.room) if rng.random() < 0.7 else rng.choice(game.legal_moves())
        habit = rng.choice(HABITS)
        for pause_s, (first, *rest) in habit(rng, CAVE, move, game.legal_moves()):
            guest.wait(round(pause_s * 1000))
            if rest:
                held_mm = [mm - edgar_mm for mm, edgar_mm in zip(first, near(move[0]), strict=True)]
                speed_mm_s = rng.choice([60, 200, 500])
                guest.say(
                    "drop", **drag(guest, first, *rest, held_mm=held_mm, speed_mm_s=speed_mm_s)
                )
            else:
                guest.say("tap", at_mm=first)
        if guest.round["phase"] == "move":
            guest.wait_for("result")
        assert game.turns[-1].path[-1] == move[-1], (habit.__name__, move)
