"""The `model` target: a modelled Pico, with hooks for fault injection."""

import weakref
from collections.abc import Callable, Mapping
from dataclasses import replace

from edgar_hardware.compiler import check_compiles
from edgar_hardware.flash_files import Flash, make_image
from edgar_hardware.rp2040 import SUPPLY_V
from edgar_sim.harness.energy import Energy
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import RESTARTS, Conditions, Target
from edgar_sim.model.boot import BOOT_DELAY_MS, SHORT_BOOT_DELAY_MS, Boot, CtrlC
from edgar_sim.model.builtins.usb import Cable
from edgar_sim.model.circuit import Circuit
from edgar_sim.physics.sensor import Counts, counts_of, vsys_counts

_DEFAULT_CONDITIONS = Conditions()


class _NapLength:
    """Kept apart from the target, so that a running boot holds no reference to it."""

    def __init__(self) -> None:
        self.longest_ms: int | None = None

    def __call__(self, wanted_ms: int) -> int:
        return min(wanted_ms, self.longest_ms or wanted_ms)


class ModelTarget(Target):
    def __init__(
        self,
        probe: Probe,
        conditions: Conditions = _DEFAULT_CONDITIONS,
        *,
        sources: Mapping[str, bytes] | None = None,
    ) -> None:
        self.probe = probe
        probe.firmware_build = conditions.firmware.build
        probe.flame_stands_for_magnets = not conditions.firmware.is_edgar
        probe.adc_was_read = False
        self.now_ms = 0
        self.circuit = Circuit(probe, conditions)
        self.outputs, self.buses = self.circuit.outputs, self.circuit.buses
        self._gauge = self.circuit.gauge
        self.hall_switch = conditions.hall_switch
        self.cable = Cable()
        self.flash = Flash(make_image(conditions.firmware.on_model | conditions.stored_files))
        self.naps = _NapLength()  # set `longest_ms` for early wakes
        self.boot: Boot | None = None
        self._ticks_ms = conditions.ticks_ms
        self._firmware = conditions.firmware
        if sources:
            self._firmware = replace(self._firmware, sources=sources)
        check_compiles(self._firmware.sources)
        self._boot_delay_ms = BOOT_DELAY_MS if self._firmware.is_edgar else SHORT_BOOT_DELAY_MS
        self._halt: Callable[[], object] = bool

    def switch(self, on: bool) -> None:
        if on and not self.boot:
            self._start(self.now_ms, "power")
        elif not on and self.boot:
            self._halt()
            self.boot = None
            self.circuit.power_off(self.now_ms)

    def glitch(self, counts: int) -> None:
        self.circuit.glitch_counts = counts

    def set_battery(self, vsys_v: float) -> None:
        self.circuit.battery_counts = vsys_counts(vsys_v)

    def set_button(self, down: bool) -> None:
        self.circuit.button_down = down
        self._gauge.press(self.now_ms, down)

    def set_input(self, gpio: int, level: int) -> None:
        self._gauge.asked(self.now_ms)
        self.circuit.hold(self.now_ms, gpio, level)

    def set_voltage(self, gpio: int, volts: float) -> None:
        self.circuit.held_counts[gpio] = counts_of(volts)
        self.circuit.hold(self.now_ms, gpio, int(volts > SUPPLY_V / 2))

    def drive_switch_pin(self, gpio: int, level: int) -> None:
        self.circuit.hold(self.now_ms, gpio, level)

    def feed(self, counts: Counts) -> None:
        if self.probe.crash:
            raise self.probe.crash
        self._gauge.magnets.hear(counts, self.now_ms)
        self.circuit.present(counts, self.now_ms)
        self.now_ms += len(counts)
        while self.boot and self.boot.core.ended_by != "hang":
            self.boot.run_until(self.now_ms)
            self.circuit.buses.pass_on_error(self.now_ms)
            if self.boot.crash and not self.survives_crashes:
                self.finish()
                t_ms, traceback = self.boot.crash
                raise self.probe.crashed(t_ms, f"the firmware crashed on the model:\n{traceback}")
            if self.boot.refusal:
                self.finish()
                raise self.probe.crashed(self.boot.core.now_ms, self.boot.refusal)
            self._gauge.judge(self.boot.core.now_ms)
            if (ended_by := self.boot.core.ended_by) is None or ended_by == "hang":
                return
            self.probe.restarted(self.boot.core.now_ms, RESTARTS[ended_by])
            self._halt()
            self._start(self.boot.core.now_ms, ended_by)

    def finish(self) -> None:
        self.probe.energy = self.energy()
        self._halt()

    def energy(self) -> Energy | None:
        energy = self.circuit.meter.reading(self.now_ms)
        return energy if energy.on_ms else None

    def write(self, data: bytes) -> None:
        self._gauge.asked(self.now_ms, data)
        for byte in data if self.boot else b"":
            if self.boot and byte == self.cable.interrupt_byte:
                self.cable.to_dragon.clear()
                self.boot.core.interrupt = CtrlC()
            else:
                self.cable.to_dragon.append(byte)

    def unread(self) -> bytearray:
        return self.cable.from_dragon

    def _start(self, now_ms: int, cause: str | None) -> None:
        self.cable.to_dragon.clear()
        self._gauge.boots(now_ms)
        self.boot = Boot(
            self._firmware,
            self.circuit,
            self.cable,
            self.flash,
            now_ms=now_ms,
            ticks_ms=self._ticks_ms,
            delay_ms=1 if cause == "soft reset" else self._boot_delay_ms,
            was_reset=cause in ("watchdog", "reset"),
            nap_length_ms=self.naps,
        )
        # A paused greenlet is never collected, so a target that is dropped has to end it.
        self._halt = weakref.finalize(self, self.boot.halt)
