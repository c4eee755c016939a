"""The `chip` target: the image that users flash, on an emulated RP2040, fed through its ADC."""

import codecs
import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NoReturn

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_hardware.rp2040 import MID_SCALE_COUNTS, adc_channel
from edgar_host.device.image.combined import build_image
from edgar_host.device.image.runtime import load_runtime
from edgar_host.device.link.protocol import TRACEBACK, traceback_in, without_repl_noise
from edgar_host.testing.targets.heap_watch import HeapWatch
from edgar_host.testing.targets.kinds import Choice
from edgar_sim.harness.buses import Buses
from edgar_sim.harness.gauge import Gauge
from edgar_sim.harness.heap import HeapGauge
from edgar_sim.harness.outputs import Outputs
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.ring import RingReader
from edgar_sim.harness.target import GOOD_BATTERY_V, HANG, RESTARTS, Conditions, MakeTarget, Target
from edgar_sim.model.builtins.usb import CTRL_C
from edgar_sim.physics.sensor import Counts
from edgar_sim.rp2040.activity import Activity
from edgar_sim.rp2040.interpreter import Heap
from edgar_sim.rp2040.pico import Pico

_READ_CONSOLE_EVERY_MS = 5  # the resolution of print times
_TRACEBACK_WITHIN_MS = 50
_MOST_UNREAD_BYTES = 1 << 20
_BUS_BYTE_MS = 1.1  # at 9600 baud
_SURELY_READ_WITHIN_MS = 100
_ONE_READING_MS = 0.008  # the emulated ADC converts twice for each, microseconds apart


def open_chip(choice: Choice) -> AbstractContextManager[MakeTarget]:
    runtime = load_runtime(choice.runtime)
    return nullcontext(partial(ChipTarget, runtime=runtime, flash_cache=choice.flash_cache))


