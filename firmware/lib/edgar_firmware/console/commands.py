"""Answer each request with one line. Nothing is sent unrequested."""

import select
import sys
import time

from edgar_firmware import BUILD, const, events
from edgar_firmware.board import pin_steps
from edgar_firmware.config import schema
from edgar_firmware.console import LINE_BYTES, PROTOCOL
from edgar_firmware.console.lines import COMPLETE, TOO_LONG, Reply, Request
from edgar_firmware.console.streams import StreamCommands
from edgar_firmware.play import SAMPLE_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import TextIO

    from edgar_firmware.board import Board
    from edgar_firmware.config.store import Store
    from edgar_firmware.control import Control
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.sampler import Sampler

_EVENTS_END = LINE_BYTES - 64  # leaves room for one more event and the closing fields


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
        self._event_names = [name.encode() for name in events.NAMES]
        self._build = BUILD.encode()
        settings = SettingsCommands(control, store, request, reply)
        self._streams = streams = StreamCommands(
            control, board, dragon, sampler, request, reply, settings.read_for_injection
        )
        # name, whether it takes arguments, handler
        self._commands = (
            (b"feed", True, streams.feed),
            (b"samples", False, streams.samples),
            (b"events", False, self._events),
            (b"status", False, self._status),
            (b"id", False, self._id),
            (b"help", False, self._help),
            (b"get", False, settings.get),
            (b"set", True, settings.set),
            (b"defaults", True, settings.defaults),
            (b"flame", False, self._flame),
            (b"sound", False, self._sound),
            (b"inject", True, streams.inject),
            (b"start", False, streams.start),
            (b"record", False, streams.record),
            (b"lockstep", False, streams.lockstep),
            (b"pins", False, self._pins),
            (b"timing", False, streams.timing),
            (b"heap", False, streams.heap),
            (b"release", False, streams.release),
        )
        self._names = [command[0] for command in self._commands]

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
        elif not self._commands[index][1] and request.next_word():
            self._reply.refuse(b"takes_no_arguments")
        else:
            self._commands[index][2]()

    def _help(self) -> None:
        for name in self._names:
            self._reply.word(b" ", name)

    def _id(self) -> None:
        self._reply.field(b" name=edgar protocol=", PROTOCOL)
        self._reply.word(b" build=", self._build)
        self._reply.field(b" sample_ms=", SAMPLE_MS)

    def _status(self) -> None:
        board, dragon = self._board, self._dragon
        reply = self._reply
        awake = b"playing" if self._sampler.running else b"parked"
        reply.word(b" state=", b"asleep" if dragon.asleep else awake)
        reply.word(b" source=", b"host" if self._control.injecting else b"sensor")
        reply.field(b" ticks_ms=", time.ticks_ms())
        reply.field(b" counts=", dragon.counts)
        reply.field(b" magnet=", abs(dragon.detector.pole))
        reply.word(b" sensor=", b"fault" if dragon.detector.health.faulty else b"ok")
        reply.field(b" flame_duty=", board.light.duty())
        reply.field(b" sound_duty=", board.sound.duty())
        reply.field(b" battery_mv=", board.read_battery_mv())
        reply.field(b" usb=", board.read_usb_power())
        reply.word(b" settings=", self._store.state)
        reply.field(b" learning=", int(dragon.learning))
        reply.field(b" clips=", min(len(board.clips), 1))
        reply.field(b" pico_w=", int(board.is_pico_w))
        reply.word(b" boot=", b"reset" if board.was_reset else b"power")

    def _events(self) -> None:
        reply = self._reply
        reader = self._reader
        ring = reader.ring
        while reply.length < _EVENTS_END and reader.waiting():
            slot = reader.next_slot()
            reply.field(b" ", ring.ticks_ms[slot])
            reply.word(b":", self._event_names[ring.codes[slot]])
            if ring.codes[slot] >= events.FLAME_DUTY:
                reply.field(b":", ring.values[slot])
        reply.field(b" lost=", reader.lost)
        reply.field(b" more=", min(reader.waiting(), 1))

    def _pins(self) -> None:
        for gpio in range(30):
            if pin_steps(gpio, False):
                self._reply.field(b" ", gpio)
                self._reply.field(b":", pin_steps(gpio, True))
                self._reply.field(b":", pin_steps(gpio, False))

    def _flame(self) -> None:
        if self._ready_to_test():
            with self._sampler:
                self._dragon.test_flame()

    def _sound(self) -> None:
        if self._ready_to_test():
            with self._sampler:
                self._dragon.test_sound()

    def _ready_to_test(self) -> bool:
        self._control.wake()
        if not self._sampler.running:
            self._reply.refuse(b"parked")
        return self._sampler.running


class SettingsCommands:
    def __init__(self, control: "Control", store: "Store", request: Request, reply: Reply) -> None:
        self._control = control
        self._store = store
        self._request = request
        self._reply = reply
        self._keys = [key.encode() for key in schema.KEYS]
        self._draft = list(schema.DEFAULTS)

    def get(self) -> None:
        for index in range(len(self._keys)):
            self._reply.word(b" ", self._keys[index])
            self._reply.field(b"=", self._store.values[index])

    def set(self) -> None:
        self._save_draft_from(self._store.values)

    def defaults(self) -> None:
        self._save_draft_from(schema.DEFAULTS)

    def read_for_injection(self) -> "list[int] | None":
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
        self._reply.word(b" key=", self._keys[index])
        return False

    def _save_draft_from(self, base: list[int]) -> None:
        if self._read_draft(base, len(base)):
            try:
                self._control.save_settings(self._draft)
            except OSError:
                self._reply.refuse(b"storage")
            else:
                self.get()


def _poll(stream: "TextIO", ready_for: int) -> select.poll:
    poll = select.poll()
    poll.register(stream, ready_for)
    poll.ipoll(0)  # the first call allocates
    return poll
