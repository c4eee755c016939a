"""Answer each request with one line. Nothing is sent unrequested."""

from edgar_firmware import BUILD, const, events
from edgar_firmware.board import now_ms, wiring_of
from edgar_firmware.config import schema
from edgar_firmware.console import LINE_BYTES, PROTOCOL
from edgar_firmware.console.assignments import (
    format_settings,
    is_number,
    number_or_none,
    parse_settings,
)
from edgar_firmware.console.lines import Lines, Refusal
from edgar_firmware.control import LEARNING, PARKED, PLAYING, Control
from edgar_firmware.play import SAMPLE_MS, voice

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.console.testing import TestHooks

# Each command is the method of that name: of `Console`, or for a test command of `TestHooks`.
# It returns what follows "ok" in the reply, or raises Refusal.
_COMMANDS = ("help", "id", "status", "events", "get", "set", "defaults", "flame", "sound")
_TEST_COMMANDS = (
    "inject", "feed", "start", "lockstep", "pins", "timing", "heap", "record", "samples", "release",
)  # fmt: skip
_TAKING_ARGUMENTS = ("set", "defaults", "inject", "feed")
_EVENT_BYTES = const(80)  # room in a reply for its number, one more event and the closing fields


class Console:
    def __init__(self, control: Control, ring: events.EventRing) -> None:
        self._control = control
        self._store = control.store  # the real one, which a test swaps for another
        self._reader = events.EventReader(ring)
        self._hooks: TestHooks | None = None
        self._lines = Lines(control.board)
        self.wait_for_host = self._lines.wait

    def serve(self) -> None:
        """Call it when `wait_for_host` has returned True."""
        number = 0
        try:
            request = self._lines.receive()
            if request is None:
                return
            words = request.split()
            if words and is_number(words[0]):
                number = int(words.pop(0))
            name = words.pop(0).lower() if words else ""
            body = self._run(name, words)
            reply = f"ok {body}" if body else "ok"
        except Refusal as refusal:
            reply = f"error code={refusal.args[0]}"
        self._lines.send(f"{number} {reply}")

    def _run(self, name: str, arguments: list[str]) -> str:
        if name not in _COMMANDS and name not in _TEST_COMMANDS:
            raise Refusal("unknown_command")
        owner = self if name in _COMMANDS else self._test_hooks()
        command: Callable[..., str] = getattr(owner, name)
        if name in _TAKING_ARGUMENTS:
            return command(arguments)
        if arguments:
            raise Refusal("takes_no_arguments")
        return command()

    def _test_hooks(self) -> "TestHooks":
        if not self._hooks:
            from edgar_firmware.console.testing import TestHooks  # a toy never needs it

            self._hooks = TestHooks(self._control, self._store)
        return self._hooks

    def _is_injecting(self) -> bool:
        return self._hooks is not None and self._hooks.is_injecting

    def watch_host(self) -> None:
        if self._hooks:
            self._hooks.watch_host()

    def help(self) -> str:
        return " ".join(_COMMANDS + _TEST_COMMANDS)

    def id(self) -> str:
        return f"name=edgar protocol={PROTOCOL} build={BUILD} sample_ms={SAMPLE_MS}"

    def status(self) -> str:
        control = self._control
        board = control.board
        detector = control.dragon.detector
        is_learning = control.mode == LEARNING or control.usual_mode() == LEARNING
        fields = (
            ("state", PLAYING if control.mode == LEARNING else control.mode),
            ("source", "host" if self._is_injecting() else "sensor"),
            ("ticks_ms", now_ms()),
            ("counts", control.dragon.counts),
            ("magnet", abs(detector.pole)),
            ("sensor", "fault" if detector.health.faulty else "ok"),
            ("flame_duty", board.light.duty()),
            ("sound_duty", board.sound.duty()),
            ("battery_mv", number_or_none(board.read_battery_mv())),
            ("usb", number_or_none(board.read_usb_power())),
            ("settings", self._store.state),
            ("learning", int(is_learning)),
            ("clips", int(board.sound.has_clips())),
            ("pico_w", int(board.is_pico_w)),
            ("boot", "reset" if board.was_reset else "power"),
        )
        return " ".join([f"{name}={value}" for name, value in fields])

    def events(self) -> str:
        reader = self._reader
        ring = reader.ring
        text = ""
        while reader.waiting() and len(text) < LINE_BYTES - _EVENT_BYTES:
            slot = reader.next_slot()
            code = ring.codes[slot]
            value = f":{ring.values[slot]}" if code >= events.FLAME_DUTY else ""
            text += f"{ring.ticks_ms[slot]}:{events.NAMES[code]}{value} "
        return f"{text}lost={reader.lost} more={min(reader.waiting(), 1)}"

    def get(self) -> str:
        return format_settings(self._store.values)

    def set(self, arguments: list[str]) -> str:
        self._save(parse_settings(arguments, self._store.values, schema.KEYS))
        return self.get()

    def defaults(self, arguments: list[str]) -> str:
        self._save(parse_settings(arguments, schema.DEFAULTS, schema.KEYS))
        return self.get()

    def _save(self, settings: list[int]) -> None:
        needs_other_drivers = wiring_of(settings) != wiring_of(self._store.values)
        if settings != self._store.values or self._store.is_damaged():
            try:
                self._store.save(settings)
            except OSError:
                raise Refusal("storage")
        if self._hooks and needs_other_drivers:
            self._hooks.release()  # they have wrapped the old ones
        if not self._is_injecting():
            self._control.apply(settings)

    def flame(self) -> str:
        self._wake_for_a_test()
        self._control.dragon.test_flame()
        return ""

    def sound(self) -> str:
        self._wake_for_a_test()
        self._control.dragon.voice.play(voice.TEST_TONE)
        return ""

    def _wake_for_a_test(self) -> None:
        if self._control.mode == PARKED:
            raise Refusal("parked")
        self._control.wake()
