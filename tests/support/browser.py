"""The table in Chromium, with fingers and keys whose times do not depend on the machine's load."""

import json
import time
from contextlib import ExitStack, contextmanager
from unittest import mock

from playwright.sync_api import expect, sync_playwright

from edgar_sim.cave.file import load_cave
from edgar_workshop.game import rules
from edgar_workshop.table.figure import Spot
from edgar_workshop.table.room import Room
from tests.support.table import Clock, best_move, served
from tests.support.tiers import program

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True}
PHONE_SIDEWAYS = {"viewport": {"width": 844, "height": 390}, "has_touch": True}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 700}}
SMALLEST = {"viewport": {"width": 320, "height": 568}, "has_touch": True}
SIZES = [device["viewport"] for device in (SMALLEST, PHONE, PHONE_SIDEWAYS, TABLET, LAPTOP)]
SIZES += [{"width": 360, "height": 740}, {"width": 390, "height": 844}]
SEED = 5  # the die shows 3, 3, 4, 3, dragon
TIMEOUT_MS = 90_000
PAUSE_S = 2.5  # after this, a press is deliberate on every screen
DIE = "#die[aria-disabled=false]:visible"
SEAT = "#seats [aria-disabled=false]"

_PONG = '{"type":"pong"}'
_SEAT_CHOICES = [None, "person", "random", "forgetful", "memory"]
# Notes what the page's flame, sound, cards and ripples do, however briefly. The timer that
# closes the cards waits for the test, so that a slow machine still sees them, and the page's clock
# shows the time of the last press.
_WITNESS = """
  window.witnessed = { flames: new Set(), samples: [], hands: [], ripples: 0, seenMoving: false };
  new MutationObserver((changes) => {
    witnessed.flames.add(window.glow?.getAttribute("opacity"));
    for (const { target, attributeName, addedNodes: [added] } of changes) {
      if (target.id === "edgar" && attributeName && hand.firstElementChild?.alt)
        witnessed.seenMoving = true;
      if (added?.matches?.(".ripple")) witnessed.ripples++;
      if (target.id === "hand" && added?.alt)
        witnessed.hands.push(Number(target.querySelector(".face").dataset.chair));
    }
  }).observe(document, {
    subtree: true, childList: true, attributeFilter: ["opacity", "transform"] });
  let nowMs = 0;
  performance.now = () => nowMs;
  for (const type of ["pointerup", "keydown"])
    addEventListener(type, ({ timeStamp }) => (nowMs = Math.max(nowMs, timeStamp)), true);
  const later = setTimeout;
  window.setTimeout = (call, ms) => {
    if (ms >= 5000) window.runLongTimer = call;
    return later(call, ms >= 5000 ? 1e8 : ms);
  };
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (time) {
    witnessed.samples.push(this.buffer.length);
    return start.call(this, time);
  };
"""


