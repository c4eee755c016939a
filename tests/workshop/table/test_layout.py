"""Measure each screen at each size: targets of 44 px, text of 14 px, nothing over anything else."""

from dataclasses import replace
from pathlib import Path

import pytest

from edgar_sim.cave.file import load_cave
from tests.support.browser import DIE, LAPTOP, PHONE, SEAT, SIZES

pytestmark = [pytest.mark.browser, pytest.mark.slow]

MEASURE = Path(__file__).with_name("measure.js").read_text(encoding="utf-8")
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
WITH_LESSON = ("slide", "fly", "letGoOrOn", "waitOrOn", "outOfReach", "tooShort", "stepsLeftHeld")
WITHOUT_LESSON = ("underWay", "setAside", "handover", "scored", "noCard", "won", "benchHelp")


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
        pytest.param(("person", "person", "forgetful"), "en-GB", marks=pytest.mark.soak_only),
        (("person", "person", "random", "forgetful"), "de-DE"),
    ],
    ids=["two seats", "three seats", "four seats"],
)
def test_every_screen_fits_every_size(tables, seats, locale):
    name = {2: "Edgar", 3: "Märchenhöhle", 4: "Die große Höhle " * 5}[len(seats)]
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
    table = tables.open(PHONE, replace(load_cave(), name="Märchenhöhle"), locale="de-DE")
    page = table.page
    table.tap("#to-workbench")
    problems = measured(page, "#field-now:not(:empty)")
    table.tap("#to-setup")
    table.begin("person", "person")
    table.tap(SEAT)
    table.room.unsaved = True
    problems += measured(page, "body:has(#lesson:visible) #unsaved:visible")
    table.clock.pace = 0
    for size in SIZES:
        page.set_viewport_size(size)
        page.evaluate(TWO_FRAMES)
        for shown, phrases in ((True, WITH_LESSON), (False, WITHOUT_LESSON)):
            for phrase in phrases:
                found = page.evaluate(f"""async () => {{
                    const {{ say }} = await import("./js/words.js");
                    lesson.hidden = {str(not shown).lower()};
                    caption.textContent = say("{phrase}", {3 if shown else '"Der Quatsch-Robo"'});
                    return (\n{MEASURE.rstrip().rstrip(";")})();
                }}""")
                problems += [(phrase, *size.values(), problem) for problem in found]
    assert problems == []
    table.room.unsaved = False
    page.wait_for_selector("h1")
    page.evaluate("""
        Object.assign(mute.style, { height: "30px", position: "relative", left: "20px" });
        caption.style.fontSize = "10px";
        lesson.querySelector(".socket img").style.left = "50%";""")
    found = " ".join(page.evaluate(MEASURE))
    for words in ("mute is", "is 10 px", "language overlaps mute", "out of its socket"):
        assert words in found
