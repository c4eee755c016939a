"""The table in Chromium, played with mouse, touch and keyboard."""

import json
import math
import random
import re
import time

import pytest
from playwright.sync_api import expect

from edgar_sim.cave.file import BUILT_IN_CAVE, load_playable_cave
from tests.support.browser import DIE, LAPTOP, PHONE, TABLET
from tests.support.child import HABITS
from tests.support.tiers import count

pytestmark = [pytest.mark.browser, pytest.mark.slow]

FACES = "#hand img:not([alt=''])"
_FINGERTIP = "hint.getAnimations()[0]?.effect.getKeyframes()[0].translate"


def follow_the_hand(table):
    tip = table.page.wait_for_function(f"() => {_FINGERTIP}").json_value()
    table.tap_pixel(tuple(map(float, tip.replace("px", "").split())))


def drum(table, press, until):
    """Keep pressing, and thrice more on the screen that `until` selects."""
    while not table.page.locator(until).count():
        press()
        table.page.wait_for_timeout(150)
    for _ in range(3):
        press()


def test_a_whole_game_with_the_mouse_and_then_another_round(tables):
    table = tables.open(LAPTOP)
    page, dragged = table.page, {}
    table.begin("person", "memory")
    number = 0
    while table.wait_for_turn(number):
        table.roll()
        move = table.best_move()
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
    table.tap("#again")
    expect(page.locator(DIE)).to_be_visible()
    expect(page.locator("#seats img")).to_have_count(0)
    assert table.burning != burned


@pytest.mark.parametrize("seed", range(count(1, 12)))
def test_two_impatient_children_lose_no_goal_and_open_no_cards_but_their_own(tables, seed):
    rng, table = random.Random(seed), tables.open((PHONE, TABLET)[seed % 2])
    page, cave, looked = table.page, table.room.cave, []
    table.begin("person", "person")
    game, habits = table.game, rng.sample(HABITS, len(HABITS))
    while game.winner is None:
        number, chair = len(game.turns), game.player
        thumb = rng.random() < 0.5
        if thumb:
            table.down(table.pixel(rng.choice(["#hand", "#die", game.at, "A1"])), finger=1)
        table.tap("#hand")
        table.tap("#hand", after_s=0.15)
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

        # The child drums into the next turn, or into the winner's screen, and lifts its thumb.
        with table.time_stopped():
            if table.room.round.phase == "result":
                expect(page.locator("#caption")).to_contain_text(re.compile("fire", re.IGNORECASE))
                spot = table.pixel(rng.choice(["#hand", "#die", "#turn"]))
            else:
                spot = table.pixel("start")  # a slow machine has missed the result
            table.tap_pixel(spot)
        drum(table, lambda spot=spot: table.tap_pixel(spot, 0.6), f"{DIE}, #winner:visible")
        if thumb:
            table.up(finger=1)
        assert (table.game, game.roll, table.room.round.figure.on) == (game, None, True)
    assert (table.witnessed("hands"), table.witnessed("seenMoving")) == (looked, False)
    expect(page.locator("#winner")).to_be_visible()


def test_cards_open_on_one_page_only_and_are_down_while_edgar_moves(tables):
    table = tables.open(TABLET)
    page = table.page
    table.begin("person", "person")
    other = tables.visit(page.url, table.room, LAPTOP)
    other.page.wait_for_selector(DIE)
    table.tap("#hand")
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
    assert page.locator(f"{FACES}, .wanted, #lesson img").count() == 0

    table.roll()
    table.clock.pace = 0
    for close in (lambda: table.tap("#hand"), lambda: page.evaluate("runLongTimer()"), page.reload):
        table.tap("#hand")
        expect(page.locator(FACES)).to_have_count(2)
        close()
        page.wait_for_selector(".goal", state="attached")
        assert page.locator(FACES).count() == 0


