"""Runs under MicroPython's unix port: the firmware, on counts from a file, in virtual time.

Arguments: the folder with the compiled firmware, the signal (16 bits a millisecond), and the boot
delay. Prints each event, and the free memory once a minute.
"""

import gc
import sys

import micropython


class Battery:
    def read_u16(self):
        return 0x5000


class Chip:
    """Every module and part that this port lacks, in one, since it shares the firmware's heap."""

    IN = OUT = POLLIN = POLLOUT = PERIODIC = 0
    WDT_RESET = 3

    def __init__(self):
        self.now_ms = int(sys.argv[3])
        self.due_ms = self.spare_us = 0
        self.callback = None
        self.file = open(sys.argv[2], "rb")  # noqa: SIM115 - it stays open to the end
        self.buffer = bytearray(2)

    def __getattr__(self, name):
        return self  # so that every other call, at the start, gives this object again

    def __call__(self, *args, **kwargs):
        self.args = args
        return self

    def ADC(self, pin):
        return self if pin.args[0] == 26 else Battery()

    def value(self, value=0):
        return 0

    freq = duty_u16 = feed = bootsel_button = value

    def bytearray_at(self, value, size):
        return bytes(size)  # registers, all zero

    def ticks_ms(self):
        return self.now_ms

    def ticks_us(self):
        return 1000 * self.now_ms + self.spare_us

    def ticks_add(self, start, value):
        return start + value

    def ticks_diff(self, end, start):
        return end - start

    def ipoll(self, wait_ms):
        end = self.now_ms + wait_ms
        while self.callback and self.due_ms <= end:
            self.now_ms = self.due_ms
            self.due_ms += 2
            self.callback(None)
        self.now_ms = end
        return ()

    lightsleep = ipoll

    def sleep_us(self, value):
        total_us = self.spare_us + value
        self.spare_us = total_us % 1000
        self.ipoll(total_us // 1000)

    def init(self, mode, period, callback):
        self.due_ms, self.callback = self.now_ms + period, callback

    def deinit(self):
        self.callback = None

    def read_u16(self):
        self.file.seek(2 * self.now_ms)
        self.file.readinto(self.buffer)
        return (self.buffer[0] | self.buffer[1] << 8) << 4


def main():
    sys.path.insert(0, sys.argv[1])
    chip = Chip()
    sys.modules.update(machine=chip, time=chip, select=chip, rp2=chip, uctypes=chip)
    gc.threshold(256)  # loading leaves garbage, which would cut so small a heap to pieces
    from edgar_firmware import app, events

    end_ms = chip.file.seek(0, 2) // 2 - 300
    reader = events.EventReader(app.ring)
    dragon = app.App()
    dragon.start()
    minute = 0
    while chip.now_ms < end_ms:
        micropython.heap_lock()  # any allocation is now a MemoryError
        dragon.turn()
        micropython.heap_unlock()
        while reader.waiting():
            slot = reader.next_slot()
            print(events.NAMES[app.ring.codes[slot]], app.ring.ticks_ms[slot])
        if chip.now_ms // 60_000 > minute:
            minute += 1
            gc.collect()
            print("free", gc.mem_free())


main()
