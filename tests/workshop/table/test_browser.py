"""The table in Chromium, played with mouse, touch and keyboard."""

import json
import math
import random
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.support.browser import DIE, LAPTOP, PHONE, SEAT, TABLET
from tests.support.child import HABITS
from tests.support.tiers import count

pytestmark = [pytest.mark.browser, pytest.mark.slow]

FACES = "#hand img:not([alt=''])"
_FIELDS = "(all) => all.map((one) => one.dataset.field)"
_FINGERTIP = "hint.getAnimations()[0]?.effect.getKeyframes()[0].translate"


def follow_the_hand(table):
    tip = table.page.wait_for_function(f"() => {_FINGERTIP}").json_value()
    table.tap_pixel(tuple(map(float, tip.replace("px", "").split())))


def test_a_whole_game_with_the_mouse_and_then_another_round(tables):
    table = tables.open(LAPTOP)
    page, dragged = table.page, {}
    table.begin("person", "memory")
    table.game.laid[0].extend(table.room.cave.colours[: count(3, 0)])  # a head start saves time
    number = 0
    while table.wait_for_turn(number):
        table.roll()
        move = table.best_move()
        if move[-1] in table.burning:  # and so does a lucky card
            table.game.hands[0][0] = table.room.cave.fields[move[-1]].gem
        with table.time_stopped():
            if number % 4:
                table.tap(move[-1])
            else:
                table.drag([table.pixel(field) for field in move])
                dragged[number] = move
        number += 2
        table.wait_until(lambda due=number: len(table.game.turns) >= due or table.game.winner == 0)
        number = len(table.game.turns)
    turns = table.game.turns
    assert {number: turns[number].path for number in dragged} == dragged
    assert {turns[number].roll == "dragon" for number in dragged} == {True, False}
    assert [turn.fire for turn in turns] == [turn.path[-1] in table.burning for turn in turns]
    expect(page.locator("#caption")).to_contain_text(
        ("Fox wins!", "robot wins!")[table.game.winner]
    )
    expect(page.locator(".treasure img")).to_have_count(6)
    expect(page.locator("#others img")).to_have_count(len(table.game.laid[1 - table.game.winner]))

    shown = {float(text) ** 2 for text in page.evaluate("[...witnessed.flames]") if text}
    duties = {news["flame"] for news in map(json.loads, table.received) if news["type"] == "frame"}
    assert len(shown) > 10
    assert {round(duty, 6) for duty in shown} <= {round(duty, 6) for duty in duties}
    assert not any("magnet" in text for text in table.received)

    burned = table.burning
    for button in ("#to-setup", "#chairs button:nth-child(3)", "#to-game", "#again"):
        table.tap(button)
    expect(page.locator("#seats button")).to_have_count(3)
    expect(page.locator(DIE)).to_be_visible()
    expect(page.locator("#seats img")).to_have_count(0)
    assert table.burning != burned


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.soak_only
def test_two_impatient_children_lose_no_goal_and_open_no_cards_but_their_own(tables, seed):
    rng, table = random.Random(seed), tables.open((PHONE, TABLET)[seed % 2])
    page, cave, looked = table.page, table.room.cave, []
    table.begin("person", "person")
    game, habits = table.game, rng.sample(HABITS, len(HABITS))
    while game.winner is None and len(game.turns) < count(len(HABITS), 1000):
        number, chair = len(game.turns), game.player
        thumb = rng.random() < 0.5
        if thumb:
            table.down(table.pixel(rng.choice(["#hand", "#die", game.at, "A1"])), finger=1)
        seat = table.pixel(SEAT)
        table.tap_pixel(seat)
        table.tap_pixel(seat, after_s=0.15)
        expect(page.locator(FACES).last).to_have_attribute("alt", game.hands[chair][1])
        looked.append(chair)
        table.roll()
        table.tap("#die", after_s=0.2)
        move, habit = table.best_move(), habits[number % len(habits)]
        with table.time_stopped():
            for index, (pause_s, points) in enumerate(habit(rng, cave, move, game.legal_moves())):
                pixels = [table.pixel(point) for point in points]
                table.drag(pixels, after_s=pause_s if index else 1.1)
        table.wait_until(lambda number=number: len(game.turns) > number)
        assert game.turns[number].path[-1] == move[-1], habit.__name__

        table.wait_for_turn(number + 1)
        if thumb:
            table.up(finger=1)
        assert (table.game, game.roll, table.room.round.figure.on) == (game, None, True)
    assert (table.witnessed("hands"), table.witnessed("seenMoving")) == (looked, False)


def rhythm(rng):
    """Pauses in seconds: steady, from a rattle to a slow knock, or ragged."""
    usual_s, scatter = rng.choice([0.1, 0.3, 0.6, 0.9, 1.3, 3]), rng.choice([0, 0.8])
    while True:
        yield usual_s * rng.uniform(1 - scatter, 1 + scatter)


