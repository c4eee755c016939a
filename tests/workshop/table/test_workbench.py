"""The workbench in Chromium."""

import json
import math
import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_workbench_x_rays_plots_and_sounds(tables):
    table = tables.open(LAPTOP, pace=2)
    page, edgar = table.page, table.page.locator("#edgar")
    table.tap("#to-workbench")
    page.wait_for_selector("#field-now:not(:empty)")
    table.tap((24, 0))
    table.wait_until(lambda: math.dist(table.pixel("#sensor"), table.pixel((24, 0))) < 1.5)
    table.tap("#see-through")
    expect(page.locator(".magnet")).to_have_count(8)
    table.tap(".magnet")
    expect(page.locator("#field-now")).to_have_text(re.compile(r"^-?3[34]\.\d mT"))
    expect(edgar).to_have_attribute("data-mood", "breathing")
    assert math.dist(table.pixel("#sensor"), table.pixel(".magnet")) < 3
    before = page.locator("canvas").screenshot()
    table.tap("#lift")
    expect(edgar).to_have_attribute("data-mood", "awake")
    assert page.locator("canvas").screenshot() != before
    played = table.witnessed("samples")
    sent = [len(b64decode(json.loads(text).get("sound", ""))) for text in table.received]
    assert len(played) > 3
    assert played[:3] == [*filter(None, sent)][:3]


def test_on_a_phone_the_thresholds_lie_apart_and_a_new_round_gets_a_new_plot(tables):
    table = tables.open(PHONE, pace=2)
    page = table.page
    page.evaluate("""() => {
        const { lineTo, stroke } = CanvasRenderingContext2D.prototype;
        let points = [];
        window.drawn = {};
        Object.assign(CanvasRenderingContext2D.prototype, {
          lineTo(...point) { points.push(point); lineTo.apply(this, point); },
          stroke() {
            drawn[this.strokeStyle + this.getLineDash().length] = points.splice(0);
            stroke.call(this);
          },
        });
    }""")
    trace = "drawn['#6fd6ff0']"
    table.tap("#to-workbench")
    page.wait_for_function(f"() => {trace}?.length > 200")
    assert page.evaluate("drawn['#ffd2572'][0][1] - drawn['#ffd2570'][0][1]") > 7
    with table.time_stopped():
        page.evaluate("import('./js/link.js').then(({ send }) => send({ do: 'start' }))")
        page.wait_for_selector("#to-game")
        page.evaluate("drawn = {}")
    assert page.wait_for_function(f"() => {trace}?.length").json_value() < 200


def test_on_the_workbench_edgar_does_not_jump_and_all_is_kept(tables):
    table = tables.open(LAPTOP, pace=2)
    page, field = table.page, min(table.burning)

    def expect_him_at(pixel):
        table.wait_until(lambda: math.dist(table.pixel("#sensor"), pixel) < 1.5)

    for place in ("#mute", "#to-workbench", "#see-through", field):
        table.tap(place)
    x, y = table.pixel(field)
    expect_him_at((x, y))
    table.drag([(x + 10, y - 35), (x + 22, y - 35)])
    expect_him_at((x + 12, y))
    for hidden in ("true", "false"):
        page.evaluate(f"""
            Object.defineProperty(document, "hidden", {{ value: {hidden}, configurable: true }});
            document.dispatchEvent(new Event("visibilitychange"));""")
        wanted = "away" if hidden == "true" else "workbench"
        table.wait_until(lambda wanted=wanted: table.room.visitors[0].view == wanted)
    page.reload()
    expect(page.locator("#board")).to_have_attribute("src", "art/board-light.svg")
    expect(page.locator(".magnet")).to_have_count(8)
    expect(page.locator("#edgar")).to_have_attribute("data-mood", "breathing")
    expect_him_at((x + 12, y))
    table.tap("#lift")
    expect(page.locator("#edgar")).to_have_attribute("data-mood", "awake")
    page.reload()
    expect(page.locator("#lift")).to_have_attribute("aria-pressed", "true")
    table.tap("#lift")
    expect(page.locator("#edgar")).to_have_attribute("data-mood", "breathing")
    assert table.witnessed("samples") == []
