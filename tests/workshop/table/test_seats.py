"""The seats screen in Chromium: on several devices, and with what a browser has kept."""

import pytest
from playwright.sync_api import expect

from edgar_sim.cave.file import BUILT_IN_CAVE, load_playable_cave
from tests.support.browser import LAPTOP, PHONE

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_a_second_device_shows_the_same_table_from_the_seats_screen_on(tables):
    table = tables.open(LAPTOP, locale="de-DE")
    page = table.page
    other = tables.visit(page.url, table.room, PHONE)
    expect(page.locator("h1")).to_have_text("Edgars Höhle")
    expect(other.page.locator("h1")).to_have_text("Edgar's cave")
    table.seat("person", "memory", "person")
    table.tap("#mute")
    other.tap("#language")
    other.page.reload()
    names = ["Fuchs", "Schlau-Robo", "Hase", "Niemand"]
    expect(other.page.locator("#chairs button")).to_have_text(names)
    expect(other.page.locator("#mute")).to_have_attribute("title", "Ton an")
    table.begin()
    expect(other.page.locator("#seats button:visible")).to_have_count(3)

    other.page.evaluate("""import("./js/moves.js").then(({ showMoves }) => {
        showMoves({ goals: ["start"], steps: [], counted: ["D5"] });
        window.label = marks.firstChild.ariaLabel;
    })""")
    assert other.page.evaluate("label") == "Gehe zum Start"

    for button in ("#to-setup", "#to-workbench", "#see-through"):
        other.tap(button)
    expect(other.page.locator("#xray text")).to_have_text(["Sonne", "Mond"])
    expect(other.page.locator("dt")).to_have_text(["Magnetfeld", "Schwellen", "Flamme"])
    for button in ("#to-setup", "#start", "#end-round"):
        table.tap(button)
    expect(other.page.locator(".magnet")).to_have_count(0)
    expect(other.page.locator("#see-through")).to_have_attribute("aria-pressed", "false")


def test_what_earlier_releases_kept_in_the_browser_counts_until_another_choice_is_made(tables):
    table = tables.open(LAPTOP)
    page = table.page
    page.evaluate("""Object.assign(localStorage, {
        language: "de", muted: "true",
        setup: '{"side":"dark","seats":["memory",null,"person",null]}'
    })""")
    page.reload()
    expect(page.locator("#mute")).to_have_attribute("title", "Ton an")
    table.tap("#language")
    page.reload()
    expect(page.locator("#chairs button")).to_have_text(
        ["Clever robot", "Nobody", "Rabbit", "Nobody"]
    )
    table.sync()
    assert (table.room.preferences.side, table.room.preferences.language) == ("dark", "en")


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
