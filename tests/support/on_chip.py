"""Measure the firmware on the emulated chip, for tests and for the benchmark."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from edgar_firmware.console import SAMPLES_PER_LINE
from edgar_host.device.image.combined import build_image
from edgar_host.device.link.lockstep import FEED_SAMPLES
from edgar_host.device.link.protocol import pack_samples
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.api import Dragon, start_run
from tests.support.dragons import NORTH, QUIET, client_of, switch_on, target_of
from tests.support.repl import Repl
from tests.support.runtime import runtime_bytes, runtime_path

FLAME_GPIO = 16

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
    if late_us > worst_us and due_us > 410_000:  # once the cache has warmed up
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
app.load_console()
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


def on_chip(files=None, counts=QUIET, settle_ms=500, usb_host=True, flash_cache=False, **keys):
    """A dragon on the emulated chip, switched on. `files` lie beside or over the firmware's."""
    with choose_target("chip", runtime_path(), flash_cache).connect() as connection:
        dragon = Dragon(_run=start_run(_connection=connection, **keys))  # a chip needs no closing
    pico = pico_of(dragon)
    if not usb_host:
        pico.unplug()
    if files:
        pico.copy_uf2(
            build_image(runtime_bytes(), dragon._run.setup.conditions.stored_files | files)
        )
        pico.power_off()
    return switch_on(dragon, counts, settle_ms)


def pico_of(dragon):
    return target_of(dragon).pico


def play(dragon):
    """1.2 s with all that is costly: passes, puffs, flicker and a roar."""
    dragon.feed(np.repeat(busy_samples(), 2))


def stream(dragon):
    """The same injected, with samples and PWM state read back. Returns how many were lost."""
    client, samples = client_of(dragon), busy_samples() * 3
    feeds = [f"feed {pack_samples(line)}" for line in np.reshape(samples, (-1, FEED_SAMPLES))]
    for command in ("inject", "record", *feeds[:3], "start"):
        client.ask(command)
    began_ms, heard = dragon.now_ms, []
    for taken in range(1, 1201):
        dragon.wait(max(began_ms + 2 * taken - dragon.now_ms, 0))
        if taken % FEED_SAMPLES == 0:
            starved = client.ask(feeds[2 + taken // FEED_SAMPLES]).integer("starved")
        if taken % SAMPLES_PER_LINE == 0:
            reply = client.ask("samples")
            heard += reply.samples()
            client.drain_events()
    assert heard == samples[:1200]
    return starved + reply.integer("dropped") + client.events_lost


def busy_samples():
    return np.repeat([NORTH, QUIET] * 5 + [NORTH, QUIET], [10, 10] * 5 + [450, 50]).tolist()


class BatteryTiming(NamedTuple):
    clock_hz: float
    flame_delay_ms: float  # at the worst phase: the field arrives just after a sample
    worst_sample_ms: float
    longest_gap_ms: float


def battery_timing(**keys):
    """With the flash cache, from a quiet spell that leaves the code of an event cold."""
    dragon = on_chip({"main.py": _TIMED_MAIN}, settle_ms=400, **keys)
    reads_ms, read_counts = [], pico_of(dragon).analog[0]

    def read_sensor(now_ms):
        if not reads_ms or now_ms - reads_ms[-1] > 0.2:  # the emulator may convert twice for a read
            reads_ms.append(now_ms)
        return read_counts(now_ms)

    pico_of(dragon).analog[0] = read_sensor
    pico_of(dragon).start_flash_cache()
    pico_of(dragon).vsys_v = 1.9  # he then reads the cells more often
    dragon.wait(10)
    began_ms = dragon.now_ms
    play(dragon)
    clock_hz, duty_before, delays_ms = pico_of(dragon).clock_hz, 0, []
    for t_ms, duty in target_of(dragon).probe.flame_changes:
        # Each magnet, one in 40 ms, sets the duty to its highest.
        if duty > max(duty_before, 0.99) and (t_ms - began_ms) % 40 < 8:
            delays_ms.append(t_ms - reads_ms[bisect(reads_ms, t_ms) - 3])
        duty_before = duty
    assert len(delays_ms) >= 5
    longest_gap_ms = np.diff(reads_ms).max()
    worst_us = int(Repl(pico_of(dragon)).enter().run("print(worst_us)"))
    return BatteryTiming(clock_hz, max(delays_ms), worst_us / 1000, longest_gap_ms)


def quiet_sample_us(files=None):
    """All the time that the core is awake at 125 MHz, with no magnet near and no sound."""
    dragon = on_chip(files, usb_power=True)
    pico_of(dragon).take_load()
    dragon.wait(400)
    return pico_of(dragon).take_load().awake_us / 200


def heap_bytes(activity, **keys):
    """What the firmware holds after its start, and what it allocates during `activity(dragon)`."""
    dragon = on_chip({"main.py": _WEIGHED_MAIN}, **keys)
    activity(dragon)
    assert client_of(dragon).ask("status").text("boot") == "power"
    repl = Repl(pico_of(dragon)).enter()
    held, allocated = repl.run("print(before, after - before)").split()
    return int(held), int(allocated)


def ready_after_ms(files=None, **options):
    dragon = on_chip(files, **options)
    return client_of(dragon).drain_events()[0].ticks_ms