class Table:
    """One page. Each press carries a time stamp, `after_s` later than the one before."""

    def __init__(self, page, room, touch):
        self.page, self.room, self.touch = page, room, touch
        self.clock = None
        self.received = []
        self._input = page.context.new_cdp_session(page)
        self.now_s = time.time()
        self._fingers = {}
        page.on(
            "websocket", lambda line: line.on("framereceived", lambda t: self.received.append(t))
        )

    @property
    def game(self):
        return self.room.round.game

    @property
    def burning(self):
        return self.room.cave.burning(self.room.arrangement)

    def witnessed(self, name):
        return self.page.evaluate(f"witnessed.{name}")

    def pixel(self, place):
        """Of a selector's middle, a field's centre, or a point in millimetres."""
        cave = self.room.cave
        if isinstance(place, str) and place not in cave.fields:
            box = self.page.wait_for_selector(place).bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        x, y = cave.fields[place].at_mm if isinstance(place, str) else place
        box = self.page.evaluate("board.getBoundingClientRect().toJSON()")
        scale = box["width"] / cave.size_mm
        return box["x"] + box["width"] / 2 + x * scale, box["y"] + box["height"] / 2 - y * scale

    def down(self, pixel, after_s=PAUSE_S, finger=0):
        self._fingers[finger] = pixel
        self._point("touchStart", "mousePressed", self._fingers, after_s)

    def move(self, pixel, finger=0):
        self._fingers[finger] = pixel
        self._point("touchMove", "mouseMoved", self._fingers, 0.02)

    def up(self, finger=0):
        self._point("touchEnd", "mouseReleased", {finger: self._fingers.pop(finger)}, 0.05)

    def tap_pixel(self, pixel, after_s=PAUSE_S):
        self.down(pixel, after_s)
        self.up()

    def tap(self, place, after_s=PAUSE_S):
        self.tap_pixel(self.pixel(place), after_s)

    def drag(self, pixels, after_s=PAUSE_S):
        self.down(pixels[0], after_s)
        for pixel in pixels[1:]:
            self.move(pixel)
        self.up()

    def enter(self, after_s=PAUSE_S, name="Enter"):
        key = {"key": name, "code": name, "timestamp": self._stamp(after_s)}
        for kind in ("keyDown", "keyUp"):
            self._input.send("Input.dispatchKeyEvent", {"type": kind, **key})

    def seat(self, *seats):
        for chair, (was, kind) in enumerate(
            zip(("person", "forgetful", None, None), seats, strict=False)
        ):
            for _ in range((_SEAT_CHOICES.index(kind) - _SEAT_CHOICES.index(was)) % 5):
                self.tap(f"#chairs button:nth-child({chair + 1})")
        if seats:
            names = '"seats":' + json.dumps(seats, separators=(",", ":")).rstrip("]")
            self.wait_until(lambda: any(names in text for text in self.received))

    def begin(self, *seats):
        self.seat(*seats)
        self.tap("#start")
        self.page.wait_for_selector("#game")
        self.tap("#switch")
        self.page.wait_for_selector(DIE)

    def put(self, field):
        """Before a roll: as if the last move had ended on this field."""
        self.game.at = field
        self.room.round.figure.at = Spot(*self.room.cave.fields[field].at_mm)

    def roll(self, face=None):
        with mock.patch.object(rules, "DIE", (face,) if face else rules.DIE):
            self._roll()

    def _roll(self):
        self.tap(DIE)
        self.page.wait_for_selector(".goal", state="attached")

    @contextmanager
    def time_stopped(self):
        """However slow the machine is, the server sees no pause between these gestures."""
        pace, self.clock.pace = self.clock.pace, 0
        self.sync()
        yield
        self.sync()
        self.clock.pace = pace

    @contextmanager
    def held_in(self, phase):
        """The round does not get past this phase."""
        live = self.room.round
        step = live.step
        live.step = lambda: live.phase == phase or step()
        yield
        live.step = step

    def sync(self):
        pongs = self.received.count(_PONG)
        self.page.evaluate("import('./js/link.js').then(({ send }) => send({ do: 'ping' }))")
        self.wait_until(lambda: self.received.count(_PONG) > pongs)

    def best_move(self):
        return best_move(self.room)

    def wait_for_turn(self, number):
        """Until a person may roll in this turn or a later one; false if the round is won."""
        self.wait_until(lambda: len(self.game.turns) >= number)
        return self.page.wait_for_selector(f"{DIE}, #winner:visible").get_attribute("id") == "die"

    def wait_until(self, holds):
        deadline_s = time.monotonic() + TIMEOUT_MS / 1000
        while not holds():
            assert time.monotonic() < deadline_s
            self.page.wait_for_timeout(60)

    def _stamp(self, after_s):
        if after_s > 1:
            self.now_s = max(self.now_s, time.time())
        self.now_s += after_s
        return self.now_s

    def _point(self, touch, mouse, fingers, after_s):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in fingers.items()]
        if self.touch:
            name, event = "Touch", {"type": touch, "touchPoints": points}
        else:
            button = {"button": "left", "clickCount": 1, "x": points[0]["x"], "y": points[0]["y"]}
            name, event = "Mouse", {"type": mouse, **button}
        self._input.send(f"Input.dispatch{name}Event", {**event, "timestamp": self._stamp(after_s)})


@contextmanager
def launched_chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program(
                "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
            ),
            args=[
                "--disable-background-networking",
                "--disable-gpu",  # an emulated one costs more than drawing without
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
            ],
        )


class Tables(ExitStack):
    """Opens pages, and notes in `troubles` any error and any request to another server."""

    def __init__(self, chromium):
        super().__init__()
        self._chromium = chromium
        self.troubles = []
        expect.set_options(timeout=TIMEOUT_MS)

    def open(self, device, cave=None, pace=8, secret=None, **options):
        room, clock = Room(cave or load_cave(), SEED), Clock(pace)
        address = self.enter_context(served(room, clock, secret=secret))
        table = self.visit(address, room, device, **options)
        table.clock = clock
        return table

    def visit(self, address, room, device, context=None, **options):
        # Without motion by default: drawing it is most of a test's cost.
        options = {"reduced_motion": "reduce", "locale": "en-GB", **device, **options}
        page = (context or self.enter_context(self._chromium.new_context(**options))).new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.add_init_script(_WITNESS)
        note = self.troubles.append
        page.on("pageerror", lambda error: note(error))
        page.on("console", lambda line: line.type == "error" and note(line.text))
        page.on("request", lambda asked: asked.url.startswith(address) or note(asked))
        table = Table(page, room, device.get("has_touch", False))
        page.goto(address)
        return table
