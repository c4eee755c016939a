"""Put the parts together, run the main loop, and leave the pins safe whatever ends it."""

import time

import micropython

from edgar_firmware import const
from edgar_firmware.board import Board
from edgar_firmware.config import schema
from edgar_firmware.config.store import Store
from edgar_firmware.control import Button, Control
from edgar_firmware.drivers import HallSensor, Led, Piezo
from edgar_firmware.events import EventRing
from edgar_firmware.play.dragon import Dragon
from edgar_firmware.power import Power
from edgar_firmware.sampler import Sampler

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.console.commands import Console
    from edgar_firmware.drivers import Drivers, Sound

_TURN_EVERY_MS = const(50)  # no press of the button is shorter
# A quick boot waits for this, so that he is `ready` at 200 ms, as on the model.
_START_AT_MS = const(195)
_MOST_EARLY_MS = const(40)  # more means that the clock has wrapped

# At module level, so that it can still be read after a crash or Ctrl-C.
ring = EventRing()


def make_drivers(settings: list[int]) -> "Drivers":
    """To use another part, swap its driver here."""
    sensor = HallSensor(settings)
    light = Led(settings)
    ember = None if settings[schema.EMBER_PIN] == schema.NO_PIN else Led(settings, schema.EMBER_PIN)
    sound = Piezo(settings) if settings[schema.VOICE] == 0 else _clip_player(settings)
    return sensor, light, ember, sound


def _clip_player(settings: list[int]) -> "Sound":
    from edgar_firmware.clips import ClipPlayer  # only now: a module lengthens the boot

    return ClipPlayer(settings)


class App:
    def __init__(self) -> None:
        self.store = Store()
        self.board = Board(self.store.values, make_drivers)
        self.dragon = Dragon(self.board, ring)
        self.sampler = Sampler(self.board, self.dragon)
        self.power = Power(self.board, self.dragon, self.sampler)
        self.control = Control(self.store, self.board, self.dragon, self.sampler, self.power)
        self.button = Button(self.control)
        self.console: Console | None = None

    def start(self) -> None:
        if self.board.read_usb_power() != 0:
            self.load_console()
        if 0 < (early_ms := _START_AT_MS - time.ticks_ms()) < _MOST_EARLY_MS:
            time.sleep_ms(early_ms)
        self.board.start_watchdog()  # not earlier: only now does Ctrl-C stop it again
        self.power.start()
        self.control.park()
        self.control.apply(self.store.values)
        self.control.restart()

    def turn(self) -> None:
        """One main-loop pass: the work that is not time-critical. Samples interrupt it."""
        if self.sampler.is_healthy():
            self.board.feed_watchdog()
        self.power.follow_supply()
        self.button.poll()
        if self.control.teacher and self.sampler.running and not self.dragon.asleep:
            self.control.teacher.listen()
        if self.dragon.asleep:
            self.power.poll_asleep(self._serve(0))
        else:
            self._serve(_TURN_EVERY_MS)

    def load_console(self) -> "Console":
        """On battery nobody talks to him, and without the console he starts 50 ms sooner."""
        self.board.pack_heap(True)
        from edgar_firmware.console.commands import Console

        parts = self.control, self.store, self.board, self.dragon, self.sampler
        self.console = Console(*parts, ring)
        self.board.pack_heap(False)
        return self.console

    def _serve(self, wait_ms: int) -> bool:
        if self.console:
            return self.console.serve(wait_ms)
        if not self.board.wait_for_input(wait_ms):
            return False
        self.sampler.pass_on_interrupt()  # what follows a Ctrl-C is meant for the REPL
        was_running = self.sampler.running
        self.sampler.stop()  # loading holds samples up anyway
        console = self.load_console()
        if was_running:
            self.sampler.start()
        return console.serve(0)

    def shut_down(self, keep_watchdog: bool) -> None:
        self.sampler.stop()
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
