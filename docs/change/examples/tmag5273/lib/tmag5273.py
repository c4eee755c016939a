"""A TMAG5273A1 or B1 on I2C, in place of the analog sensor."""

import time

import machine

from edgar_firmware.drivers import SENSOR_SETTLE_MS

_SDA_GPIO, _SCL_GPIO = 4, 5
_ADDRESSES = (0x35, 0x22)  # of the A1, and of the B1 on SparkFun's boards
_TIMEOUT_US = 400  # on a stuck bus, MicroPython would wait 50 ms in each reading
_DEVICE_CONFIG_2, _Z_RESULT = 0x01, 0x16
# That register holds the mode, and the next the axes to measure: Z alone.
_STANDBY, _CONTINUOUS = b"\x00\x40", b"\x02\x40"
_FAULT = 0  # as a loose analog sensor reads, which the firmware reports as a fault
_STEPS_A_COUNT = 22  # 32768 steps are 40 mT, and the stock sensor gives 37 counts a millitesla


class Tmag5273:
    def __init__(self) -> None:
        self._result = bytearray(2)  # made once, since play must not allocate
        self._clock_hz = 0
        self._address = 0  # none has answered
        self.power_up()

    def read(self) -> int:
        if self._clock_hz != machine.freq() or not self._address:
            self._set_mode(_CONTINUOUS)
        if not self._address:
            return _FAULT
        try:
            self._bus.readfrom_mem_into(self._address, _Z_RESULT, self._result)
        except OSError:
            self._address = 0  # it may have lost its power too
            return _FAULT
        steps = (self._result[0] << 8 | self._result[1]) ^ 0x8000
        return 2048 + (steps - 0x8000) // _STEPS_A_COUNT

    def power_up(self) -> None:
        self._set_mode(_CONTINUOUS)
        time.sleep_us(SENSOR_SETTLE_MS * 1000)

    def power_down(self) -> None:
        self._set_mode(_STANDBY)

    def _set_mode(self, mode: bytes) -> None:
        if self._clock_hz != machine.freq():  # the bus's speed follows the core's clock
            self._clock_hz = machine.freq()
            self._bus = machine.I2C(
                0, sda=_SDA_GPIO, scl=_SCL_GPIO, freq=400_000, timeout=_TIMEOUT_US
            )
        for address in _ADDRESSES:
            try:
                self._bus.writeto_mem(address, _DEVICE_CONFIG_2, mode)
            except OSError:
                continue
            self._address = address
            return
        self._address = 0
