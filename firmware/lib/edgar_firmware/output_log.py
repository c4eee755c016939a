"""Wrap the drivers for a host that injects samples, which has no other way to see the pins."""

from edgar_firmware import const, events

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from edgar_firmware.drivers import Light, Sound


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
