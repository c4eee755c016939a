"""Find out what the program is about to write to a bus.

A part is asked for a whole transfer, but the SDK tells the hardware of one byte at a time. So the
core runs ahead against a bus that is always ready, and is then put back as it was.
"""

from collections.abc import Callable
from typing import Any

from rp2040py.rp2040 import RP2040

_PATIENCE = 200  # instructions without a byte: the SDK's loops take under 100
_TIMER = 0x4005_4000
_CORE_STATE = """banked_sp cycles event_registered waiting n c z v pm sp_sel current_mode ipsr
    enabled_interrupts interrupts_updated pending_systick pending_pend_sv"""
_READS = ("read_uint8", "read_uint16", "read_uint32")


class _ReadyBus:
    def __init__(self, data_offset: int, status: Callable[[int, bool], int]) -> None:
        self.written: list[int] = []
        self._unread = 1
        self._data_offset, self._status = data_offset, status

    def read_uint32(self, offset: int) -> int:
        self._unread -= offset == self._data_offset
        return self._status(offset, self._unread > 0)

    def write_uint32_atomic(self, offset: int, value: int, _kind: int) -> None:
        if offset == self._data_offset:
            self.written.append(value)
            self._unread += 1


class _OtherHardware:
    """Once the program turns to it, the transfer is over."""

    was_touched = False

    def _touch(self, *_: int) -> int:
        self.was_touched = True
        return 0

    read_uint32 = write_uint32 = write_uint32_atomic = _touch


def _assign(owner: object, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(owner, name, value)


def writes_ahead(
    mcu: RP2040, address: int, data_offset: int, status: Callable[[int, bool], int]
) -> list[int]:
    """Call it between two instructions, right after the transfer's first write.

    `status(offset, has_byte)` is what the other registers of the block at `address` read as.
    """
    core: Any = mcu.core
    bus, other = _ReadyBus(data_offset, status), _OtherHardware()
    registers, ram = list(core.registers), bytes(mcu.sram)
    state = {name: getattr(core, name) for name in _CORE_STATE.split()}
    hardware = {name: getattr(mcu, name) for name in ("peripherals", "sio", "ppb", *_READS)}
    blocks: dict[int, object] = dict.fromkeys(mcu.peripherals, other)
    blocks |= {address >> 12: bus, _TIMER >> 12: mcu.timer}  # for its timeout
    uncached = {name: getattr(RP2040, name) for name in _READS}
    _assign(mcu, uncached | {"peripherals": blocks, "sio": other, "ppb": other})
    core.enabled_interrupts = core.pending_systick = core.pending_pend_sv = 0
    idle = count = 0
    while idle < _PATIENCE and not (other.was_touched or core.waiting):
        core.execute_instruction()
        idle, count = idle + 1 if len(bus.written) == count else 0, len(bus.written)
    _assign(mcu, hardware)
    mcu.sram[:] = ram
    for index, value in enumerate(registers):
        core.registers[index] = value
    _assign(core, state)
    return bus.written
