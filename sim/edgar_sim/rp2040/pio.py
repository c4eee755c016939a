"""PIO that keeps its own time, whether the core runs or waits, and costs nothing while it stalls.

rp2040py steps it after each of the core's instructions. Here an alarm does, whenever a state
machine is due. That would be too slow for `machine.I2S`, whose words are taken from DMA instead.
"""

import math
from collections.abc import Callable
from typing import Any

from rp2040py.peripherals import pio_registers

from edgar_sim.rp2040.chip import Chip
from edgar_sim.rp2040.real_time import LOOP_NS_PER_CYCLE
from edgar_sim.rp2040.registers import install

_BLOCKS = (0x5020_0000, 0x5030_0000)
_DREQS_A_BLOCK = 8
_NEVER = 1 << 62
_STEPS_A_CYCLE = 256  # of rp2040py's due times
# MicroPython's I2S programs have eight instructions. By their first two: the bits of a word.
_I2S_BITS = {(0xE82E, 0x6001): 16, (0xE83E, 0x6001): 32}
_I2S_CYCLES_A_BIT = 2


class Pio:
    """Stands before one of rp2040py's blocks. `on_i2s` gets each sample, and None at the end."""

    def __init__(self, chip: Chip, index: int, on_i2s: Callable[[float | None], None]) -> None:
        mcu = chip.rp2040
        self._block: Any = mcu.peripherals[_BLOCKS[index] >> 12]
        self._clock, self._dma, self._on_i2s = chip.clock, chip.dma, on_i2s
        self._alarm = chip.clock.create_alarm(self._step)
        self._i2s_bits: dict[int, int] = {}  # by state machine
        self._unwatched_pins = list(mcu.gpio)
        self._left: dict[int, float] = {}
        first_dreq = index * _DREQS_A_BLOCK
        self._dma.pacers |= dict.fromkeys(range(first_dreq, first_dreq + 4), self._i2s_word_cycles)
        install(mcu, _BLOCKS[index], self)

    def read_uint32(self, offset: int) -> int:
        self.catch_up()
        value: int = self._block.read_uint32(offset)
        self.plan()
        return value

    def write_uint32(self, offset: int, value: int) -> None:
        self.write_uint32_atomic(offset, value, 0)

    def write_uint32_atomic(self, offset: int, value: int, atomic_type: int) -> None:
        if (machine := (offset - pio_registers.TXF0) // 4) in self._i2s_bits:
            self._take_i2s_word(machine, value)
            return
        self.catch_up()
        self._block.write_uint32_atomic(offset, value, atomic_type)
        self._block.check_changed_pins()  # which rp2040py forgets after `exec`
        self._block.stopped = True  # which keeps rp2040py's loop away
        self.plan()
        if offset == pio_registers.CTRL:
            self._find_i2s()
            while self._unwatched_pins:  # a machine may wait for one that the core drives
                self._unwatched_pins.pop().add_listener(lambda *_: self._alarm.schedule(0))

    def reset(self) -> None:
        self._block.reset()

    def catch_up(self) -> None:
        """Call it before what may wake a state machine, and `plan` after."""
        now = math.ceil(self._clock.nanos / LOOP_NS_PER_CYCLE * _STEPS_A_CYCLE)
        self._block.cycle_fp = max(self._block.cycle_fp, now)

    def plan(self) -> None:
        if (due := self._block.next_due_fp) == _NEVER:
            self._alarm.cancel()
        else:
            due_ns = due * LOOP_NS_PER_CYCLE / _STEPS_A_CYCLE
            self._alarm.schedule(max(due_ns - self._clock.nanos, 0))

    def _step(self) -> None:
        self.catch_up()
        self._block.advance(0)
        self.plan()

    def _find_i2s(self) -> None:
        before, self._i2s_bits = self._i2s_bits, {}
        for number, machine in enumerate(self._block.machines):
            first, last = machine.exec_ctrl >> 7 & 31, machine.exec_ctrl >> 12 & 31
            bits = _I2S_BITS.get(tuple(self._block.instructions[first : first + 2]))
            if machine.enabled and bits and last == first + 7:
                self._i2s_bits[number] = bits
        for number in before.keys() - self._i2s_bits.keys():
            self._left.pop(number, None)
            self._on_i2s(None)

    def _i2s_word_cycles(self, dreq: int) -> float | None:
        if not (bits := self._i2s_bits.get(number := dreq % _DREQS_A_BLOCK)):
            return None
        return float(
            bits * _I2S_CYCLES_A_BIT * self._block.machines[number].div_fp / _STEPS_A_CYCLE
        )

    def _take_i2s_word(self, machine: int, word: int) -> None:
        bits = self._i2s_bits[machine]
        level = ((word & 0xFFFF_FFFF) >> 32 - bits) / (1 << bits - 1)
        level -= 2 * (level >= 1)
        if (left := self._left.pop(machine, None)) is None:
            self._left[machine] = level
        else:
            self._on_i2s((left + level) / 2)
