"""`rp2.DMA`, from memory to memory or to a PWM's compare register.

Transfers are made in batches: every few milliseconds, and whenever the firmware looks.
"""

import errno
from typing import Any, ClassVar

import numpy as np

from edgar_hardware.rp2040 import DMA_TIMERS, DREQ_PWM_WRAPS, DREQ_TIMERS, dma_timer_cycles
from edgar_sim.model.builtins import Missing, os_error, refuse, require_int
from edgar_sim.model.builtins.memory import Memory
from edgar_sim.model.builtins.pins import Pads
from edgar_sim.model.core import Callback

_CHANNELS = 12
_UNPACED = 0x3F
_BATCH_MS = 4
_WORD = 0xFFFF_FFFF
_FIELDS = {  # of the control register: lowest bit, and bits
    **{"enable": (0, 1), "high_pri": (1, 1), "size": (2, 2), "inc_read": (4, 1)},
    **{"inc_write": (5, 1), "ring_size": (6, 4), "ring_sel": (10, 1), "chain_to": (11, 4)},
    **{"treq_sel": (15, 6), "irq_quiet": (21, 1), "bswap": (22, 1), "sniff_en": (23, 1)},
    **{"busy": (24, 1), "write_err": (29, 1), "read_err": (30, 1), "ahb_err": (31, 1)},
}
_DEFAULTS = {"enable": 1, "size": 2, "inc_read": 1, "inc_write": 1, "irq_quiet": 1}


def _unpack(ctrl: int) -> dict[str, int]:
    return {name: ctrl >> at & (1 << bits) - 1 for name, (at, bits) in _FIELDS.items()}


class _Channel:
    def __init__(self, number: int) -> None:
        self.number = number
        self.read = self.write = self.count = self.next_count = self.ctrl = 0
        self.fields = _unpack(0)
        self.busy = False
        self.at_ms = 0.0  # of its last transfer, or of its start
        self.owner: DMA | None = None
        self.handler: Callback | None = None

    @property
    def runs(self) -> bool:
        return self.busy and bool(self.fields["enable"])

    def step(self, side: str, count: int) -> Any:
        """The next `count` addresses to "read" or "write", which it then leaves behind."""
        fields, first = self.fields, getattr(self, side)
        addresses = first + np.arange(count + 1) * (fields[f"inc_{side}"] << fields["size"])
        if fields["ring_size"] and fields["ring_sel"] == (side == "write"):
            ring = (1 << fields["ring_size"]) - 1
            addresses = first & ~ring | addresses & ring
        setattr(self, side, int(addresses[-1]))
        return addresses[:-1]


