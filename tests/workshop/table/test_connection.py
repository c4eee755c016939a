"""What the page says when the server restarts, freezes or is full."""

import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from edgar_sim.cave.file import load_cave
from edgar_workshop.table import server
from edgar_workshop.table.address import new_secret
from edgar_workshop.table.room import Room
from edgar_workshop.table.store import Store
from tests.support.browser import TABLET
from tests.support.table import served

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@pytest.mark.parametrize("guarded", [False, True], ids=["loopback", "with a secret"])
def test_after_a_restart_the_page_goes_on_or_says_why_not(tables, guarded, saved_round):
    room, restarted = Room(load_cave(), seed=1), Room(load_cave(), seed=2 if guarded else None)
    with served(room, secret=new_secret() if guarded else None) as address:
        table = tables.visit(address, room, TABLET)
        table.begin("person", "person", "random")
        table.roll()
        table.tap("#mute")
        table.sync()
        Store(saved_round, room, pytest.fail).save()
    page, port = table.page, urlsplit(address).port
    expect(page.locator("#offline")).to_contain_text("still running")
    with served(
        restarted, port=port, secret=new_secret() if guarded else None, kept=saved_round
    ) as again:
        if guarded:
            expect(page.locator("#offline")).to_contain_text("Scan its new code")
            page.goto(again)
            expect(page.locator("#caption")).to_contain_text("The last round cannot go on")
            names = ["Fox", "Owl", "Silly robot", "Nobody"]
            expect(page.locator("#chairs button")).to_have_text(names)
        else:
            expect(page.locator("#offline")).to_be_hidden()
            expect(page.locator(".goal")).to_have_count(
                len(room.round.as_json(None)["choice"]["goals"])
            )
        expect(page.locator("#mute")).to_have_attribute("title", "Sound on")
        page.close()
    expected = ("ERR_CONNECTION", "WebSocket", "403", again)
    tables.troubles[:] = [t for t in tables.troubles if not any(e in str(t) for e in expected)]


@pytest.mark.soak_only
def test_a_frozen_server_is_named_until_it_answers_again(tables, monkeypatch):
    table, thawed = tables.open(TABLET), threading.Event()
    table.page.wait_for_selector("#setup")
    monkeypatch.setattr(table.room, "advance", lambda _: thawed.wait())
    try:
        expect(table.page.locator("#offline:visible")).to_contain_text("does not answer")
    finally:
        monkeypatch.undo()
        thawed.set()
    expect(table.page.locator("#offline")).to_be_hidden()
    table.begin()


def test_one_page_too_many_is_told_so_and_joins_when_another_closes(tables, monkeypatch):
    monkeypatch.setattr(server, "MOST_PAGES", 1)
    first = tables.open(TABLET)
    first.page.wait_for_selector("#setup")
    page = tables.visit(first.page.url, first.room, TABLET).page
    expect(page.locator("#offline")).to_contain_text("too many tabs")
    first.page.close()
    expect(page.locator("#setup")).to_be_visible()
