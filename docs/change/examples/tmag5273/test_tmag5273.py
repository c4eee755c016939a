import struct

import pytest

from edgar_sim.parts import I2CPart

DEVICE_CONFIG_2, SENSOR_CONFIG_1, SENSOR_CONFIG_2, DEVICE_ID = 0x01, 0x02, 0x03, 0x0D
X_RESULT, CONV_STATUS, TRIGGER = 0x12, 0x18, 0x80
CONTINUOUS = 2


class Tmag5273(I2CPart):
    """The A1's modes, axes, ranges and results. It has no noise, sleep, CRC or interrupt."""

    address = 0x35

    def __init__(self):
        self.registers = bytearray(0x1D)
        self.registers[DEVICE_ID : DEVICE_ID + 3] = b"\x01IT"
        self.pointer = 0

    def write(self, data):
        self.pointer = data[0] & ~TRIGGER
        self.registers[self.pointer : self.pointer + len(data) - 1] = data[1:]
        if data[0] & TRIGGER:
            self.convert()

    def read(self, count):
        if self.registers[DEVICE_CONFIG_2] & 3 == CONTINUOUS:
            self.convert()
        self.pointer += count
        return self.registers[self.pointer - count : self.pointer]

    def convert(self):
        for axis, field_mt in enumerate(self.field_mt):
            if self.registers[SENSOR_CONFIG_1] & 0x10 << axis:
                is_wide = self.registers[SENSOR_CONFIG_2] & (1 if axis == 2 else 2)
                steps = round(field_mt / (80 if is_wide else 40) * 32768)
                steps = min(max(steps, -32768), 32767)
                struct.pack_into(">h", self.registers, X_RESULT + 2 * axis, steps)
        self.registers[CONV_STATUS] = 1


class Tmag5273B(Tmag5273):
    address = 0x22


@pytest.mark.edgar(parts=[Tmag5273B], magnets=["D5"], polarity="south")
def test_he_finds_a_magnet_through_the_digital_sensor(dragon):
    dragon.switch_on()
    dragon.wait(300)
    assert not dragon.fire
    dragon.slide("D5", speed_mm_s=600)
    assert dragon.fire


def test_he_reports_a_loose_sensor(new_dragon):
    sensor = Tmag5273()
    # Each read that fails raises an OSError, which is garbage for as long as the fault lasts.
    with new_dragon(parts=[sensor], allow=["heap"]) as dragon:
        dragon.switch_on()
        dragon.wait(300)
        sensor.address = None
        dragon.wait(450)
        assert dragon.times_ms("sensor_fault")
