"""Rounds at the table, through the messages that a page sends and gets."""

import json
from dataclasses import replace

import pytest

from edgar_sim.cave.file import load_cave
from edgar_workshop.game.bots import RandomBot
from edgar_workshop.table.pictures import describe, pictures
from edgar_workshop.table.room import Room
from tests.support.table import Guest, best_move
from tests.support.tiers import count, sample

CAVE = load_cave()


@pytest.fixture
def guest():
    return Guest(Room(CAVE, seed=1))


def burning(guest):
    return CAVE.burning(guest.room.arrangement)


def roll_towards_fire(guest):
    return guest.roll_until(lambda move: move[-1] in burning(guest))


@pytest.mark.slow
@pytest.mark.parametrize("side", sample(["light", "dark"], "dark"))
def test_bots_alone_play_to_a_win_and_another_round_has_other_fires(guest, side):
    guest.start("memory", None, "memory", side=side)
    for laid in guest.room.round.game.laid:
        laid.extend(CAVE.colours[: count(4, 0)])  # a head start saves time
    while guest.round["phase"] != "won":
        assert guest.round["hand"] is None
        guest.wait_for("result")
        assert guest.round["result"]["fire"] == (guest.round["trail"][0] in burning(guest))
        guest.wait_for("roll", "won")
    assert len(guest.round["seats"][guest.round["mover"]]["laid"]) == 6
    before = burning(guest)
    assert guest.say("again") is None
    assert burning(guest) != before
    assert (guest.round["side"], guest.round["turn"], guest.frame["on"]) == (side, 0, True)
    assert [seat["chair"] for seat in guest.round["seats"]] == [0, 2]


@pytest.mark.slow
def test_bots_learn_from_peoples_moves_and_a_switched_off_edgar_teaches_nothing_false(monkeypatch):
    seen = []
    monkeypatch.setattr(RandomBot, "see", lambda _, sightings: seen.extend(sightings))
    guest = Guest(Room(CAVE, seed=1))
    guest.start("person", "person", "random")
    for _ in range(count(3, 8)):
        while guest.round["mover"] == 2 or guest.round["phase"] != "roll":
            guest.wait(200)
        guest.roll()
        guest.push(best_move(guest.room))
        while guest.round["phase"] == "move":
            for on, ms in ((False, 200), (True, 560)):
                guest.say("switch", on=on)
                guest.wait(ms)
        assert seen
    assert {sighting.fire for sighting in seen} == {True, False}
    assert all(sighting.fire == bool(sighting.fields & burning(guest)) for sighting in seen)


def test_the_flame_pin_decides_and_not_the_plates(guest):
    guest.start("person", "person")
    move = roll_towards_fire(guest)
    guest.room.round.figure.scene.set_fault("sensor-open")
    guest.push(move)
    guest.wait_for("result")
    assert guest.round["result"] == {"fire": False, "laid": None}


def test_a_passing_fire_is_seen_and_heard_but_does_not_count(guest):
    def passing(move):
        return [field in burning(guest) for field in (move[0], *move[-2:])] == [False, True, False]

    guest.start("person", "person")
    move = guest.roll_until(passing)
    since = len(guest.heard)
    guest.push(move)
    guest.wait_for("result")
    assert len({frame["flame"] for frame in guest.frames(since)}) > 3  # it flickers
    assert any(frame["sound"] for frame in guest.frames(since))
    assert (guest.frame["flame"], guest.round["result"]["fire"]) == (0, False)


def test_nothing_happens_until_edgar_is_switched_on(guest):
    guest.say("start", side="light", seats=["memory", "person"])
    guest.wait(3000)
    assert (guest.round["phase"], guest.frame["on"]) == ("roll", False)
    assert guest.say("roll") == "switch Edgar on first"


@pytest.mark.parametrize("off_after_ms", [100, None])
def test_switching_off_pauses_a_move_and_cannot_hide_a_fire(guest, off_after_ms):
    guest.start("person", "person")
    move = roll_towards_fire(guest)
    guest.push(move)
    if off_after_ms:
        guest.wait(off_after_ms)
    else:
        while guest.frame["at_mm"] != [*CAVE.fields[move[-1]].at_mm, 0]:
            guest.room.advance(1)
    guest.say("switch", on=False)
    where = guest.frame["at_mm"]
    guest.wait(3000)
    assert (guest.round["phase"], guest.frame["at_mm"], guest.frame["flame"]) == ("move", where, 0)
    guest.say("switch", on=True)
    guest.wait_for("result")
    assert guest.round["result"]["fire"]


