"""Answer each request with one line. Nothing is sent unrequested."""

import select
import sys
import time

from edgar_firmware import BUILD, const, events
from edgar_firmware.board import pin_steps
from edgar_firmware.config import schema
from edgar_firmware.console import LINE_BYTES, PROTOCOL
from edgar_firmware.console.injection import Injection
from edgar_firmware.console.lines import COMPLETE, TOO_LONG, Reply, Request
from edgar_firmware.console.streams import Stopwatch, StreamCommands
from edgar_firmware.play import SAMPLE_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import TextIO

    from edgar_firmware.board import Board
    from edgar_firmware.config.store import Store
    from edgar_firmware.control import Control
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.sampler import Sampler

_EVENT_BYTES = const(64)  # room for one more event and the closing fields
_TAKING_ARGUMENTS = const(4)  # the first commands in the table
_TEST_TONE = (2000,) * 42


class Console:
    def __init__(
        self,
        control: "Control",
        store: "Store",
        board: "Board",
        dragon: "Dragon",
        sampler: "Sampler",
        ring: events.EventRing,
    ) -> None:
        self._control = control
        self._store = store
        self._board = board
        self._dragon = dragon
        self._sampler = sampler
        self._request = request = Request(
            _poll(sys.stdin, select.POLLIN), sampler.pass_on_interrupt
        )
        self._reply = reply = Reply(_poll(sys.stdout, select.POLLOUT))
        self._reader = events.EventReader(ring)
        injection = Injection(control, store, board, dragon, ring, Stopwatch(sampler))
        settings = SettingsCommands(control, injection, store, board, request, reply)
        self._streams = streams = StreamCommands(
            control, injection, board, dragon, sampler, request, reply, settings.read_settings
        )
        commands = (
            ("feed", streams.feed),
            ("inject", streams.inject),
            ("set", settings.set),
            ("defaults", settings.defaults),
            ("samples", streams.samples),
            ("events", self.events),
            ("status", self.status),
            ("id", self.id),
            ("help", self.help),
            ("get", settings.get),
            ("flame", self.flame),
            ("sound", self.sound),
            ("start", streams.start),
            ("record", streams.record),
            ("lockstep", streams.lockstep),
            ("pins", self.pins),
            ("timing", streams.timing),
            ("heap", streams.heap),
            ("release", streams.release),
        )
        self._names = [name.encode() for name, _ in commands]
        self._handlers = [handler for _, handler in commands]

    def serve(self, wait_ms: int) -> bool:
        """Wait up to `wait_ms` for input. Returns True if a request was answered."""
        state = self._request.receive(wait_ms)
        if state == COMPLETE:
            self._answer()
        elif state == TOO_LONG:
            self._reply.begin(0)
            self._reply.refuse(b"too_long")
        if state:
            self._reply.send()
        self._streams.release_if_abandoned()
        return state == COMPLETE

    def _answer(self) -> None:
        request = self._request
        request.next_word()
        number = request.word_number()
        if number >= 0:
            request.next_word()
        self._reply.begin(max(number, 0))
        index = request.word_index(self._names)
        if index < 0:
            self._reply.refuse(b"unknown_command")
        elif index >= _TAKING_ARGUMENTS and request.next_word():
            self._reply.refuse(b"takes_no_arguments")
        else:
            self._handlers[index]()

    def help(self) -> None:
        for name in self._names:
            self._reply.text(" ")
            self._reply.text(name)

    def id(self) -> None:
        self._reply.field("name=edgar protocol", PROTOCOL)
        self._reply.word("build", BUILD)
        self._reply.field("sample_ms", SAMPLE_MS)

    def status(self) -> None:
        board, dragon = self._board, self._dragon
        reply = self._reply
        awake = b"playing" if self._sampler.running else b"parked"
        reply.word("state", "asleep" if dragon.asleep else awake)
        reply.word("source", b"host" if self._control.injecting else "sensor")
        reply.field("ticks_ms", time.ticks_ms())
        reply.field("counts", dragon.counts)
        reply.field("magnet", abs(dragon.detector.pole))
        reply.word("sensor", b"fault" if dragon.detector.health.faulty else b"ok")
        reply.field("flame_duty", board.light.duty())
        reply.field("sound_duty", board.sound.duty())
        reply.field("battery_mv", board.read_battery_mv())
        reply.field("usb", board.read_usb_power())
        reply.word("settings", self._store.state)
        reply.field("learning", int(dragon.learning))
        reply.field("clips", min(len(board.clips), 1))
        reply.field("pico_w", int(board.is_pico_w))
        reply.word("boot", "reset" if board.was_reset else "power")

    def events(self) -> None:
        reply = self._reply
        reader = self._reader
        ring = reader.ring
        while reply.length < LINE_BYTES - _EVENT_BYTES and reader.waiting():
            slot = reader.next_slot()
            reply.item(" ", ring.ticks_ms[slot])
            reply.text(":")
            reply.text(events.NAMES[ring.codes[slot]])
            if ring.codes[slot] >= events.FLAME_DUTY:
                reply.item(":", ring.values[slot])
        reply.field("lost", reader.lost)
        reply.field("more", min(reader.waiting(), 1))

    def pins(self) -> None:
        for gpio in range(30):
            if pin_steps(gpio, False):
                self._reply.item(" ", gpio)
                self._reply.item(":", pin_steps(gpio, True))
                self._reply.item(":", pin_steps(gpio, False))

    def flame(self) -> None:
        if self._ready_to_test():
            with self._sampler:
                self._dragon.test_flame()

    def sound(self) -> None:
        if self._ready_to_test():
            with self._sampler:
                self._dragon.announce(0, _TEST_TONE)

    def _ready_to_test(self) -> bool:
        self._control.wake()
        if not self._sampler.running:
            self._reply.refuse(b"parked")
        return self._sampler.running


