"""A PWM slice: one counter, and two channels that compare with it."""

from typing import Any, Protocol

import numpy as np

from edgar_hardware.rp2040 import PWM_COMPARE, PWM_DIVIDER
from edgar_sim.model.circuit import Circuit


class SlicePads(Protocol):
    """What a slice needs of the pins that it drives."""

    clock_hz: int
    circuit: Circuit

    def drive(self, gpio: int, duty: float, hz: float = 0.0) -> None: ...


class Slice:
    def __init__(self, pads: SlicePads) -> None:
        self._pads = pads
        self.period_cycles = 0.0
        self.steps = 1
        self.is_running = False
        self.is_fed = False  # by DMA
        # By channel.
        self.gpios: dict[int, int] = {}
        self.high_steps = [0, 0]
        self.inverted = [False, False]
        self.wanted: list[tuple[int, int | None]] = [(0, None), (0, None)]  # duty_u16, or duty_ns

    @property
    def hz(self) -> float:
        return self._pads.clock_hz / self.period_cycles if self.period_cycles else 0.0

    @property
    def wrap_cycles(self) -> float:
        return self.period_cycles * self.is_running

    @property
    def is_ever_high(self) -> bool:
        return any(self.high_steps) or any(self.inverted)

    def refresh(self) -> None:
        """Run, and show it on the pins."""
        if self.period_cycles:
            self.is_running = True
            if self.is_fed:
                return
            pads, steps = self._pads, self.steps
            hz = pads.clock_hz / self.period_cycles
            for channel, gpio in self.gpios.items():
                high = self.high_steps[channel]
                duty = high / steps if high < steps else 1.0
                pads.drive(gpio, 1 - duty if self.inverted[channel] else duty, hz)

    def stop(self) -> None:
        """The worst case: the counter stops while its pins are high."""
        self.is_running = False
        for channel, gpio in self.gpios.items():
            self._pads.drive(gpio, float((self.high_steps[channel] > 0) != self.inverted[channel]))

    def stream(self, times_ms: Any, high_steps: Any) -> None:
        """Take a row of both channels' compare values for each time."""
        self.is_fed = True
        self.high_steps = high_steps[-1].tolist()
        for channel, gpio in self.gpios.items() if self.is_running else ():
            duties = np.minimum(high_steps[:, channel] / self.steps, 1)
            duties = 1 - duties if self.inverted[channel] else duties
            self._pads.circuit.stream(gpio, times_ms, duties, self.hz)

    def registers(self) -> list[int]:
        """CSR, DIV, CTR, CC and TOP."""
        control = self.is_running | self.inverted[0] << 2 | self.inverted[1] << 3
        sixteenths = round(16 * self.period_cycles / self.steps) or 16
        return [
            control,
            sixteenths,
            0,
            self.high_steps[0] | self.high_steps[1] << 16,
            self.steps - 1,
        ]

    def write_register(self, offset: int, word: int) -> None:
        if offset == PWM_COMPARE:
            self.high_steps = [word & 0xFFFF, word >> 16]
        elif offset == PWM_DIVIDER:
            self.period_cycles = self.steps * (word & 0xFFF or 0x1000) / 16
        else:
            divider = self.registers()[1] / 16
            self.steps = (word & 0xFFFF) + 1
            self.period_cycles = self.steps * divider
        if self.is_running:
            self.refresh()
