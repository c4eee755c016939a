"""`machine.I2S`, for output."""

from typing import Any, ClassVar

import numpy as np

from edgar_sim.model.builtins import Missing, refuse
from edgar_sim.model.builtins.pins import Pads, gpio_of
from edgar_sim.model.core import Callback

_BLOCK_BYTES = 128  # MicroPython sends this much at a time, and silence while it has less


class I2S(Missing):
    RX, TX, MONO, STEREO = 0, 1, 0, 1
    _lacks = "readinto shift"
    _pads: ClassVar[Pads]

    def __init__(self, number: int, /, **settings: Any) -> None:
        if number not in (0, 1):
            raise ValueError("invalid id")
        self.init(**settings)

    def init(
        self,
        *,
        sck: object,
        ws: object,
        sd: object,
        mode: int,
        bits: int,
        format: int,
        rate: int,
        ibuf: int,
    ) -> None:
        if gpio_of(ws) != gpio_of(sck) + 1:
            raise ValueError("invalid ws (must be sck+1)")
        if mode != self.TX:
            refuse("I2S input")
        if bits not in (16, 32):
            raise ValueError("invalid bits")
        self.deinit()
        for pin in (sck, ws, sd):
            self._pads.release(gpio_of(pin))
        self._bits, self._channels, self._room = bits, 1 if format == self.MONO else 2, ibuf
        self._frame_cycles = self._pads.clock_hz / rate  # so the pitch follows the clock

    def deinit(self) -> None:
        self._queue = bytearray()
        self._handler: Callback | None = None
        self._owes_callback = False
        self._stop(self._pads.core.now_ms)

    def irq(self, handler: Callback | None, /) -> None:
        self._handler = handler

    def write(self, data: Any, /) -> int:
        core = self._pads.core
        if self in self._pads.running:
            self.catch_up()
        if self not in self._pads.running:
            self._next_ms = core.exact_ms
        self._queue += (data := bytes(memoryview(data)))
        self._owes_callback = self._handler is not None
        self._pads.running.add(self)
        core.start_timer(self, 1, True, self.catch_up)
        while not self._handler and len(self._queue) > self._room:
            core.wait(1)
            self.catch_up()
        return len(data)

    def catch_up(self, _timer: object = None) -> None:
        core, frames = self._pads.core, _BLOCK_BYTES // (self._bits // 4)
        frame_ms = self._frame_cycles * 1000 / self._pads.clock_hz
        taken = _BLOCK_BYTES * self._channels // 2
        while self._next_ms <= core.exact_ms and len(self._queue) >= _BLOCK_BYTES:
            block = np.frombuffer(self._queue[:taken], f"<i{self._bits // 8}")
            del self._queue[:taken]
            samples = block.reshape(frames, -1).mean(axis=1) / (1 << self._bits - 1)
            times_ms = self._next_ms + frame_ms * np.arange(frames)
            self._pads.circuit.outputs.i2s(times_ms.tolist(), samples.tolist())
            self._next_ms += frame_ms * frames
        if self._handler and self._owes_callback and len(self._queue) <= self._room:
            self._owes_callback = False
            core.schedule(self._handler, self)
        elif self._next_ms <= core.exact_ms:
            self._stop(self._next_ms)
        elif not core.has_timer(self):  # after a lightsleep
            core.start_timer(self, 1, True, self.catch_up)

    def skip(self, duration_ms: float) -> None:
        self._next_ms += duration_ms
        self._pads.running.add(self)

    def _stop(self, at_ms: float) -> None:
        if self in self._pads.running:
            self._pads.running.remove(self)
            self._pads.core.stop_timer(self)
            self._pads.circuit.outputs.i2s_stops(at_ms)
