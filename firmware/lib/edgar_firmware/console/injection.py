"""Hand him to a host that injects samples, and log the outputs, which it cannot see."""

import time

from edgar_firmware import const, events
from edgar_firmware.config import schema

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.board import Board
    from edgar_firmware.config.store import Store
    from edgar_firmware.console.streams import Stopwatch
    from edgar_firmware.control import Control
    from edgar_firmware.drivers import Light, Sound
    from edgar_firmware.play.dragon import Dragon


class Injection:
    def __init__(
        self,
        control: "Control",
        store: "Store",
        board: "Board",
        dragon: "Dragon",
        ring: events.EventRing,
        stopwatch: "Stopwatch",
    ) -> None:
        self._control = control
        self._store = store
        self._board = board
        self._dragon = dragon
        self._ring = ring
        self.stopwatch = stopwatch
        self.light = LoggedLight(board.light, self._log)
        self.sound = LoggedSound(board.sound, self._log)

    def begin(self, settings: list[int]) -> None:
        """He stays parked until the host starts him."""
        board = self._board
        self._park(settings[schema.VOICE])
        self.light.driver, self.sound.driver = board.light, board.sound
        board.light, board.sound = self.light, self.sound
        self._control.injecting = True
        self._control.apply(settings)

    def end(self) -> None:
        """Start afresh on the sensor, with the stored settings and their pins."""
        self._park(self._store.values[schema.VOICE])
        self._control.apply(self._store.values)
        self._control.restart()

    def _park(self, voice: int) -> None:
        board, wiring = self._board, self._store.values
        self._control.park()
        self._dragon.event_clock_ms = time.ticks_ms
        if self._control.injecting:
            board.light, board.sound = self.light.driver, self.sound.driver
        self._control.injecting = False
        if voice != wiring[schema.VOICE]:  # a host may choose the voice, though not the pins
            wiring = list(wiring)
            wiring[schema.VOICE] = voice
        if not board.is_wired_as(wiring):
            board.rewire(wiring)

    def _log(self, code: int, value: int) -> None:
        at_ms = self._dragon.event_clock_ms()
        if code == events.FLAME_DUTY:
            self.stopwatch.flame_was_set(value, at_ms)
        self._ring.add(at_ms, code, value)


class LoggedLight:
    def __init__(self, driver: "Light", log: "Callable[[int, int], None]") -> None:
        self.driver = driver
        self._log = log

    def set(self, duty: int) -> None:
        self.driver.set(duty)
        self._log(events.FLAME_DUTY, self.duty())

    def duty(self) -> int:
        return self.driver.duty()


class LoggedSound:
    def __init__(self, driver: "Sound", log: "Callable[[int, int], None]") -> None:
        self.driver = driver
        self._log = log

    def set(self, hz: int, duty: int) -> None:
        was_silent = not self.duty()
        self.driver.set(hz, duty)
        duty = self.duty()
        if duty:
            self._log(events.SOUND_HZ, self.hz())
        if was_silent or not duty:
            self._log(events.SOUND_DUTY, duty)

    def hz(self) -> int:
        return self.driver.hz()

    def duty(self) -> int:
        return self.driver.duty()
