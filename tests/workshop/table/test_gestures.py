"""Whatever a pointer does, Edgar makes one legal move and shows nothing else."""

import copy
import math
import random
from contextlib import suppress
from itertools import pairwise, product

import pytest

from edgar_hardware.errors import InputError
from edgar_sim.cave.file import load_cave
from edgar_sim.cave.playability import distance_to_path_mm
from edgar_sim.physics.envelope import FASTEST_TURNING_MM_S
from edgar_sim.physics.hand import CARRY_HEIGHT_MM
from edgar_workshop.game.rules import DIE, Game
from edgar_workshop.table.figure import STEP_MS
from edgar_workshop.table.gestures import SLIP_MM, Choice
from edgar_workshop.table.room import Room
from tests.support.child import HABITS, near, on_edgar, wobbly
from tests.support.table import Guest
from tests.support.tiers import count

pytestmark = pytest.mark.slow

CAVE = load_cave()
CENTRES = {name: field.at_mm for name, field in CAVE.fields.items()}
SIDES = ["light", "dark"]
LONG_MS = 10_000


def beside(field, x_mm=0, y_mm=0):
    return CENTRES[field][0] + x_mm, CENTRES[field][1] + y_mm


def view_from(field, roll, side="light"):
    game = Game(CAVE, side, 2, random.Random(0))
    game.at, game.roll = field, roll
    return game.view()


def every_turn(side):
    """The legal moves and a fresh choice, for each field and roll."""
    for field, roll in product(CENTRES, dict.fromkeys(DIE)):
        view = view_from(field, roll, side)
        yield view.moves, Choice(view)


def carried(fresh, grip_mm, *points_mm):
    choice = copy.copy(fresh)
    choice.grab(grip_mm)
    for finger_mm in points_mm:
        choice.drag(finger_mm)
    return choice


def steadily(*corners_mm):
    """A point for every few millimetres."""
    points_mm = [corners_mm[0]]
    for (x, y), (to_x, to_y) in pairwise(corners_mm):
        points_mm += [(x + (to_x - x) * n / 20, y + (to_y - y) * n / 20) for n in range(1, 21)]
    return points_mm


def let_go(choice):
    """The move that is made, or the reason why there is none."""
    with suppress(InputError):
        choice.drop()
    choice.tick(LONG_MS)
    assert (len(choice.trail) == 1) == bool(choice.refusal)
    return choice.refusal or choice.trail


@pytest.mark.parametrize("side", SIDES)
def test_every_legal_route_is_taken_as_it_was_dragged_wherever_edgar_was_taken(side):
    rng = random.Random(side)
    for moves, fresh in every_turn(side):
        for move in moves * count(1, 50):
            grip_mm = on_edgar(rng, CENTRES[move[0]])
            _, *points_mm = wobbly(rng, [CENTRES[field] for field in move])
            choice = carried(fresh, grip_mm)
            if any(math.dist(grip_mm, CENTRES[field]) < SLIP_MM + 5 for field in move[1:]):
                points_mm.insert(0, CENTRES[move[0]])  # or that field would look like a slip
            for finger_mm in points_mm:
                choice.drag(finger_mm)
                choice.tick(rng.choice([0, 16, 600, 5000]))
                assert choice.trail == move[:1]
            assert (choice.counted, choice.way, let_go(choice)) == (move, move, move)


@pytest.mark.parametrize("side", SIDES)
def test_no_slip_of_a_finger_on_edgar_makes_a_move(side):
    rng = random.Random(side)
    for moves, fresh in every_turn(side):
        for _ in range(count(20, 1000)):
            grip_mm = on_edgar(rng, CENTRES[moves[0][0]])
            slip_mm = [near(rng, grip_mm, 19) for _ in range(3)]
            assert let_go(carried(fresh, grip_mm, *slip_mm)) == "notOnGoal"


@pytest.mark.parametrize("side", SIDES)
def test_letting_go_does_what_was_shown_however_the_finger_wanders_and_overshoots(side):
    rng, outcomes = random.Random(side), set()
    for moves, fresh in every_turn(side):
        for _ in range(count(8, 400)):
            route = rng.choice(moves)
            fields = list(route[1 : rng.choice([-1, None, None])])
            if not fields or rng.random() < 0.5:
                fields.append(rng.choice(sorted(CAVE.neighbours[side][route[-1]])))
            corners_mm = [near(rng, CENTRES[field], rng.choice([5, 35])) for field in fields]
            points_mm = wobbly(rng, [on_edgar(rng, CENTRES[route[0]]), *corners_mm])
            choice = carried(fresh, *points_mm)
            shown, outcome = choice.way, let_go(choice)
            if shown:
                assert outcome == shown
                assert shown in moves
                assert math.dist(points_mm[-1], CENTRES[shown[-1]]) < 22
            else:
                outcomes.add(outcome)
    assert outcomes == {"tooShort", "tooFar", "notOnGoal"}