def test_cards_are_sent_only_to_the_page_that_asked_and_only_in_that_turn(guest):
    onlooker = Guest(guest.room)
    guest.start("person", "person", "random")
    assert (guest.round["hand"], guest.say("reveal")) == (None, None)
    assert guest.round["hand"] == {"player": 0, "cards": guest.room.round.game.hands[0]}
    latecomer = Guest(guest.room)
    for _ in range(2):
        guest.roll()
        guest.finish_move()
        assert guest.say("reveal") == "there are no cards to show now"
    guest.wait_for("move")
    assert guest.say("reveal") == "there are no cards to show now"
    for page in (guest, onlooker, latecomer):
        rounds = [news["round"] for news in page.heard if news.get("round")]
        assert {now["mover"] for now in rounds} == {0, 1, 2}
        shown = {(now["turn"], now["hand"]["player"]) for now in rounds if now["hand"]}
        assert shown == ({(0, 0)} if page is guest else set())
        for now in rounds:
            rest = json.dumps({**now, "hand": None, "seats": None, "result": None})
            assert not any(colour in rest for colour in CAVE.colours)


def test_another_round_has_the_seats_that_were_chosen_since_the_win(guest):
    guest.start("person", "person")
    guest.roll()
    guest.finish_move()
    guest.room.round.game.winner = 0
    guest.wait_for("won")
    guest.say("prefer", side="dark", seats=["memory", "person", "person"])
    assert guest.say("again") is None
    kinds = [seat["kind"] for seat in guest.round["seats"]]
    assert (guest.round["side"], kinds) == ("dark", ["memory", "person", "person"])


def test_a_lone_person_needs_no_handover_and_cannot_play_for_a_bot(guest):
    guest.start("memory", "person")
    assert guest.say("roll") == "it is a bot's turn"
    guest.wait_for("result")
    guest.wait_for("roll")
    assert (guest.round["phase"], guest.round["mover"]) == ("roll", 1)
    assert {news["round"]["hand"]["player"] for news in guest.heard if news.get("round")} == {1}


def test_nothing_that_a_player_is_sent_depends_on_the_plates_until_edgar_meets_them():
    other = replace(CAVE, plates=dict(zip("ab", reversed(CAVE.plates.values()), strict=True)))
    guests = [Guest(Room(cave, seed=1)) for cave in (CAVE, other)]
    for guest in guests:
        maker = Guest(guest.room, "workbench")
        guest.start("person", "person")
        guest.roll()
        assert len(maker.latest["state"]["workbench"]["magnets_mm"]) == 8
    assert burning(guests[0]) != other.burning(guests[1].room.arrangement)
    assert guests[0].heard == guests[1].heard
    assert (describe(CAVE), pictures(CAVE)) == (describe(other), pictures(other))


def test_the_workbench_burns_over_its_magnets_and_leaves_the_round_alone(guest):
    guest.start("memory", "memory")
    guest.wait_for("move")
    before = guest.round
    guest.say("look", view="workbench")
    bench = guest.latest["state"]["workbench"]
    guest.say("tap", at_mm=bench["magnets_mm"][0])
    guest.wait(2000)
    _, field_mt, duty = guest.frame["samples"][-1]
    assert abs(field_mt) > bench["on_mt"] > bench["off_mt"] > 0
    assert duty == guest.frame["flame"] > 0
    guest.say("lift", on=True)
    guest.wait(400)
    assert guest.frame["flame"] == 0
    since = len(guest.heard)
    guest.say("look", view="game")
    assert guest.round == before
    guest.wait(200)
    assert not any("workbench" in news or "samples" in news for news in guest.heard[since:])


def test_the_workbench_shows_a_rounds_plates_only_when_it_is_won():
    def magnets(room):
        bench = Guest(room, "workbench").latest["state"]["workbench"]
        return {CAVE.gem_field_at(at) for at in bench["magnets_mm"]}

    one, other = guests = [Guest(Room(CAVE, seed)) for seed in (1, 2)]
    for guest in guests:
        guest.say("start")
    assert burning(one) != burning(other)
    assert magnets(one.room) == magnets(other.room)
    for guest in guests:
        guest.room.round.game.winner = 0
        assert magnets(guest.room) == burning(guest)