class Controller:
    def __init__(self, pads: Pads, memory: Memory) -> None:
        self.pads = pads
        self.memory = memory
        self.channels = [_Channel(number) for number in range(_CHANNELS)]
        self.timers = dict.fromkeys(DMA_TIMERS, 0)

    def start(self, channel: _Channel, at_ms: float) -> None:
        if channel.fields["enable"] and not channel.busy:
            if channel.fields["sniff_en"]:
                refuse("DMA's checksums")
            channel.busy, channel.count, channel.at_ms = True, channel.next_count, at_ms

    def catch_up(self, _timer: object = None) -> None:
        """Make the transfers that are due. Call it before and after changing what they need."""
        core = self.pads.core
        now_ms = core.exact_ms
        while any([self._advance(each, now_ms) for each in self.channels if each.busy]):  # noqa: C419
            pass  # one has ended, and may have started another
        running = [channel for channel in self.channels if channel.runs]
        self.pads.feed_slices({channel.write for channel in running})
        if running:
            ends_ms = [each.at_ms + each.count * self._step_ms(each) for each in running]
            wait_ms = min(_BATCH_MS, *(end_ms - core.now_ms for end_ms in ends_ms))
            core.start_timer(self, max(wait_ms, 1), False, self.catch_up)
            self.pads.running.add(self)
        elif self in self.pads.running:
            core.stop_timer(self)
            self.pads.running.remove(self)

    def skip(self, duration_ms: float) -> None:
        for channel in self.channels:
            channel.at_ms += duration_ms

    def _step_ms(self, channel: _Channel) -> float:
        """Infinite while nothing paces it."""
        dreq = channel.fields["treq_sel"]
        if dreq in DREQ_TIMERS:
            cycles = dma_timer_cycles(self.timers[DMA_TIMERS[DREQ_TIMERS.index(dreq)]])
        elif dreq in DREQ_PWM_WRAPS:
            cycles = self.pads.slices[DREQ_PWM_WRAPS.index(dreq)].wrap_cycles
        elif dreq == _UNPACED:
            cycles = 1
        else:
            refuse(f"DMA that is paced by DREQ {dreq}")
        return cycles * 1000 / self.pads.clock_hz if cycles else float("inf")

    def _advance(self, channel: _Channel, now_ms: float) -> bool:
        """Returns whether it has ended."""
        step_ms = self._step_ms(channel)
        if not channel.runs or step_ms == float("inf"):
            channel.at_ms = now_ms
            return False
        if channel.fields["treq_sel"] == _UNPACED:  # as quick as code, which takes no time
            if channel.fields["chain_to"] != channel.number:
                refuse("a chain from an unpaced DMA channel")
            step_ms, due = 0, channel.count
        else:
            due = min(int((now_ms - channel.at_ms) / step_ms + 1e-6), channel.count)
        if due > 0:
            self._transfer(channel, channel.at_ms + step_ms * np.arange(1, due + 1))
            channel.at_ms += step_ms * due
            channel.count -= due
        if channel.count:
            return False
        channel.busy = False
        if channel.handler and not channel.fields["irq_quiet"]:
            self.pads.core.schedule(channel.handler, channel.owner)
        if due > 0 and channel.number != (chain_to := channel.fields["chain_to"]) < _CHANNELS:
            self.start(self.channels[chain_to], channel.at_ms)
        return True

    def _transfer(self, channel: _Channel, times_ms: Any) -> None:
        size, count = 1 << channel.fields["size"], len(times_ms)
        data = self.memory.gather(channel.step("read", count), size)
        if channel.fields["bswap"]:
            data = data[:, ::-1]
        if (fed := self.pads.slice_compared_at(channel.write)) and not channel.fields["inc_write"]:
            # A narrow write to a register is copied into all its lanes.
            fed.stream(times_ms, np.tile(data, 4 // size).view("<u2"))
        else:
            self.memory.scatter(channel.step("write", count), data)


class DMA(Missing):
    _lacks = "registers"
    _controller: ClassVar[Controller]

    def __init__(self) -> None:
        free = [channel for channel in self._controller.channels if not channel.owner]
        if not free:
            raise os_error(errno.EBUSY)
        self._channel = free[0]
        self._channel.owner = self
        self.channel = self._channel.number

    def config(self, *, trigger: object = False, **registers: Any) -> None:
        channel, controller = self._current(), self._controller
        for name, value in registers.items():
            if name in ("read", "write"):
                address = value if isinstance(value, int) else controller.memory.address_of(value)
                setattr(channel, name, address & _WORD)
            elif name == "count":
                channel.next_count = require_int(value, name) & _WORD
            elif name == "ctrl":
                channel.ctrl = require_int(value, name) & 0xFF_FFFF
                channel.fields = _unpack(channel.ctrl)
            else:
                raise TypeError("extra keyword arguments given")
        if trigger:
            controller.start(channel, controller.pads.core.exact_ms)
        controller.catch_up()
        controller.pads.core.run_scheduled()

    def active(self, wanted: object = ..., /) -> bool:
        channel = self._current()
        if wanted is not ...:
            channel.busy &= bool(wanted)
            self.config(trigger=wanted)
        return channel.busy

    def irq(self, handler: Callback | None = None, hard: bool = False) -> None:
        self._current().handler = handler

    def close(self) -> None:
        if self._channel.owner is self:
            self.active(False)
            self._channel.owner = self._channel.handler = None

    def pack_ctrl(self, *, default: int | None = None, **fields: int) -> int:
        if fields.keys() - _FIELDS.keys():
            raise TypeError
        usual = _DEFAULTS | {"treq_sel": _UNPACED, "chain_to": self.channel}
        fields = (usual if default is None else _unpack(default)) | fields
        if any(value >> _FIELDS[name][1] for name, value in fields.items()):
            raise ValueError("bad field value")
        return sum(value << _FIELDS[name][0] for name, value in fields.items())

    unpack_ctrl = staticmethod(_unpack)

    def __getattr__(self, name: str) -> Any:
        if name == "ctrl":
            return self._current().ctrl | self._channel.busy << _FIELDS["busy"][0]
        if name in ("read", "write", "count"):
            return getattr(self._current(), name)
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("read", "write", "count", "ctrl"):
            self.config(**{name: value})
        else:
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"DMA({self.channel})"

    def _current(self) -> _Channel:
        if self._channel.owner is not self:
            raise ValueError("channel closed")
        self._controller.catch_up()
        return self._channel