@pytest.mark.parametrize("side", SIDES)
def test_after_any_taps_edgar_goes_the_way_that_was_shown_or_waits(side):
    rng = random.Random(side)
    for moves, fresh in every_turn(side):
        for _ in range(count(8, 400)):
            choice = copy.copy(fresh)
            for field in [*rng.choice(moves)[1:], *rng.choice(moves)][: rng.randint(1, 6)]:
                choice.tick(rng.choice([100, 700, 1500]))
                with suppress(InputError):
                    choice.tap(near(rng, CENTRES[field], 30))
            shown = choice.way
            choice.tick(LONG_MS)
            assert choice.trail == (shown or moves[0][:1])


@pytest.mark.parametrize("side", SIDES)
def test_an_impatient_child_reaches_the_goal_that_it_meant(side):
    rng = random.Random(side)
    for (moves, fresh), habit, _ in product(every_turn(side), HABITS, range(count(1, 100))):
        choice, move = copy.copy(fresh), rng.choice(moves)
        for pause_s, (first, *rest) in habit(rng, CAVE, move, moves):
            choice.tick(round(pause_s * 1000))
            if choice.complete and not choice.wait_ms:
                choice.bind()  # sooner than Edgar ever does
            with suppress(InputError):
                if rest:
                    choice = carried(choice, first, *rest)
                    choice.drop()
                else:
                    choice.tap(first)
        choice.tick(LONG_MS)
        assert choice.trail[-1] == move[-1], (habit.__name__, move)


@pytest.mark.parametrize(
    ("start", "roll", "fields", "outcome"),
    [
        ("C6", 3, ["B6", "A5", "A3", "A2"], "tooFar"),
        ("F2", 3, ["F1"], "tooShort"),
        ("F2", "dragon", ["start"], "notOnGoal"),
        ("C6", 3, ["C5"], ("C6", "E6", "D5", "C5")),
    ],
)
def test_a_drag_ends_on_a_lit_field_or_says_why_not(start, roll, fields, outcome):
    points_mm = steadily(*map(beside, [start, *fields]))
    assert let_go(carried(Choice(view_from(start, roll)), *points_mm)) == outcome


@pytest.mark.parametrize("wing_mm", [(-30, -14), (-38, -4), (-42, -14), (-25, 4)])
def test_the_field_under_his_wing_is_not_counted(wing_mm):
    points_mm = steadily(beside("B6", *wing_mm), beside("A5"), beside("A3"))
    choice = carried(Choice(view_from("B6", 3)), *points_mm)
    assert choice.counted == ("B6", "A5", "A3")
    choice.drag(beside("A2"))
    assert let_go(choice) == ("B6", "A5", "A3", "A2")


def test_a_count_waits_on_a_lit_field_until_it_goes_on_or_that_is_tapped_again():
    counting = Choice(view_from("F2", 3))
    for field in ("F1", "E1", "E1"):
        counting.tap(beside(field))
    counting.tick(LONG_MS)
    assert (counting.counted, counting.way) == (("F2", "F1", "E1"), None)
    for field, move in (("D1", ("F2", "F1", "E1", "D1")), ("E1", ("F2", "E3", "D2", "E1"))):
        choice = copy.copy(counting)
        choice.tap(beside(field))
        assert choice.trail == move


def test_a_tap_takes_the_shortest_route():
    def length_mm(route):
        return sum(math.dist(CENTRES[a], CENTRES[b]) for a, b in pairwise(route))

    for moves, fresh in every_turn("light"):
        for move in moves:
            choice = copy.copy(fresh)
            choice.tap(near(random.Random(0), CENTRES[move[-1]], 17))
            assert choice.way[-1] == move[-1]
            assert length_mm(choice.way) <= length_mm(move)


def seated(seed=1, side="light"):
    guest = Guest(Room(CAVE, seed))
    guest.start("person", "person", side=side)
    return guest


def standing(field, roll):
    guest = seated()
    guest.place(field, roll)
    return guest


def fumble(guest, rng):
    fields = rng.choice([guest.choice["steps"] or ["start"], *[list(CENTRES)] * 3])
    x, y = CENTRES[rng.choice(fields)]
    at_mm = rng.choice([(x + rng.gauss(0, 22), y + rng.gauss(0, 22))] * 5 + [(9000, -9000)])
    do = rng.choice(["grab", "drag", "drag", "drop", "cancel", "tap"])
    guest.say(do) if do in ("drop", "cancel") else guest.point(do, at_mm)
    guest.wait(rng.choice([0, 8, 40, 200, 900]), steps_a_frame=1)


