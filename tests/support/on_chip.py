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

# In place of main.py. It counts what is allocated from `ready` to Ctrl-C. With the heap locked,
# even a passing allocation would end it with a MemoryError.
_WEIGHED_MAIN = b"""
import gc, micropython
from edgar_firmware.app import App
app = App()
app.start()
app.board.stop_timer()  # the collection would be a gap
gc.collect()
before = after = 0
before = gc.mem_alloc()
app.control.sampler.start()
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
    ready_ms: float
    flame_delay_ms: float  # at the worst phase: the field arrives just after a reading
    flame_delay_at_a_sounds_end_ms: float  # the magnet comes just as the roar is being faded
    longest_gap_ms: float


def battery_timing(passes, cache_from_boot=True, **keys):
    """With the flash cache, from the first reading on, by the sensor's reads and the flame's pin.

    Each pass comes one reading later than the last against the loop's chores, so 20 meet every
    phase of the loop. The first falls into the greeting, and a landing with a roar follows.
    """
    dragon = on_chip(settle_ms=0, flash_cache=cache_from_boot, usb_host=False, **keys)
    reads, read_counts = [], pico_of(dragon).analog[0]

    def read_sensor(now_ms):
        counts = read_counts(now_ms)
        if not reads or now_ms - reads[-1][0] > 0.2:  # the emulator may convert twice for a read
            reads.append((now_ms, counts))
        return counts

    pico_of(dragon).analog[0] = read_sensor
    dragon.battery(1.9)  # the firmware then reads the cells more often
    while not reads:
        dragon.wait(2)
    pico_of(dragon).start_flash_cache()
    dragon.feed(([QUIET] * 26 + [NORTH] * 16) * passes + [QUIET] * 20 + [NORTH] * 660)
    dragon.feed([QUIET] * 8 + [NORTH] * 24)
    times_ms, counts = np.array(reads).T
    before_magnets_ms = times_ms[:-1][np.diff(counts) > 0]
    changes_ms, duties = np.array(target_of(dragon).probe.flame_changes).T
    delays_ms = []
    for before_ms in before_magnets_ms:  # each sets the duty to its highest, unless it is there
        next_change = bisect(changes_ms, before_ms + 4)
        if next_change == 0 or duties[next_change - 1] < 0.99:
            blaze = next_change + np.argmax(duties[next_change:] > 0.99)
            delays_ms.append(changes_ms[blaze] - before_ms)
    assert len(delays_ms) >= 0.9 * len(dragon.times_ms("magnet_found")) == 0.9 * (passes + 2)
    (ready_ms,) = dragon.times_ms("ready")
    gap_ms = np.diff(times_ms).max()
    clock_hz = pico_of(dragon).clock_hz
    return BatteryTiming(clock_hz, ready_ms, max(delays_ms[:-1]), delays_ms[-1], gap_ms)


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
    assert len(dragon.times_ms("ready")) == 1
    repl = Repl(pico_of(dragon)).enter()
    held, allocated = repl.run("print(before, after - before)").split()
    return int(held), int(allocated)
