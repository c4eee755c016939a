"""`machine`."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import ClassVar

from edgar_hardware.rp2040 import BOOT_CLOCK_HZ
from edgar_sim.harness import energy
from edgar_sim.model.builtins import module, refuse, require_int
from edgar_sim.model.builtins.buses import I2C, SPI, UART
from edgar_sim.model.builtins.clock import Timer
from edgar_sim.model.builtins.dma import Controller
from edgar_sim.model.builtins.i2s import I2S
from edgar_sim.model.builtins.neopixel import bitstream
from edgar_sim.model.builtins.pins import ADC, Pads, Pin
from edgar_sim.model.builtins.pwm import PWM
from edgar_sim.model.builtins.registers import Mem32
from edgar_sim.model.core import NEVER_MS

_LONGEST_WATCHDOG_MS = 8388
# What the PLL makes of the 12 MHz crystal: 750 to 1600 MHz, through two dividers.
_CLOCKS_HZ = {
    12_000_000 * feedback / (first * second)
    for feedback in range(63, 134)
    for first in range(1, 8)
    for second in range(1, 8)
}
_ONLY_ON_THE_CHIP = """RTC Signal SoftI2C SoftSPI USBDevice bootloader
    deepsleep dht_readinto mem16 mem8 soft_reset time_pulse_us"""
_PWRON_RESET, _WDT_RESET = 1, 3
_BOOT_CLOCK_MW = energy.core_mw(BOOT_CLOCK_HZ)


class WDT:
    _pads: ClassVar[Pads]

    def __init__(self, _id: int = 0, /, timeout: int = 5000) -> None:
        if require_int(timeout, "timeout") > _LONGEST_WATCHDOG_MS:
            raise ValueError(f"timeout exceeds {_LONGEST_WATCHDOG_MS}")
        self._core = self._pads.core
        self._timeout_ms = timeout
        self._core.watchdog_due_ms = self._core.now_ms + timeout

    def feed(self) -> None:
        if self._core.watchdog_due_ms != NEVER_MS:
            self._core.watchdog_due_ms = self._core.now_ms + self._timeout_ms


def machine_module(
    dma: Controller, was_reset: bool, nap_length_ms: Callable[[int], int]
) -> ModuleType:
    pads, core = dma.pads, dma.pads.core

    def disable_irq() -> bool:
        was_blocked, core.callbacks_blocked = core.callbacks_blocked, True
        return was_blocked

    def enable_irq(was_blocked: bool, /) -> None:
        core.callbacks_blocked = was_blocked
        core.run_scheduled()

    def draw(power_mw: float) -> None:
        pads.circuit.meter.set_load("core", power_mw, core.now_ms)

    def freq(hz: int | None = None, /) -> int | None:
        if hz is None:
            return pads.clock_hz
        if hz not in _CLOCKS_HZ:
            raise ValueError("cannot change frequency")
        pads.catch_up()
        pads.clock_hz = hz
        draw(energy.core_mw(hz))
        for each in pads.slices:
            if each.is_running:
                each.refresh()  # tones follow the clock
        pads.catch_up()
        return None

    def lightsleep(duration_ms: int | None = None, /) -> None:
        if duration_ms is None:
            refuse("lightsleep without a time")
        if require_int(duration_ms, "lightsleep") <= 1:  # too short to stop the clocks for
            core.wait(duration_ms)
            return
        length_ms = nap_length_ms(duration_ms)
        pads.catch_up()
        paused, pads.running, from_ms = pads.running, set(), core.now_ms
        for hardware in paused:
            core.stop_timer(hardware)
        # A slice that is low throughout looks the same when it stands.
        frozen = [each for each in pads.slices if each.is_running and each.is_ever_high]
        for each in frozen:
            each.stop()
        draw(energy.LIGHTSLEEP_WITH_USB_MW if pads.circuit.usb_mounted else energy.LIGHTSLEEP_MW)
        # A running timer's interrupt ends a nap at once.
        nap_ms = 1 if core.timer_running else length_ms
        pads.circuit.gauge.naps(from_ms, from_ms + nap_ms)
        core.wait(nap_ms, asleep=True)
        pads.clock_hz = BOOT_CLOCK_HZ
        draw(_BOOT_CLOCK_MW)
        for each in frozen:
            each.refresh()
        for hardware in paused:
            hardware.skip(core.now_ms - from_ms)
            hardware.catch_up()

    def reset() -> None:
        core.end("reset")

    classes = {
        kind.__name__: type(kind.__name__, (kind,), {"_pads": pads})
        for kind in (Pin, ADC, PWM, Timer, I2C, I2S, SPI, UART, WDT)
    }
    return module(
        "machine",
        _ONLY_ON_THE_CHIP,
        **classes,
        bitstream=partial(bitstream, pads),
        disable_irq=disable_irq,
        enable_irq=enable_irq,
        idle=lambda: core.wait(1),
        unique_id=lambda: b"edgarsim",
        freq=freq,
        lightsleep=lightsleep,
        reset=reset,
        mem32=Mem32(dma),
        reset_cause=lambda: _WDT_RESET if was_reset else _PWRON_RESET,
        PWRON_RESET=_PWRON_RESET,
        WDT_RESET=_WDT_RESET,
    )
