"""Runs under MicroPython's unix port: the firmware, on counts from a file, in virtual time.

Arguments: the folder with the compiled firmware, the signal (16 bits a millisecond), the boot
delay, and "console" to load that too. Prints each event, and the free memory once a minute.
"""

import gc
import sys

import micropython

sys.path.insert(0, sys.argv[1])
signal = open(sys.argv[2], "rb")  # noqa: SIM115 - it stays open to the end
sample = bytearray(2)


class Clock:
    now_ms = int(sys.argv[3])
    due_ms = 0
    callback = None


class Time:
    ticks_ms = staticmethod(lambda: Clock.now_ms)
    ticks_add = staticmethod(lambda ticks, delta: ticks + delta)
    ticks_diff = staticmethod(lambda later, earlier: later - earlier)
    sleep_us = staticmethod(lambda duration_us: wait(duration_us // 1000))


def wait(duration_ms):
    end_ms = Clock.now_ms + duration_ms
    while Clock.callback and Clock.due_ms <= end_ms:
        Clock.now_ms = Clock.due_ms
        Clock.due_ms += 2
        Clock.callback(None)
    Clock.now_ms = end_ms


class Part:
    """Pin, PWM and WDT: none of them needs to do more here than to take its calls."""

    IN = OUT = POLLIN = POLLOUT = 0

    def __init__(self, number=0, mode=0, timeout=0):
        self.number = number

    def value(self, level=0):
        return 0

    freq = duty_u16 = feed = value


class ADC:
    def __init__(self, pin):
        self.is_sensor = pin.number == 26

    def read_u16(self):
        if not self.is_sensor:
            return 0x5000
        signal.seek(2 * Clock.now_ms)
        signal.readinto(sample)
        return (sample[0] | sample[1] << 8) << 4


class Timer(Part):
    PERIODIC = 1

    def init(self, mode, period, callback):
        Clock.due_ms, Clock.callback = Clock.now_ms + period, callback

    def deinit(self):
        Clock.callback = None


class Machine:
    Pin = PWM = WDT = Part
    ADC, Timer = ADC, Timer
    WDT_RESET = 3
    reset = None
    reset_cause = staticmethod(lambda: 1)
    freq = staticmethod(lambda hz=0: 48_000_000)
    lightsleep = staticmethod(wait)


class Select(Part):
    poll = staticmethod(lambda: Select())

    def register(self, stream, mask):
        pass

    def ipoll(self, timeout_ms):
        wait(timeout_ms)
        return ()


class Rp2:
    bootsel_button = staticmethod(lambda: 0)


class Uctypes:
    bytearray_at = staticmethod(lambda address, size: bytearray(size))  # registers, all zero


def main():
    sys.modules.update(machine=Machine, time=Time, select=Select, rp2=Rp2, uctypes=Uctypes)
    gc.threshold(256)  # loading leaves garbage, which would cut so small a heap to pieces
    from edgar_firmware import app, events

    end_ms = signal.seek(0, 2) // 2 - 300
    reader = events.EventReader(app.ring)
    dragon = app.App()
    if "console" in sys.argv:
        dragon.load_console()
    dragon.start()
    minute = 0
    while Clock.now_ms < end_ms:
        micropython.heap_lock()  # any allocation is now a MemoryError
        dragon.turn()
        micropython.heap_unlock()
        while reader.waiting():
            slot = reader.next_slot()
            print(events.NAMES[app.ring.codes[slot]], app.ring.ticks_ms[slot])
        if Clock.now_ms // 60_000 > minute:
            minute += 1
            gc.collect()
            print("free", gc.mem_free())


main()
