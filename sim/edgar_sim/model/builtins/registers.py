"""`machine.mem32` and `uctypes`, for the few registers that `machine` has no call for."""

import struct
from collections.abc import Callable
from types import ModuleType

from edgar_firmware.config.schema import HIGHEST_PIN
from edgar_hardware.rp2040 import (
    PWM_BASE,
    PWM_COMPARE,
    PWM_DIVIDER,
    PWM_SLICE_BYTES,
    PWM_TOP,
    WATCHDOG_STOP,
)
from edgar_sim.model.builtins import module, refuse, require_int
from edgar_sim.model.builtins.dma import Controller
from edgar_sim.model.builtins.pins import Pads, Pin
from edgar_sim.model.core import NEVER_MS

_IO_BANK = 0x4001_4000
_FUNCTION_PWM, _FUNCTION_SIO = 4, 5
_OUT_TO_PAD, _ENABLED_TO_PAD = 1 << 9, 1 << 13


class Mem32:
    """The watchdog's stop, DMA's timers, and each PWM slice's divider, compare and top."""

    def __init__(self, dma: Controller) -> None:
        self._dma, self._pads = dma, dma.pads

    def __getitem__(self, address: int) -> int:
        if address in self._dma.timers:
            word = self._dma.timers[address]
        else:
            self._pads.catch_up()
            index, offset = self._pwm_register(address)
            word = self._pads.slices[index].registers()[offset // 4]
        return word - (word >> 31 << 32)  # MicroPython reads it as signed

    def __setitem__(self, address: int, value: int) -> None:
        word = require_int(value, "mem32") & 0xFFFF_FFFF
        if (address, word) == WATCHDOG_STOP:
            self._pads.core.watchdog_due_ms = NEVER_MS
            return
        self._pads.catch_up()
        if address in self._dma.timers:
            self._dma.timers[address] = word
        else:
            index, offset = self._pwm_register(address)
            self._pads.slices[index].write_register(offset, word)
        self._pads.catch_up()

    def _pwm_register(self, address: int) -> tuple[int, int]:
        index, offset = divmod(address - PWM_BASE, PWM_SLICE_BYTES)
        if 0 <= index < len(self._pads.slices) and offset in (PWM_DIVIDER, PWM_COMPARE, PWM_TOP):
            return index, offset
        refuse(f"a register at {address:#x}")


class _RegisterView:
    def __init__(self, snapshot: Callable[[], bytes]) -> None:
        self._snapshot = snapshot

    def __getitem__(self, offset: int) -> int:
        return self._snapshot()[offset]


def uctypes_module(dma: Controller) -> ModuleType:
    pads: Pads = dma.pads

    def io_bank() -> bytes:
        """STATUS and CTRL for each GPIO."""
        words = [0, 0] * (HIGHEST_PIN + 1)
        for gpio, pin in pads.pin_by_gpio.items():
            if pin._mode == Pin.OUT:
                words[2 * gpio] = _ENABLED_TO_PAD | _OUT_TO_PAD * pin._latch
            words[2 * gpio + 1] = _FUNCTION_SIO
        for gpio in pads.pwm_gpios:
            words[2 * gpio + 1] = _FUNCTION_PWM
        return struct.pack(f"<{len(words)}I", *words)

    def pwm() -> bytes:
        pads.catch_up()
        return b"".join(struct.pack("<5I", *each.registers()) for each in pads.slices)

    def bytearray_at(address: int, _size: int, /) -> _RegisterView:
        if address not in (_IO_BANK, PWM_BASE):
            refuse(f"memory at {address:#x}")
        return _RegisterView(io_bank if address == _IO_BANK else pwm)

    lacks = "bytes_at sizeof struct ARRAY PTR BIG_ENDIAN LITTLE_ENDIAN UINT8 UINT16 UINT32"
    return module("uctypes", lacks, bytearray_at=bytearray_at, addressof=dma.memory.address_of)
