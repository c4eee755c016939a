"""One round in Firefox, at an address with a secret, as a tablet would have."""

import asyncio
from pathlib import Path

import pytest

from edgar_sim.cave.file import load_cave
from edgar_workshop.table.address import new_secret
from edgar_workshop.table.room import Room
from tests.support.browser import SEED, SIZES, TABLET
from tests.support.firefox import launched_firefox
from tests.support.table import Clock, best_move, served
from tests.support.tiers import count

pytestmark = [pytest.mark.browser, pytest.mark.slow]

MEASURE = Path(__file__).with_name("measure.js").read_text(encoding="utf-8").rstrip(";\n")
DIE = "#die[aria-disabled=false]"
PAUSE_S = 1.1  # WebDriver cannot stamp a press with a time, so the player really waits


async def play(firefox, room):
    async def pixel(field):
        x, y = room.cave.fields[field].at_mm
        at = await firefox.evaluate(f"import('./js/board.js').then((b) => b.onScreen([{x}, {-y}]))")
        return at["x"], at["y"]

    async def press(selector):
        await firefox.stroke("touch", await firefox.middle(selector))

    async def measure():
        for size in [*SIZES, TABLET["viewport"]]:
            await firefox.in_tab("browsingContext.setViewport", viewport=size)
            await firefox.evaluate("new Promise(requestAnimationFrame)")
            assert await firefox.evaluate(f"(\n{MEASURE})()") == [], size

    await firefox.middle("#start")
    await measure()
    await press("#start")
    await firefox.middle("#seats button")
    await asyncio.sleep(PAUSE_S)
    await press("#switch")
    await firefox.middle(DIE)
    game, meant, burning = room.round.game, {}, room.cave.burning(room.arrangement)
    game.laid[0].extend(room.cave.colours[: count(3, 0)])  # a head start saves time
    while not await firefox.evaluate("!winner.hidden"):
        await press(DIE)
        await firefox.middle(".goal")
        number, move = len(game.turns), best_move(room)
        if move[-1] in burning:  # a lucky card saves time too
            game.hands[0][0] = room.cave.fields[move[-1]].gem
        if number == 0:
            await measure()
        pointer, fields = [("touch", move[-1:]), ("touch", move), ("mouse", move)][len(meant) % 3]
        await firefox.stroke(pointer, *[await pixel(field) for field in fields])
        meant[number] = move[-1]
        await firefox.middle("#die[aria-disabled=false], #winner")
    await measure()
    return meant, await firefox.evaluate("caption.textContent")


def test_a_round_by_touch_and_mouse_in_firefox(tmp_path):
    room = Room(load_cave(), SEED)

    async def run(address):
        async with launched_firefox(tmp_path) as firefox:
            await firefox.open(address)
            await firefox.in_tab("browsingContext.setViewport", viewport=TABLET["viewport"])
            return *await play(firefox, room), firefox.errors

    with served(room, Clock(8), secret=new_secret()) as address:
        meant, caption, errors = asyncio.run(run(address))
    turns, burning = room.round.game.turns, room.cave.burning(room.arrangement)
    assert {number: turns[number].path[-1] for number in meant} == meant
    assert [turn.fire for turn in turns] == [turn.path[-1] in burning for turn in turns]
    assert ("wins!" in caption, errors) == (True, [])