@pytest.mark.parametrize("seed", range(count(2, 200)))
def test_a_wild_pointer_stays_on_the_paths_in_the_envelope_and_peeks_nowhere(seed):
    side, rng = SIDES[seed % 2], random.Random(seed)
    guest = seated(seed, side)
    for roll in (3, "dragon", 2, 4, "dragon")[: count(2, 5)]:
        guest.place(guest.room.round.game.at, roll)
        since = len(guest.heard)
        while guest.round["phase"] == "move" and guest.choice["goals"]:
            fumble(guest, rng)
        while guest.round["phase"] == "move":
            guest.wait(STEP_MS)
        turn = guest.room.round.game.turns[-1]
        assert turn.fire == (turn.path[-1] in CAVE.burning(guest.room.arrangement))
        spots = [frame["at_mm"] for frame in guest.frames(since)]
        assert max(map(math.dist, spots, spots[1:])) <= FASTEST_TURNING_MM_S * STEP_MS / 1000
        low = [(x, y) for x, y, lift_mm in spots if lift_mm < CARRY_HEIGHT_MM]
        sensed = {name for name in CENTRES for at in low if math.dist(at, CENTRES[name]) < 19.9}
        assert sensed | {"start"} == {*turn.path, "start"}  # the start field hides nothing
        assert all(CENTRES[name] in low for name in turn.path[1:])
        if roll != "dragon":
            paths = [(CENTRES[a], CENTRES[b]) for a, b in CAVE.paths[side]]
            assert len(low) == len(spots)
            assert all(min(distance_to_path_mm(at, *path) for path in paths) < 0.02 for at in low)


@pytest.mark.parametrize("roll", [3, "dragon"])
@pytest.mark.parametrize("loss", [{"do": "cancel"}, {"do": "look", "view": "game"}], ids=str)
def test_a_drag_whose_finger_is_lost_spends_nothing(roll, loss):
    guest = standing("start", roll)
    before = guest.round
    guest.carry(*guest.moves[0])
    guest.say(**loss)
    guest.say("drop")
    guest.wait(1000)
    assert (guest.frame["at_mm"], guest.round) == ([0, 0, 0], before)


@pytest.mark.parametrize("pause_ms", [200, 1800])
def test_counting_over_a_lit_field_ends_where_the_count_ends(pause_ms):
    guest = standing("C5", 2)
    guest.point("tap", "C6")
    assert (guest.choice["counted"], guest.choice["way"]) == (["C5", "C6"], ["C5", "B6", "C6"])
    guest.wait(pause_ms)
    guest.point("tap", "E6")
    assert guest.path_taken() == ("C5", "C6", "E6")


def test_a_finger_that_rests_on_a_lit_field_chooses_nothing_and_calls_off_a_tap():
    guest = standing("C5", 2)
    guest.point("tap", "E4")
    guest.carry("C5", "C6")
    guest.wait(3000)
    guest.point("drag", "E6")
    guest.say("drop")
    assert guest.path_taken() == ("C5", "C6", "E6")


def test_held_by_the_head_he_follows_the_route_whether_finger_or_feet_are_aimed():
    route = ("A1", "A2", "B3", "C2")
    for aiming_mm in ((0, 0), (8, 20)):
        points_mm = steadily(beside("A1", 8, 20), *(beside(f, *aiming_mm) for f in route[1:]))
        assert let_go(carried(Choice(view_from("A1", 3)), *points_mm)) == route


@pytest.mark.parametrize(("roll", "too_late_ms"), [(3, 1700), ("dragon", 1000)])
def test_a_goal_can_be_changed_until_a_field_is_revealed(roll, too_late_ms):
    for pause_ms, end, refusal in ((700, "F1", None), (too_late_ms, "A6", "onHisWay")):
        guest = standing("start", roll)
        guest.point("tap", "A6")
        guest.wait(pause_ms)
        assert guest.point("tap", "F1") == refusal
        assert guest.path_taken()[-1] == end


def test_a_step_onto_the_start_field_reveals_nothing_and_can_be_taken_back():
    guest = standing("D5", 2)
    before = guest.choice["goals"]
    guest.point("tap", "C2")
    while guest.frame["at_mm"] != [0, 0, 0]:
        guest.wait(STEP_MS)
    assert guest.choice["goals"] == before
    guest.point("tap", "F6")
    assert guest.path_taken() == ("D5", "E6", "F6")


def test_a_tap_on_nothing_is_answered_and_leaves_the_goal_alone():
    guest = standing("start", 2)
    assert guest.point("tap", "A1") == "outOfReach"
    guest.point("tap", "A5")
    for place in ("E3", (-96, 0), (9000, 0)):
        assert guest.point("tap", place) == "onHisWay"
    assert guest.path_taken()[-1] == "A5"