@pytest.mark.parametrize("seed", range(count(1, 20)))
def test_no_rhythm_stalls_the_die_or_plays_or_shows_the_next_players_turn(tables, seed):
    rng, table = random.Random(seed), tables.open(PHONE)
    table.begin("person", "person")
    table.roll()
    game = table.game
    for spot in rng.sample(["#die", "Enter", "#hand", "own seat"], 4):
        # After a second's pause, Enter on the focused animal is a press of the next player's.
        pauses_s = (min(s, 0.9) if spot == "Enter" else s for s in rhythm(rng))
        number = len(game.turns)
        own = f"#seats > :nth-child({game.player + 1})"
        pixel = table.pixel({"own seat": own, "Enter": "#die"}.get(spot, spot))

        def drum(for_s, spot=spot, pixel=pixel, pauses_s=pauses_s):
            until_s = table.now_s + for_s
            while table.now_s < until_s:
                pause_s = next(pauses_s)
                table.enter(pause_s) if spot == "Enter" else table.tap_pixel(pixel, pause_s)
            table.sync()

        goal = min(game.legal_moves(), key=lambda move: move[-1] in table.burning)[-1]
        with table.held_in("result"):
            table.tap(goal)
            table.page.wait_for_selector("#caption:has-text('fire'):not(:has-text('?'))")
            drum(0.7)
        table.wait_for_turn(number + 1)
        with table.time_stopped():
            if spot == "#die":
                drum(1.2)
                drum(0.1)
                assert game.roll is not None, spot
            drum(2.5)
            assert (game.roll is None) == (spot != "#die")
            assert table.room.round.as_json(None)["trail"] == (game.at,)
        if game.roll is None:
            table.roll()
    assert table.witnessed("hands") == []


def test_edgar_is_under_the_finger_wherever_it_takes_him_and_ends_where_it_lets_go(tables):
    table, facings, on_goals = tables.open(PHONE), set(), set()
    table.begin("person", "person")
    page, game, rng = table.page, table.game, random.Random(1)
    for number in range(count(3, 12)):
        table.roll()
        page.wait_for_selector("#edgar[data-walking=false]")
        facings.add(page.get_attribute("#edgar", "data-facing"))
        moves, box = game.legal_moves(), page.locator("#body .awake").bounding_box()
        rim = [
            (box["x"] + box["width"] * x, box["y"] + box["height"] * y)
            for x, y in product((0.02, 0.5, 0.98), repeat=2)
        ]
        goals = [table.pixel(goal) for goal in {move[-1] for move in moves}]
        away_px, grip = min((math.dist(at, goal), at) for at in rim for goal in goals)
        on_goals.add(away_px < box["width"] * 18 / 38)  # within the goal's ring
        move = rng.choice(moves)
        table.down(grip)
        for field in (move[0], *move):
            table.move(table.pixel(field))
        assert math.dist(table.pixel("#held image"), table.pixel(move[-1])) < 1
        table.up()
        table.wait_for_turn(number + 1)
        assert game.turns[number].path == move
    assert (facings, True in on_goals) == ({"1", "-1"}, True)


def test_cards_open_on_one_page_only_and_are_down_while_edgar_moves(tables):
    table = tables.open(TABLET)
    page = table.page
    table.begin("person", "person")
    other = tables.visit(page.url, table.room, LAPTOP)
    other.page.wait_for_selector(DIE)
    tip = page.wait_for_function(f"() => {_FINGERTIP}").json_value()
    tip_px = tuple(map(float, tip.replace("px", "").split()))
    assert math.dist(tip_px, table.pixel(f"{SEAT} .face")) < 2
    table.tap("#hand .face")
    expect(page.locator(FACES)).to_have_count(2)
    expect(page.locator("#lesson")).to_be_visible()
    expect(page.locator(".wanted")).to_have_count(8)
    table.roll()
    other.page.wait_for_selector(".goal", state="attached")
    move = table.best_move()
    other.tap(move[-1])
    table.wait_for_turn(1)
    assert (table.witnessed("hands"), other.witnessed("hands")) == ([0], [])
    assert table.witnessed("seenMoving") is False
    assert not any('"cards"' in text for text in other.received)
    assert page.locator(f"{FACES}, .wanted, #lesson img").count() == 0

    table.roll()
    table.clock.pace = 0
    for opener, close in [
        (SEAT, lambda: table.tap("#hand")),
        ("#hand", lambda: page.evaluate("runLongTimer()")),
        ("#hand", page.reload),
    ]:
        table.tap(opener)
        expect(page.locator(FACES)).to_have_count(2)
        close()
        page.wait_for_selector(".goal", state="attached")
        assert page.locator(FACES).count() == 0


