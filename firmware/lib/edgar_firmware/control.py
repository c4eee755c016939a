"""What a host can make the running dragon do: restart, take injected samples, store settings."""

import time

from edgar_firmware import const, events

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.board import Board
    from edgar_firmware.config.store import Store
    from edgar_firmware.drivers import Light, Sound
    from edgar_firmware.play.dragon import Dragon
    from edgar_firmware.power import Power
    from edgar_firmware.sampler import Sampler


class Control:
    def __init__(
        self,
        store: "Store",
        board: "Board",
        dragon: "Dragon",
        sampler: "Sampler",
        power: "Power",
        ring: events.EventRing,
    ) -> None:
        self._store = store
        self._board = board
        self._dragon = dragon
        self._sampler = sampler
        self.wake = power.wake
        self.injecting = False
        self._ring = ring
        self._logged_light = LoggedLight(board.light, self._log)
        self._logged_sound = LoggedSound(board.sound, self._log)

    def restart(self) -> None:
        self._dragon.start()
        self._sampler.start()

    def park_for_injection(self, settings: list[int]) -> None:
        self._park(True)
        self._dragon.configure(settings, False)

    def return_to_sensor(self) -> None:
        self._park(False)
        self._apply_stored_settings()
        self.restart()

    def save_settings(self, settings: list[int]) -> None:
        if settings == self._store.values and self._store.state != b"damaged":
            return
        self._board.feed_watchdog()
        self._store.save(settings)
        if not self._board.is_wired_as(settings):
            self._park(False)
            self._board.rewire(settings)
            self.return_to_sensor()
        elif not self.injecting:
            # Stop sampling meanwhile, or a sample could find a magnet that is then forgotten.
            self.wake()
            self._sampler.stop()
            self._apply_stored_settings()
            self._sampler.start()

    def _park(self, injecting: bool) -> None:
        self.wake()
        self._sampler.stop()
        self._dragon.stop_outputs()
        self._dragon.event_clock_ms = time.ticks_ms
        board, light, sound = self._board, self._logged_light, self._logged_sound
        if self.injecting:
            board.light, board.sound = light.driver, sound.driver
        if injecting:
            light.driver, sound.driver = board.light, board.sound
            board.light, board.sound = light, sound
        self.injecting = injecting

    def _log(self, code: int, value: int) -> None:
        self._ring.add(self._dragon.event_clock_ms(), code, value)

    def _apply_stored_settings(self) -> None:
        self._dragon.configure(self._store.values, self._store.state == b"damaged")


class LoggedLight:
    """Wraps the driver for a host that injects samples, which has no other way to see the pin."""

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