class ChipTarget(Target):
    """Reads pins from the registers and events from RAM, so observing changes no timing."""

    def __init__(
        self, probe: Probe, conditions: Conditions, runtime: bytes, flash_cache: bool = False
    ) -> None:
        self.probe = probe
        probe.firmware_build = conditions.firmware.build
        probe.flame_stands_for_magnets = not conditions.firmware.is_edgar
        probe.adc_was_read = False
        self._glitch_counts: int | None = None
        self._glitch_until_ms = math.inf
        self._pins = conditions.all_settings
        self.outputs = Outputs(probe, conditions.outputs)
        firmware = conditions.firmware
        self._event_names = firmware.event_names
        self._ring: RingReader | None = None
        self._booted_at_ms = -1.0
        self._gauge = Gauge(probe, conditions)
        self._heap_gauge = HeapGauge(probe, self._gauge.is_edgar)
        self._watch: HeapWatch | None = None
        self._was_read = False
        self._played_ms = 0
        self._resets = 0
        image = build_image(runtime, conditions.stored_files, firmware)
        self.pico = Pico(
            image,
            usb_power=conditions.usb_power,
            flash_cache=flash_cache,
            has_radio=conditions.board.has_radio,
            powered=False,
        )
        self.pico.vsys_v = GOOD_BATTERY_V
        sound_gpio = self._pins["sound_pin"]
        if self._pins["amplifier_pin"] is not None and sound_gpio is not None:
            self.pico.set_input(sound_gpio, False)  # the divider before an amplifier holds it low
        self.pico.on_output = self._on_output
        self.pico.on_stream = self._on_stream
        self.pico.on_pixels = lambda t_ms, *frame: self.outputs.pixels(
            self._within_slice(t_ms), *frame
        )
        self.pico.on_i2s = self._on_i2s
        self.pico.buses = self.buses = Buses(probe, self.pico, conditions.parts)
        self.buses.on_sensor_read = self._sensor_was_read
        self.pico.on_activity = self._on_activity
        self.hall_switch = conditions.hall_switch
        self.pico.analog[adc_channel(self._pins["sensor_pin"] or 0)] = self._sensor_counts
        self._now_ms = 0
        self._on = False
        self._signal: Sequence[int] = [MID_SCALE_COUNTS]
        self._signal_from_ms = 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._unfinished_line = ""
        self._unread = bytearray()
        self._at_repl = False  # there, as on the model, a traceback is no crash

    def switch(self, on: bool) -> None:
        if on and not self._on:
            self._on, self._at_repl = True, False
            self._gauge.boots(self._now_ms)
            self.pico.power_on()
        elif not on:
            self.finish()
            self.outputs.power_cut(self._now_ms)

    def glitch(self, counts: int) -> None:
        self._glitch_counts, self._glitch_until_ms = counts, math.inf

    def set_battery(self, vsys_v: float) -> None:
        self.pico.vsys_v = vsys_v

    def set_button(self, down: bool) -> None:
        self._gauge.press(self._now_ms, down)
        self.pico.set_button(down)

    def set_input(self, gpio: int, level: int) -> None:
        self._gauge.asked(self._now_ms)
        self.pico.set_input(gpio, bool(level))

    def set_voltage(self, gpio: int, volts: float) -> None:
        self.pico.set_voltage(gpio, volts)

    def drive_switch_pin(self, gpio: int, level: int) -> None:
        self.pico.set_input(gpio, bool(level))

    def feed(self, counts: Counts) -> None:
        if self.probe.crash:
            raise self.probe.crash
        self._signal, self._signal_from_ms = counts.data, self._now_ms
        self._gauge.magnets.hear(counts, self._now_ms)
        end_ms = self._now_ms + len(counts)
        while self._now_ms < end_ms:
            step_ms = min(end_ms - self._now_ms, _READ_CONSOLE_EVERY_MS)
            self._now_ms += step_ms
            self.pico.run(step_ms)
            self.pico.buses.pass_on_error(self._now_ms)
            if self.pico.refusal:
                self._end_with(self.pico.refusal)
            if self._on:
                self._collect_events()
                self._collect_prints()
                self._measure(step_ms)

    def sync(self) -> None:
        if self._watch:
            self._watch.weigh(self._now_ms)
        is_judged = self._gauge.deadlines_ms["gap"] < math.inf
        if is_judged and not self._was_read and self._played_ms > _SURELY_READ_WITHIN_MS:
            message = "the firmware never read its sensor, so its readings were not timed"
            self.probe.warn(self._now_ms - 1, "unmeasured", message, "gap")
        else:
            self.probe.withdraw("unmeasured", "gap")

    def write(self, data: bytes) -> None:
        if self._on:
            self._gauge.asked(self._now_ms, data)
            self._at_repl |= CTRL_C in data
            if self._at_repl:
                self._watch = None
            self.pico.console.write(data)

    def unread(self) -> bytearray:
        return self._unread

    def sync_pins(self) -> None:
        """Report the driven pins that have stayed low; all others were reported on change."""
        for gpio in range(HIGHEST_PIN + 1):
            if self.pico.is_driven(gpio):
                self.probe.pin_is_driven(gpio)

    def finish(self) -> None:
        self.sync()
        self.sync_pins()
        self._on, self._watch = False, None
        self._gauge.no_reading_is_owed()
        self.pico.power_off()

    def _end_with(self, refusal: str) -> NoReturn:
        """What was printed before may still be in the chip."""
        t_ms = self._now_ms - 0.001
        self._collect_events()
        self.pico.run(_TRACEBACK_WITHIN_MS)
        self.probe.print(t_ms, without_repl_noise(self._decode(self.pico.console.read())))
        self.finish()
        raise self.probe.crashed(t_ms, refusal)

    def _collect_events(self) -> None:
        booted_at_ms, ram = self.pico.booted_at_ms, self.pico.ram
        if self.pico.watchdog_resets > self._resets:
            self._resets = self.pico.watchdog_resets
            cause = "watchdog" if self.pico.watchdog_timeouts else "reset"
            self._restarted(booted_at_ms, RESTARTS[cause])
        if not self._ring or self._ring.is_stale or booted_at_ms != self._booted_at_ms:
            self._booted_at_ms = booted_at_ms
            self._ring = RingReader.find(ram) if ram and self._event_names else None
        for ticks_ms, name in self._ring.new_events(self._event_names) if self._ring else ():
            self.probe.event(min(round(booted_at_ms) + ticks_ms, self._now_ms - 1), name)

    def _measure(self, step_ms: int) -> None:
        now_ms = self._now_ms
        if self._watch:
            self._watch.look(now_ms)
        self._gauge.judge(now_ms)
        if self._at_repl or self._gauge.is_paused(now_ms, now_ms):
            return
        self._played_ms += step_ms
        if not self._watch and (heap := Heap.find(self.pico)):
            self._watch = HeapWatch(heap, self._gauge, self._heap_gauge, now_ms)

    def _restarted(self, t_ms: float, how: str) -> None:
        self.probe.restarted(t_ms, how)
        self._gauge.boots(t_ms)
        self._watch = None

    def _collect_prints(self) -> None:
        data = self.pico.console.read()
        self._unread += data
        del self._unread[:-_MOST_UNREAD_BYTES]
        t_ms, text = self._now_ms - 0.001, self._decode(data)
        heard = self._unfinished_line + text
        self._unfinished_line = heard.rpartition("\n")[2][-len(TRACEBACK) :]
        if "soft reboot" in heard:
            self._restarted(t_ms, RESTARTS["soft reset"])
            self._at_repl, heard = False, heard.rpartition("soft reboot")[2]
        crash = HANG if self.pico.watchdog_timeouts and not self.survives_crashes else ""
        if TRACEBACK in heard and not (self._at_repl or self.survives_crashes):
            self._watch = None
            self.pico.run(_TRACEBACK_WITHIN_MS)
            rest = self._decode(self.pico.console.read())
            text += rest
            crash = traceback_in(heard + rest)
        self.probe.print(t_ms, without_repl_noise(text))
        if crash:
            self.finish()
            raise self.probe.crashed(t_ms, f"the firmware crashed on the emulated chip:\n{crash}")

    def _sensor_was_read(self, t_ms: float | None) -> None:
        self._was_read = True
        self._gauge.part_was_read(t_ms)

    def _on_activity(self, t_ms: float, activity: Activity) -> None:
        if activity is Activity.SLEEP:
            self._gauge.naps(t_ms, t_ms)
        else:
            self._gauge.busy(activity.value, t_ms, t_ms + _BUS_BYTE_MS)

    def _sensor_counts(self, t_ms: float) -> int:
        self._sensor_was_read(t_ms)
        self.probe.adc_was_read = True
        if self._glitch_counts is not None:
            self._glitch_until_ms = min(self._glitch_until_ms, t_ms + _ONE_READING_MS)
            if t_ms <= self._glitch_until_ms:
                return self._glitch_counts
        index = min(max(int(t_ms) - self._signal_from_ms, 0), len(self._signal) - 1)
        return self._signal[index]

    def _on_output(self, t_ms: float, gpio: int, duty: float, hz: float) -> None:
        if self._on:
            self.outputs.drive(self._within_slice(t_ms), gpio, duty, hz)

    def _on_stream(self, t_ms: float, gpio: int, duty: float, hz: float) -> None:
        self.outputs.stream(gpio, [self._within_slice(t_ms)], [duty], hz)

    def _on_i2s(self, t_ms: float, sample: float | None) -> None:
        if sample is not None:
            self.outputs.i2s([self._within_slice(t_ms)], [sample])
        elif self._on:
            self.outputs.i2s_stops(self._within_slice(t_ms))

    def _within_slice(self, t_ms: float) -> float:
        """The last instruction of a slice may end just past it."""
        return min(t_ms, self._now_ms - 0.001) if t_ms < self._now_ms + 1 else t_ms
