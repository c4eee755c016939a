"""Measure the firmware on the emulated chip, for tests and for the benchmark."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from edgar_firmware.console import SAMPLES_PER_LINE
from edgar_host.device.image.combined import build_image
from edgar_host.device.link.injection import FEED_SAMPLES
from edgar_host.device.link.protocol import pack_samples
from edgar_sim.rp2040.pico import Pico
from tests.support.driver import NORTH, QUIET, Driver
from tests.support.repl import Repl
from tests.support.runtime import runtime_bytes

FLAME_GPIO, SOUND_GPIO = 16, 18

# In place of main.py. It runs the firmware as it is, with a stopwatch around each sample.
_TIMED_MAIN = b"""
import machine, time
from edgar_firmware.app import run
from edgar_firmware.board import Board
start_timer, ticks_us = Board.start_timer, time.ticks_us
sample = due_us = worst_us = 0
def timed_start(self, period_ms, callback):
    global sample, due_us
    sample = callback
    start_timer(self, period_ms, timed_sample)
    due_us = machine.mem32[0x4005401C]  # the hardware alarm that the timer has just set
    assert 1000 < due_us - ticks_us() <= 2000
def timed_sample(timer):
    global due_us, worst_us
    sample(timer)
    late_us = ticks_us() - due_us
    due_us += 2000
    if late_us > worst_us:
        worst_us = late_us
Board.start_timer = timed_start
run()
"""

# The same, counting what is allocated from `ready` to Ctrl-C. With the heap locked, even a
# passing allocation would end it with a MemoryError.
_WEIGHED_MAIN = b"""
import gc, micropython
from edgar_firmware.app import App
app = App()
app.start()
gc.collect()
before = after = 0
before = gc.mem_alloc()
micropython.heap_lock()
try:
    while True:
        app.turn()
finally:
    after = gc.mem_alloc()
    micropython.heap_unlock()
    app.shut_down(False)
"""

# The least that any firmware must do for a sample.
BARE_MAIN = b"""
import machine, select, sys
read = machine.ADC(machine.Pin(26)).read_u16
def sample(timer):
    if read() > 40000:
        pass
machine.Timer(period=2, callback=sample)
poll = select.poll()
poll.register(sys.stdin, select.POLLIN)
while True:
    poll.ipoll(100)
