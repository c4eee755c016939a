"""Measure each screen at each size: targets of 44 px, text of 14 px, nothing over anything else."""

from dataclasses import replace
from pathlib import Path

import pytest

from edgar_sim.cave.file import load_cave
from tests.support.browser import DIE, LAPTOP, PHONE, PHONE_SIDEWAYS, SEAT, TABLET

pytestmark = [pytest.mark.browser, pytest.mark.slow]

MEASURE = Path(__file__).with_name("measure.js").read_text(encoding="utf-8")
SIZES = [device["viewport"] for device in (PHONE, PHONE_SIDEWAYS, TABLET, LAPTOP)]
SIZES.append({"width": 390, "height": 844})
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def measured(page, shown):
    page.wait_for_selector(shown, state="attached")
    problems = []
    for size in SIZES:
        page.set_viewport_size(size)
        page.evaluate(TWO_FRAMES)
        problems += [(shown, *size.values(), problem) for problem in page.evaluate(MEASURE)]
    return problems


@pytest.mark.parametrize(
    ("seats", "locale"),
    [
        pytest.param(("person", "random"), "de-DE", marks=pytest.mark.soak_only),
        (("person", "person", "forgetful"), "en-GB"),
        (("person", "person", "random", "forgetful"), "de-DE"),
    ],
    ids=["two seats", "three seats", "four seats"],
)
def test_every_screen_fits_every_size(tables, seats, locale):
    name = {2: "Edgar", 3: "Jörgs große Bärenhöhle", 4: "Die große Höhle " * 5}[len(seats)]
    table = tables.open(LAPTOP, replace(load_cave(), name=name), locale=locale)
    page, live = table.page, lambda: table.room.round
    table.seat(*seats)
    problems = measured(page, "#setup:visible")
    table.begin()
    table.clock.pace = 0
    problems += measured(page, DIE)
    table.roll()
    if seats.count("person") > 1:
        table.tap(SEAT)
    problems += measured(page, "#lesson:visible")

    live().game.laid[0].extend(table.room.cave.colours[:5])  # so that one more gem wins
    goal = max(table.burning & {move[-1] for move in table.game.legal_moves()})
    live().game.hands[0][0] = table.room.cave.fields[goal].gem
    for laid in live().game.laid[1:]:
        laid.extend(table.room.cave.colours[:5])
    for button, shown in [
        ("#to-setup", "#setup:visible"),
        ("#start", "#confirm:visible"),
        ("#play-on", None),
        (goal, "#winner:visible"),
        ("#to-setup", None),
        ("#to-workbench", None),
        ("#see-through", "body:has(.magnet) #field-now:not(:empty)"),
    ]:
        if button == goal:
            page.wait_for_selector(".goal", state="attached")
        table.clock.pace = {goal: 8, "#see-through": 1}.get(button, 0)
        table.tap(button)
        if shown:
            problems += measured(page, shown)
    assert problems == []


def test_the_longest_captions_fit_and_a_bad_layout_is_noticed(tables):
    page = tables.open(PHONE, locale="de-DE").page
    page.wait_for_selector("#setup")
    for phrase in ("underWay", "setAside", "handover", "scored", "noCard", "won", "benchHelp"):
        page.evaluate(f"""import("./js/words.js").then(({{ say }}) => {{
            caption.textContent = say("{phrase}", "Der Quatsch-Robo") }})""")
        assert measured(page, "#caption") == []
    page.evaluate("""
        Object.assign(mute.style, { height: "30px", marginRight: "-20px" });
        caption.style.fontSize = "10px";""")
    found = " ".join(page.evaluate(MEASURE))
    assert all(words in found for words in ("mute is", "is 10 px", "language overlaps mute"))