def test_each_plate_on_the_workbench_holds_its_own_magnets():
    for seed in range(6):
        bench = Guest(Room(CAVE, seed), "workbench").latest["state"]["workbench"]
        for number, plate in enumerate(bench["plates"]):
            xs, ys = zip(*plate["corners_mm"], strict=True)
            inside = [
                min(xs) < x < max(xs) and min(ys) < y < max(ys) for x, y in bench["magnets_mm"]
            ]
            assert inside == [n // 4 == number for n in range(8)]


def test_a_reload_resumes_in_the_middle_of_a_move_and_two_tabs_agree(guest):
    guest.start("person", "person")
    guest.place("start", 3)
    guest.point("tap", "E3")
    guest.room.leave(guest.visitor)
    guest.wait(1000)
    first, second = Guest(guest.room), Guest(guest.room)
    assert (first.round, first.frame["at_mm"]) == (guest.round, guest.frame["at_mm"])
    assert first.choice["counted"] == ["start", "E3"]
    second.finish_move()
    assert first.round == second.round
    assert "no tap" in first.point("tap", "F5")


def test_a_drag_belongs_to_the_page_that_took_edgar(guest):
    guest.start("person", "person")
    guest.place("start", 3)
    other = Guest(guest.room)
    guest.carry("start", "E3", "E4")
    other.point("drag", "A1")
    other.say("drop")
    guest.room.leave(other.visitor)
    Guest(guest.room)
    assert guest.choice["counted"] == ["start", "E3", "E4"]
    guest.point("drag", "F5")
    guest.say("drop")
    assert guest.path_taken() == ("start", "E3", "E4", "F5")


@pytest.mark.slow
@pytest.mark.soak_only
def test_edgar_stays_awake_through_a_long_think(guest):
    guest.start("person", "person")
    guest.push(roll_towards_fire(guest))
    guest.wait_for("result")
    guest.roll()
    for _ in range(11 * 60):
        guest.room.advance(125)
        assert guest.frame["flame"] > 0  # asleep, he would put it out


def test_all_pages_get_the_same_seats_language_and_sound(guest):
    other = Guest(guest.room, "away")
    for page, chair in ((guest, 2), (other, 2), (other, 0)):
        page.say("seat", chair=chair)
    other.say("prefer", side="dark", language="de")
    guest.say("prefer", muted=True)
    seats = ["random", "forgetful", "random", None]
    for page in (guest, other, Guest(guest.room)):
        preferences = page.latest["state"]["preferences"]
        assert preferences == {"side": "dark", "seats": seats, "language": "de", "muted": True}
    other.say("start")
    assert (guest.round["side"], [s["kind"] for s in guest.round["seats"]]) == ("dark", seats[:3])


def test_a_table_at_rest_sends_nothing(guest):
    guest.start("person", "person")
    since = len(guest.heard)
    guest.wait(2000)
    assert guest.heard[since:] == []


BAD_MESSAGES = [
    "",
    "[" * 2000,
    b"\xff\x00",
    "null",
    '{"do": "fly"}',
    '{"do": ["roll"]}',
    '{"do": "roll", "to": 4}',
    '{"do": "roll"}',
    '{"do": "again"}',
    '{"do": "seat", "chair": 4}',
    '{"do": "prefer", "language": "fr"}',
    '{"do": "prefer", "muted": true, "seats": ["wizard"]}',
    '{"do": "lift", "on": true}',
    '{"do": "switch", "on": "no"}',
    '{"do": "drag", "at_mm": [NaN, 0]}',
    '{"do": "drag", "at_mm": [1e999, 0]}',
    '{"do": "drag", "at_mm": [1]}',
    '{"do": "grab"}',
    '{"do": "start", "side": "top", "seats": ["person", "person"]}',
    '{"do": "start", "side": "dark", "seats": ["person", null]}',
    '{"do": "start", "side": "dark", "seats": ["person", "wizard"]}',
]


def test_a_bad_message_is_refused_and_changes_nothing(guest):
    guest.start("person", "person")
    guest.roll()
    before = guest.latest["state"], guest.frame, guest.room.arrangement
    for text in BAD_MESSAGES:
        since = len(guest.heard)
        guest.room.receive(guest.visitor, text)
        assert [news["type"] for news in guest.heard[since:]] == ["refused"], text
        guest.wait(100)
        assert (guest.latest["state"], guest.frame, guest.room.arrangement) == before, text