"""


class Bench(Driver):
    """A dragon on the emulated chip, and his console as a port that runs the chip when read."""

    port = "chip"

    def __init__(self, files=None, counts=QUIET, settle_ms=500, **options):
        self.pico = Pico(build_image(runtime_bytes(), files or {}), **options)
        self.counts = counts
        self.changes = []  # t_ms, gpio, duty
        self.pico.analog[0] = lambda now_ms: self.counts
        self.pico.on_output = lambda t_ms, gpio, duty, hz: self.changes.append((t_ms, gpio, duty))
        super().__init__(timeout_s=60)
        self.pico.run(settle_ms)

    in_waiting = 0

    def read(self, size):
        self.pico.run(1)
        return self.pico.console.read()

    def write(self, data):
        self.pico.console.write(data)

    def set_sensor(self, counts):
        self.counts = counts

    @property
    def outputs_low(self):
        return self.outputs() == (0, 0)

    def hold(self, ms, counts):
        self.counts = counts
        self.pico.run(ms)

    def outputs(self):
        return self.pico.output(FLAME_GPIO).duty, self.pico.output(SOUND_GPIO).duty

    def flame_delay_ms(self):
        """Set a magnet down, time the flame pin, and take the magnet away until it is dark."""
        reached_ms = self.pico.now_ms
        self.hold(8, NORTH)
        lit = (t_ms for t_ms, gpio, duty in self.changes if gpio == FLAME_GPIO and duty)
        delay_ms = next(t_ms for t_ms in lit if t_ms >= reached_ms) - reached_ms
        self.hold(180.37, QUIET)  # the fraction moves the next magnet against the sampling
        assert self.outputs()[0] == 0
        return delay_ms

    def play(self):
        """1.2 s with all that is costly: passes, puffs, flicker and a roar."""
        self._begin()
        for counts in busy_samples()[::10]:
            self.hold(20, counts)

    def stream(self):
        """The same injected, with samples and PWM state read back. Returns how many were lost."""
        samples = busy_samples() * 3
        feeds = [f"feed {pack_samples(line)}" for line in np.reshape(samples, (-1, FEED_SAMPLES))]
        for command in ("inject", "record", *feeds[:3], "start"):
            self.client.ask(command)
        self._begin()
        heard = []
        for taken in range(1, 1201):
            self.pico.run(max(self.began_ms + 2 * taken - self.pico.now_ms, 0))
            if taken % FEED_SAMPLES == 0:
                starved = self.client.ask(feeds[2 + taken // FEED_SAMPLES]).integer("starved")
            if taken % SAMPLES_PER_LINE == 0:
                reply = self.client.ask("samples")
                heard += reply.samples()
                self.client.drain_events()
        assert heard == samples[:1200]
        return starved + reply.integer("dropped") + self.client.events_lost

    def _begin(self):
        self.pico.take_load()
        self.began_ms = self.pico.now_ms


def busy_samples():
    return np.repeat([NORTH, QUIET] * 5 + [NORTH, QUIET], [10, 10] * 5 + [450, 50]).tolist()


class BatteryTiming(NamedTuple):
    clock_hz: float
    flame_delay_ms: float  # at the worst phase: the field arrives just after a sample
    worst_sample_ms: float
    longest_gap_ms: float


def battery_timing():
    """With the flash cache, from a quiet spell that leaves the code of an event cold."""
    bench = Bench({"main.py": _TIMED_MAIN}, settle_ms=400)
    reads_ms = []

    def read_sensor(now_ms):
        if not reads_ms or now_ms - reads_ms[-1] > 0.2:  # the emulator may convert twice for a read
            reads_ms.append(now_ms)
        return bench.counts

    bench.pico.analog[0] = read_sensor
    bench.pico.start_flash_cache()
    bench.pico.vsys_v = 1.9  # he then reads the cells more often
    bench.pico.run(10)
    bench.play()
    clock_hz, duty_before, delays_ms = bench.pico.clock_hz, 0, []
    for t_ms, gpio, duty in bench.changes:
        if gpio == FLAME_GPIO:
            # Each magnet, one in 40 ms, sets the duty to its highest.
            if duty > max(duty_before, 0.99) and (t_ms - bench.began_ms) % 40 < 8:
                delays_ms.append(t_ms - reads_ms[bisect(reads_ms, t_ms) - 3])
            duty_before = duty
    assert len(delays_ms) >= 5
    longest_gap_ms = np.diff(reads_ms).max()
    worst_us = int(Repl(bench.pico).enter().run("print(worst_us)"))
    return BatteryTiming(clock_hz, max(delays_ms), worst_us / 1000, longest_gap_ms)


def quiet_sample_us(files=None):
    """All the time that the core is awake at 125 MHz, with no magnet near and no sound."""
    bench = Bench(files, usb_power=True)
    bench.pico.take_load()
    bench.pico.run(400)
    return bench.pico.take_load().awake_us / 200


def heap_bytes(activity):
    """What the firmware holds after its start, and what it allocates during `activity(bench)`."""
    bench = Bench({"main.py": _WEIGHED_MAIN})
    activity(bench)
    assert bench.client.ask("status").text("boot") == "power"
    repl = Repl(bench.pico).enter()
    held, allocated = repl.run("print(before, after - before)").split()
    return int(held), int(allocated)


def ready_after_ms(files=None, **options):
    bench = Bench(files, **options)
    return bench.client.drain_events()[0].ticks_ms
