"""Choose the drivers, run the one loop, and leave the pins safe whatever ends it.

Clips, lesson and console are imported when first needed, or they would add 125 ms to the boot.
"""

import micropython

from edgar_firmware import const, events
from edgar_firmware.board import Board, ms_since, now_ms
from edgar_firmware.button import Button
from edgar_firmware.config import schema
from edgar_firmware.config.store import Store
from edgar_firmware.control import ASLEEP, LEARNING, Control
from edgar_firmware.drivers import HallSensor, Led, Piezo
from edgar_firmware.sampler import Sampler

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.console.commands import Console
    from edgar_firmware.drivers import Drivers, Sound

_WAIT_MS = const(3)  # a reading can lie this long in the queue, which delays the flame
_LATE_FROM_READINGS = const(8)
_CHORES_EVERY_MS = const(40)  # no press of the button is shorter
_CHORES_AT_LEAST_EVERY_MS = const(100)  # until then, a reading that is waiting goes first

# At module level, so that it can still be read after a crash or Ctrl-C.
ring = events.EventRing()


def make_drivers(settings: list[int]) -> "Drivers":
    """To use another part, swap its driver here."""
    sensor = HallSensor(settings)
    light = Led(settings)
    ember = None if settings[schema.EMBER_PIN] == schema.NO_PIN else Led(settings, schema.EMBER_PIN)
    sound = Piezo(settings) if settings[schema.VOICE] == 0 else _clip_player(settings)
    return sensor, light, ember, sound


def _clip_player(settings: list[int]) -> "Sound":
    from edgar_firmware.clips import ClipPlayer

    return ClipPlayer(settings)


class App:
    def __init__(self) -> None:
        store = Store()
        self.board = Board(store.values, make_drivers)
        self.board.sign()
        self.control = Control(self.board, store, Sampler(self.board), ring)
        self._console: Console | None = None
        self._button = Button(self.control)
        self._chores_ms = now_ms()

    def start(self) -> None:
        self.board.start_watchdog()  # not earlier: only now does Ctrl-C stop it again
        self.control.start()

    def turn(self) -> None:
        """One turn of the main loop. Everything but reading the sensor happens here, in order."""
        control = self.control
        sampler = control.sampler
        readings = sampler.readings
        usb = self._console or self.board
        if control.mode == ASLEEP:
            host_is_waiting = usb.wait_for_host(0)
            self._sleep(may_nap=not host_is_waiting)
        else:
            host_is_waiting = usb.wait_for_host(0 if readings else _WAIT_MS)
        if sampler.error:
            raise sampler.error

        # Only the readings that are there now, so that the turn ends even if a driver is slow.
        waiting = len(readings)
        may_stall = host_is_waiting or waiting > _LATE_FROM_READINGS
        dragon = control.dragon
        while waiting:
            counts = readings.popleft()
            dragon.take(counts, waiting)
            if control.mode == LEARNING:
                control.teach(counts)
            waiting -= 1
        if dragon.is_sleepy:
            control.enter(ASLEEP)

        has_read_ahead = self.board.sound.refill()  # a little of a clip in each turn,
        while has_read_ahead and may_stall:  # and all that fits before a slow one
            has_read_ahead = self.board.sound.refill()
        if host_is_waiting:
            self._serve_host()
        chores_due_ms = _CHORES_AT_LEAST_EVERY_MS if readings else _CHORES_EVERY_MS
        if ms_since(self._chores_ms) >= chores_due_ms:
            self._do_chores()

    def _sleep(self, may_nap: bool) -> None:
        """Poll the sensor once. If two readings in a row show a change, wake, and queue them."""
        control = self.control
        first = control.sampler.read_after_nap(may_nap)
        if control.dragon.is_disturbed_by(first):
            second = control.sampler.read_again()
            if control.dragon.is_disturbed_by(second):
                control.enter(control.usual_mode())
                control.sampler.readings.appendleft(second)  # the timer may have added one by now
                control.sampler.readings.appendleft(first)

    def _serve_host(self) -> None:
        if self._console:
            self._console.serve()
        else:
            from edgar_firmware.console.commands import Console

            self._console = Console(self.control, ring)

    def _do_chores(self) -> None:
        """What needs a look only now and then."""
        self._chores_ms = now_ms()
        control = self.control
        if control.is_reading_as_it_should():
            self.board.feed_watchdog()
        if control.sampler.has_overflowed:
            control.sampler.has_overflowed = False
            control.log(events.READINGS_LOST)
        control.follow_supply()
        self._button.poll()
        if self._console:
            self._console.watch_host()

    def shut_down(self, keep_watchdog: bool) -> None:
        self.board.stop_timer()
        self.board.outputs_low()
        if not keep_watchdog:
            self.board.stop_watchdog()


def run() -> None:
    app = App()
    keep_watchdog = False
    try:
        app.start()
        while True:
            app.turn()
    except Exception:
        # On battery, let the watchdog restart the chip. On USB, keep the traceback and REPL.
        keep_watchdog = app.board.read_usb_power() != 1
        raise
    finally:
        micropython.kbd_intr(-1)  # tools send Ctrl-C twice; the REPL turns it on again
        try:
            app.shut_down(keep_watchdog)
        except KeyboardInterrupt:  # the second Ctrl-C was already pending
            app.shut_down(False)