class SettingsCommands:
    def __init__(
        self,
        control: "Control",
        injection: Injection,
        store: "Store",
        board: "Board",
        request: Request,
        reply: Reply,
    ) -> None:
        self._injection = injection
        self._board = board
        self._control = control
        self._store = store
        self._request = request
        self._reply = reply
        self._keys = [key.encode() for key in schema.KEYS]
        self._draft = list(schema.DEFAULTS)

    def get(self) -> None:
        for index in range(len(self._keys)):
            self._reply.field(schema.KEYS[index], self._store.values[index])

    def set(self) -> None:
        self._save_draft_from(self._store.values)

    def defaults(self) -> None:
        self._save_draft_from(schema.DEFAULTS)

    def read_settings(self) -> "list[int] | None":
        """Parse `inject`'s settings over the defaults: stored calibration does not apply."""
        return self._draft if self._read_draft(schema.DEFAULTS, schema.FIRST_PIN) else None

    def _read_draft(self, base: list[int], key_count: int) -> bool:
        """Set the draft to `base` plus the request's first `key_count` keys. False if refused."""
        request = self._request
        draft = self._draft
        for index in range(len(draft)):
            draft[index] = base[index]
        names_learn = names_counts = False
        while request.next_word():
            index = request.word_index(self._keys)
            if not 0 <= index < key_count:
                self._reply.refuse(b"unknown_key")
                return False
            request.next_word()
            draft[index] = schema.NO_PIN if request.word_is(b"none") else request.word_number()
            if draft[index] < 0 and not request.word_is(b"none"):
                return self._refuse(b"bad_value", index)
            names_learn |= index == schema.LEARN
            names_counts |= index in schema.COUNTS
        if names_counts and not names_learn:
            draft[schema.LEARN] = 0
        index = schema.first_broken(draft)
        return index < 0 or self._refuse(schema.broken_rule(draft, index), index)

    def _refuse(self, code: bytes, index: int) -> bool:
        self._reply.refuse(code)
        self._reply.word("key", schema.KEYS[index])
        return False

    def _save_draft_from(self, base: list[int]) -> None:
        if self._read_draft(base, len(base)):
            try:
                self._save(self._draft)
            except OSError:
                self._reply.refuse(b"storage")
            else:
                self.get()

    def _save(self, settings: list[int]) -> None:
        if settings == self._store.values and self._store.state != b"damaged":
            return
        self._control.save(settings)
        if not self._board.is_wired_as(settings):
            self._injection.end()
        elif not self._control.injecting:
            self._control.switch_to(settings)


def _poll(stream: "TextIO", mask: int) -> select.poll:
    poll = select.poll()
    poll.register(stream, mask)
    poll.ipoll(0)  # the first call allocates
    return poll