@pytest.mark.soak_only
def test_the_hand_leads_to_a_gem_of_the_cards_and_the_result_stays_at_the_field(tables):
    table = tables.open(TABLET)
    page, fields, kinds = table.page, table.room.cave.fields, set()
    table.seat("person", "person")
    for then in ("#switch:visible", DIE):
        follow_the_hand(table)
        page.wait_for_selector(then)
    for number in range(20):
        for then in (FACES, ".goal"):
            follow_the_hand(table)
            page.wait_for_selector(then, state="attached")
        view = table.game.view()
        follow_the_hand(table)
        table.wait_for_turn(number + 1)
        turn = table.game.turns[number]
        possible = any(fields[move[-1]].gem in view.hand for move in view.moves)
        assert (fields[turn.path[-1]].gem in view.hand) == possible
        sign = page.locator("#blaze" if turn.fire else "#result circle")
        expect(sign).to_be_visible()
        expect(page.locator("#underfoot image")).to_be_visible()
        assert math.dist(table.pixel(turn.path[-1]), table.pixel("#underfoot image")) < 1
        kinds.add(turn.fire)
        if number >= 5 and len(kinds) == 2:
            break
    assert kinds == {True, False}


def test_no_repeated_tap_ends_a_round_and_every_tap_is_answered(tables):
    table = tables.open(PHONE)
    page = table.page
    table.begin("person", "person")
    game, ripples = table.game, table.witnessed("ripples")
    for place in ("start", (-20, 14), "A1", "#caption", "#seats"):
        table.tap(place)
    assert table.witnessed("ripples") == ripples + 5
    for button, panel in [
        ("#to-setup", "#setup"),
        ("#to-workbench", "#workbench"),
        ("#to-game", "#game"),
        ("#to-setup", "#setup"),
        ("#start", "#confirm"),
    ]:
        spot = table.pixel(button)
        table.tap_pixel(spot)
        page.wait_for_selector(panel)
        for _ in range(2):
            table.tap_pixel(spot, after_s=0.6)
        assert page.locator(panel).is_visible()
    follow_the_hand(table)
    page.wait_for_selector(DIE)
    assert table.game is game
    for button in ("#to-setup", "#start", "#end-round"):
        table.tap(button)
    table.wait_until(lambda: table.game is not game)


def test_no_slip_moves_edgar_and_paws_and_caption_tell_what_letting_go_does(tables):
    table = tables.open(PHONE)
    page, caption = table.page, table.page.locator("#caption")
    table.begin("person", "random")
    table.put("F6")
    table.roll("dragon")
    page.wait_for_selector("#edgar[data-walking=false]")
    x, y = table.pixel((80, 110))  # his wing, over the lit E6
    table.tap_pixel((x, y))
    table.drag([(x, y), (x - 12, y)])
    expect(caption).to_have_text("Take Edgar all the way to a lit field.")
    table.tap("A1")
    table.wait_for_turn(2)
    assert table.game.turns[0].path == ("F6", "A1")

    table.put("C6")
    table.roll(3)
    page.wait_for_selector("#edgar[data-walking=false]")
    table.down(table.pixel("C6"))
    table.move(table.pixel("B6"))
    for field, words, paws in [
        ("A5", "Let go: he follows the paws. Or push on.", "C5,B6,A5"),
        ("A3", "Let go, and Edgar goes there.", "B6,A5,A3"),
        ("A2", "Let go here, and Edgar goes back.", ""),
    ]:
        table.move(table.pixel(field))
        expect(caption).to_have_text(words)
        assert ",".join(page.eval_on_selector_all(".paw", _FIELDS)) == paws
    table.up()
    expect(caption).to_have_text("Too many fields. The die shows 3.")
    assert table.room.round.as_json(None)["trail"] == ("C6",)


def test_the_keyboard_alone_plays_counts_and_never_runs_on(tables):
    table = tables.open(LAPTOP)
    page, keys = table.page, table.page.keyboard
    table.seat("person", "random", "person")
    page.focus("#start")
    for selector in ("#start", "#switch", SEAT, "#die"):
        expect(page.locator(selector)).to_be_focused()
        table.enter()
    expect(page.locator("#caption")).to_have_text("Choose a field with the arrow keys.")
    table.enter()
    expect(page.locator("#die")).to_be_focused()
    keys.press("Shift+Tab")
    for faces in (0, 2, 0):
        table.enter()
        expect(page.locator(FACES)).to_have_count(faces)
        expect(page.locator("#hand")).to_be_focused()
    reached = set()
    for key in ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"):
        keys.press(key)
        reached.add(page.locator("#play :focus").get_attribute("aria-label"))
    assert len(reached) > 2
    move = table.game.legal_moves()[-1]
    with table.time_stopped():
        for taken, field in enumerate(move[1:], 1):
            page.focus(f"#marks [data-field={field}]")
            table.enter()
            expect(page.locator("#paces .taken")).to_have_count(taken)
            expect(page.locator(f"#marks [data-field={field}]")).to_be_focused()
    table.wait_for_turn(2)
    assert (table.game.turns[0].path, set(table.witnessed("hands"))) == (move, {0})
    expect(page.locator(SEAT)).to_be_focused()
