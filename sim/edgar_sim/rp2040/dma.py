"""DMA at the pace of its timers and of PWM wraps, which rp2040py gets wrong or lacks."""

import math
from collections.abc import Callable
from types import SimpleNamespace

from rp2040py.clock.simulation_clock import SimulationClock
from rp2040py.peripherals import dma
from rp2040py.rp2040 import RP2040

from edgar_hardware.rp2040 import DMA_TIMERS, DREQ_TIMERS, dma_timer_cycles
from edgar_sim.rp2040.real_time import LOOP_NS_PER_CYCLE
from edgar_sim.rp2040.registers import install

_DMA = 0x5000_0000


class _Channel(dma.RPDMAChannel):
    """Its alarm counts cycles, so its pace follows the core's clock."""

    dma: "Dma"

    def schedule_transfer(self) -> None:
        cycles = self.dma.pace_cycles(self.treq)
        if cycles is None:
            super().schedule_transfer()
        elif cycles:  # timers and slices run freely, whenever a channel starts
            period_ns, now_ns = cycles * LOOP_NS_PER_CYCLE, self.dma.loop_clock.nanos
            due_ns = (math.floor(now_ns / period_ns + 1e-4) + 1) * period_ns
            self.transfer_alarm.schedule(due_ns - now_ns)
        else:
            self.transfer_alarm.cancel()

    def transfer(self) -> None:
        self.dma.is_transferring = True
        super().transfer()
        self.dma.is_transferring = False
        if not self.active:
            self.dma.on_stop()

    def write_uint32(self, offset: int, value: int) -> None:
        super().write_uint32(offset, value)
        if offset in dma.CTRL_REGS:  # it may have been paused
            self.dma.on_stop()

    def abort(self) -> None:
        super().abort()
        self.dma.on_stop()


class Dma(dma.RPDMA):
    """`pacers` gives, by DREQ, the cycles between two requests: 0 for never, None for on demand."""

    def __init__(self, mcu: RP2040, loop_clock: SimulationClock) -> None:
        super().__init__(mcu, "DMA")
        self.loop_clock = loop_clock
        self.pacers: dict[int, Callable[[int], float | None]] = dict.fromkeys(
            DREQ_TIMERS, self._timer_cycles
        )
        self.on_stop: Callable[[], None] = lambda: None
        self.is_transferring = False
        self.dreq = mcu.dma.dreq
        on_loop_clock = SimpleNamespace(clock=loop_clock)
        self.channels = [_Channel(self, on_loop_clock, n) for n in range(12)]  # type: ignore[arg-type]
        for channel in self.channels:
            channel.rp2040 = mcu
        mcu.dma = self
        install(mcu, _DMA, self)

    def pace_cycles(self, dreq: int) -> float | None:
        return self.pacers[dreq](dreq) if dreq in self.pacers else None

    def follow_pace(self) -> None:
        """Call it when a pacer may have changed."""
        for channel in self.channels:
            if channel.treq in self.pacers and channel.active and not self.is_transferring:
                channel.schedule_transfer()

    def writes_to(self, address: int) -> bool:
        """Whether a running channel writes to this register, or to a part of it."""
        return any(
            each.active and each.read_uint32(dma.CHN_WRITE_ADDR) & ~3 == address
            for each in self.channels
        )

    def read_uint32(self, offset: int) -> int:
        return 0 if offset == dma.CHAN_ABORT else super().read_uint32(offset)

    def write_uint32(self, offset: int, value: int) -> None:
        super().write_uint32(offset, value)
        if _DMA + offset in DMA_TIMERS:
            self.follow_pace()

    def _timer_cycles(self, dreq: int) -> float:
        return dma_timer_cycles(self.read_uint32(DMA_TIMERS[DREQ_TIMERS.index(dreq)] - _DMA))
