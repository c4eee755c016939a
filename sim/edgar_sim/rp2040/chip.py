"""One run of rp2040py's RP2040, from a reset to the next."""

from collections.abc import Callable
from typing import NamedTuple

from rp2040py.clock.simulation_clock import SimulationClock
from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.execute_batch import execute_batch

from edgar_hardware.uf2 import FLASH_ADDRESS, FLASH_BYTES
from edgar_sim.harness.target import NO_SECOND_CORE
from edgar_sim.rp2040.corrections import correct
from edgar_sim.rp2040.dma import Dma
from edgar_sim.rp2040.real_time import LOOP_NS_PER_CYCLE, RealTime
from edgar_sim.rp2040.registers import SystemClock
from edgar_sim.rp2040.speed import QuickRP2040, QuickSio, speed_up

_CONVERSION_NS = 2000
_ROM_BYTES = 0x4000
_JUMP_MAGIC = 0xB007C0D3


class WatchdogState(NamedTuple):
    """The registers that survive a watchdog reset."""

    reason: int
    scratch: list[int]

    @property
    def asks_for_bootloader(self) -> bool:
        return self.scratch[4] == _JUMP_MAGIC and self.scratch[7] < _ROM_BYTES


class Chip:
    """`rp2040`, `clock` and `stopped` are what `execute_batch` asks of a simulator."""

    __slots__ = ("__dict__", "stopped")  # it is read before each instruction

    def __init__(
        self, flash: bytearray, convert: Callable[[int], int], watchdog: WatchdogState | None
    ) -> None:
        self.clock = SimulationClock()
        self.time = RealTime(self.clock)
        self.rp2040 = mcu = QuickRP2040(self.time)
        self.stopped = True
        self.refusal = ""  # names the first thing that the program used and the emulator lacks
        self.reset_by: WatchdogState | None = None
        self._awake_ns = self._woke_at_awake_ns = self._longest_awake_ns = 0.0
        self._counted_cycles = 0
        self._core = mcu.core
        self._convert = convert
        self._stop_alarm = self.time.create_alarm(self._stop)
        mcu.load_bootrom(BOOTROM_B1)
        mcu.flash[:FLASH_BYTES] = flash
        mcu.simulator = self  # type: ignore[assignment]  # without one, PIO wants an event loop
        self.dma = Dma(mcu, self.clock)
        mcu.sio = QuickSio(mcu, lambda: self.refuse("the second core", NO_SECOND_CORE))
        speed_up(mcu)
        correct(mcu)
        self.system_clock = SystemClock(mcu, self._follow_clock)
        self._follow_clock()
        mcu.set_interrupt = self._set_interrupt  # type: ignore[method-assign]  # no hook
        mcu.adc.on_adc_read = self._sample
        mcu.watchdog.on_watchdog_trigger = self._on_watchdog
        if watchdog:
            mcu.watchdog._reason, mcu.watchdog.scratch_data = watchdog
        self._core.pc = FLASH_ADDRESS

    def run_until(self, end_ns: float) -> None:
        """Returns early if the watchdog resets the chip."""
        self._stop_alarm.schedule(max(end_ns - self.time.nanos, 0))
        self.stopped = False
        while not self.stopped:
            execute_batch(self, 1)  # type: ignore[arg-type]  # see the class's docstring

    def refuse(self, what: str, remedy: str = "test a board on the rig") -> None:
        self.refusal = self.refusal or f"the emulated chip lacks {what}; {remedy}"

    @property
    def flash(self) -> bytearray:
        return bytearray(self.rp2040.flash[:FLASH_BYTES])

    @property
    def awake_ns(self) -> float:
        cycles = self._core.cycles - self._counted_cycles
        return self._awake_ns + cycles * LOOP_NS_PER_CYCLE * self.time.ns_per_loop_ns

    def take_longest_awake_ns(self) -> float:
        """The longest stretch without sleep since the last call; one still running counts too."""
        self._note_stretch()
        longest_ns, self._longest_awake_ns = self._longest_awake_ns, 0
        if self._core.waiting:
            self._woke_at_awake_ns = self.awake_ns
        return longest_ns

    def stall(self, cycles: int) -> None:
        self._core.cycles += cycles
        self.clock.tick(cycles * LOOP_NS_PER_CYCLE)

    def _follow_clock(self) -> None:
        self._awake_ns, self._counted_cycles = self.awake_ns, self._core.cycles
        self._core_hz = self.system_clock.hz
        self.time.set_core_hz(self._core_hz)
        self.rp2040.ppb.systick_timer.frequency = round(self._core_hz)  # it times NeoPixels

    def _note_stretch(self) -> None:
        stretch_ns = self.awake_ns - self._woke_at_awake_ns
        self._longest_awake_ns = max(self._longest_awake_ns, stretch_ns)

    def _set_interrupt(self, irq: int, value: bool) -> None:
        core = self._core
        slept = core.waiting
        core.set_interrupt(irq, value)
        if slept and not core.waiting:
            self._note_stretch()
            self._woke_at_awake_ns = self.awake_ns

    def _sample(self, channel: int) -> None:
        # Add the conversion time at once, instead of emulating the program's busy-wait.
        self.stall(round(_CONVERSION_NS * self._core_hz / 1e9))
        self.rp2040.adc.complete_adc_read(self._convert(channel), False)

    def _on_watchdog(self) -> None:
        watchdog = self.rp2040.watchdog
        self.reset_by = WatchdogState(watchdog._reason, list(watchdog.scratch_data))
        self._stop()

    def _stop(self) -> None:
        self.stopped = True
