"""Sit at the browser table without a browser, or serve it from a thread."""

import asyncio
import http.client
import json
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from unittest import mock
from urllib.parse import urlsplit

import aiohttp

from edgar_workshop.table.address import LOOPBACK, listen
from edgar_workshop.table.figure import STEP_MS, Spot
from edgar_workshop.table.server import keep_time, serving
from edgar_workshop.table.store import Store


class Guest:
    """A page as the room sees it. `heard` is all that it was ever sent."""

    def __init__(self, room, view="game"):
        self.room = room
        self.heard = []
        self.latest = {}
        self.visitor = room.join(self._hear)
        self.say("look", view=view)

    def _hear(self, news):
        self.heard.append(json.loads(json.dumps(news)))
        self.latest[news["type"]] = self.heard[-1]

    @property
    def round(self):
        return self.latest["state"]["round"]

    @property
    def frame(self):
        return self.latest["frame"]

    def frames(self, since=0):
        return [news for news in self.heard[since:] if news["type"] == "frame"]

    def say(self, do, **rest):
        """The reason if it was refused."""
        self.room.receive(self.visitor, json.dumps({"do": do, **rest}))
        self.room.advance(0)
        return self.latest.pop("refused", {}).get("reason")

    def wait(self, ms, steps_a_frame=8):
        frames, rest = divmod(ms // STEP_MS, steps_a_frame)
        for steps in [steps_a_frame] * frames + [rest]:
            self.room.advance(steps)

    def wait_for(self, *phases):
        for _ in range(5000):
            if self.round["phase"] in phases:
                return
            self.room.advance(8)
        raise AssertionError(f"never in {phases}: {self.round}")

    def start(self, *seats, side="light"):
        assert self.say("start", side=side, seats=seats) is None
        self.say("switch", on=True)
        self.wait(600)

    def roll(self):
        self.wait_for("roll")
        assert self.say("roll") is None
        return self.round["roll"]

    @property
    def choice(self):
        return self.round["choice"]

    @property
    def moves(self):
        return self.room.round.game.legal_moves()

    def point(self, do, place):
        """At a field's centre, or at a point in millimetres."""
        at_mm = self.room.cave.fields[place].at_mm if isinstance(place, str) else place
        return self.say(do, at_mm=at_mm)

    def carry(self, grip, *places):
        """Take Edgar and drag him over these places, without letting go."""
        assert self.point("grab", grip) is None
        for place in places:
            assert self.point("drag", place) is None

    def push(self, move):
        self.carry(*move)
        assert self.say("drop") is None

    def finish_move(self):
        self.push(self.moves[0])
        self.wait_for("result")

    def place(self, field, roll):
        """Begin a move from this field with this roll."""
        live = self.room.round
        live.game.at = field
        live.figure.at = Spot(*self.room.cave.fields[field].at_mm)
        self.wait(400)
        with mock.patch("edgar_workshop.game.rules.DIE", (roll,)):
            self.roll()

    def path_taken(self):
        self.wait_for("result")
        return self.room.round.game.turns[-1].path

    def roll_until(self, wanted):
        """Play on until a roll allows a move for which `wanted(move)` holds, and return that."""
        for _ in range(60):
            self.roll()
            if move := next(filter(wanted, self.moves), None):
                return move
            self.finish_move()
        raise AssertionError("no such roll came")


def best_move(room):
    """Tests may look under the board, so that a round is short."""
    game, burning = room.round.game, room.cave.burning(room.arrangement)
    hand, fields = game.view().hand, room.cave.fields
    return max(
        game.legal_moves(),
        key=lambda move: (move[-1] in burning) * (1 + (fields[move[-1]].gem in hand)),
    )


class Clock:
    """Runs `pace` times as fast as the real one; at 0 it stands still."""

    def __init__(self, pace):
        self.pace = pace
        self._now_s, self._read_s = 0, time.monotonic()

    def __call__(self):
        before_s, self._read_s = self._read_s, time.monotonic()
        self._now_s += (self._read_s - before_s) * self.pace
        return self._now_s


@contextmanager
def served(room, clock=time.monotonic, host=LOOPBACK, port=0, secret=None, kept=None):
    """The address of a table that is served from a thread, and restored from the file `kept`."""
    started = Future()

    async def serve():
        if kept:
            Store(kept, room, print)
        async with serving(room, listen([port], host), secret) as address:
            ticking = asyncio.create_task(keep_time(room, clock))
            started.set_result((address, asyncio.get_running_loop(), ticking))
            with suppress(asyncio.CancelledError):
                await ticking
        if room.round:
            room.round.figure.switch(False)  # the firmware's greenlet belongs to this thread

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    address, loop, ticking = started.result(timeout=120)
    try:
        yield address
    finally:
        assert not ticking.done(), ticking.exception()
        loop.call_soon_threadsafe(ticking.cancel)
        thread.join()


def get(address, path="/", **headers):
    line = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    line.request("GET", path, headers=headers)
    response = line.getresponse()
    body = response.read().decode()
    line.close()
    return response.status, response.headers, body


def talk(conversation):
    async def run():
        async with asyncio.timeout(60), aiohttp.ClientSession() as session:
            return await conversation(session)

    return asyncio.run(run())


async def next_of(line, kind):
    while (news := await line.receive_json())["type"] != kind:
        pass
    return news