def test_a_tap_that_comes_as_the_turn_changes_opens_no_cards(tables):
    table = tables.open(PHONE)
    table.begin("person", "person")
    table.roll()
    before_s = time.time()
    table.tap(table.best_move()[-1])
    table.wait_for_turn(1)
    table.now_s = before_s
    table.page.keyboard.press("Shift")  # ends any run of taps
    table.tap("#hand", after_s=0.4)
    table.roll()
    assert table.witnessed("hands") == []


def test_the_hand_leads_to_a_gem_of_the_cards_and_the_result_stays_at_the_field(tables):
    table = tables.open(TABLET)
    page, fields, kinds = table.page, table.room.cave.fields, set()
    table.seat("person", "person")
    for then in ("#switch:visible", DIE):
        follow_the_hand(table)
        page.wait_for_selector(then)
    for number in range(6):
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


def test_the_keyboard_alone_plays_counts_and_never_runs_on(tables):
    table = tables.open(LAPTOP)
    page, keys = table.page, table.page.keyboard
    table.seat("person", "random", "person")
    page.focus("#start")
    for selector in ("#start", "#switch", "#hand", "#die"):
        expect(page.locator(selector)).to_be_focused()
        table.enter()
    expect(page.locator(".goal:focus")).to_have_count(1)
    reached = set()
    for key in ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"):
        keys.press(key)
        reached.add(page.locator("#play :focus").get_attribute("aria-label"))
    assert len(reached) > 2
    move = table.game.legal_moves()[-1]
    with table.time_stopped():
        captions = ("2 more fields.", "One more field.", "Will he breathe fire?")
        for field, caption in zip(move[1:], captions, strict=True):
            page.focus(f"[data-field={field}]")
            table.enter()
            expect(page.locator("#caption")).to_have_text(caption)
    drum(table, lambda: table.enter(after_s=0.6), DIE)
    assert (table.game.turns[0].path, table.game.roll) == (move, None)
    assert table.witnessed("hands") == [0]

    table.roll()
    with table.time_stopped():
        table.tap(table.best_move()[-1])
        page.focus("#to-setup")  # as after two Tabs while there was nothing to press
    expect(page.locator("#hand")).to_be_focused()


def test_german_follows_the_browser_and_language_and_mute_reach_a_second_tab(tables):
    table = tables.open(LAPTOP, locale="de-DE")
    page = table.page
    other = tables.visit(page.url, table.room, LAPTOP, context=page.context).page
    expect(other.locator("h1")).to_have_text("Edgars Höhle")
    for button in ("#mute", "#to-workbench", "#see-through"):
        table.tap(button)
    expect(page.locator("#xray text")).to_have_text(["Sonne", "Mond"])
    expect(other.locator("#mute")).to_have_attribute("title", "Ton an")
    table.tap("#language")
    expect(other.locator("#caption")).to_have_text("Who is playing? Tap a seat to change it.")
    expect(other.locator("#mute")).to_have_attribute("title", "Sound on")

    page.evaluate("localStorage.language = 'en'")  # as release dc0bd95 stored it
    page.reload()
    expect(page.locator("h1")).to_have_text("Edgar's cave")


def test_names_from_a_cave_stay_text(tables, tmp_path):
    markup = "<img src=x id=smuggled>$&"
    text = (
        BUILT_IN_CAVE.read_text().replace("Edgar's cave", markup).replace("sun =", f'"{markup}" =')
    )
    for name in ("red", "green", "blue", "white", "yellow", "purple"):
        text = text.replace(f'"{name}"', f'"{markup}{name}"')
    (tmp_path / "cave.toml").write_text(text)
    table = tables.open(LAPTOP, load_playable_cave(tmp_path / "cave.toml"))
    page = table.page
    table.begin()
    table.roll()
    assert markup in page.locator(".goal").first.get_attribute("aria-label")
    for button in ("#to-setup", "#to-workbench", "#see-through"):
        table.tap(button)
    expect(page.locator("#xray text").first).to_have_text(markup)
    expect(page.locator("h1")).to_have_text(markup)
    assert (page.title(), page.locator("#smuggled").count()) == (markup, 0)
