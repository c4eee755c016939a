"""`time`, `machine.Timer`, and the part of `micropython` that schedules."""

import calendar
import time
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, ClassVar

from edgar_hardware.rp2040 import TICKS_PERIOD, ticks_diff
from edgar_sim.model.builtins import module, require_int
from edgar_sim.model.builtins.pins import Pads
from edgar_sim.model.core import Callback, Core

_BOOT_TIME_S = 1_609_459_200  # the chip's clock starts on 1 January 2021


class Timer:
    ONE_SHOT, PERIODIC = 0, 1
    _pads: ClassVar[Pads]

    def __init__(self, number: int = -1, /, **settings: Any) -> None:
        if number != -1:
            raise ValueError("Timer doesn't exist")
        if settings:
            self.init(**settings)

    def init(
        self,
        *,
        mode: int = PERIODIC,
        callback: Callback | None = None,
        period: int = 0xFFFF_FFFF,
        tick_hz: int = 1000,
        freq: float | None = None,
        hard: bool = False,  # code takes no time here, so it makes no difference
    ) -> None:
        period_us = (
            int(1e6 / freq) if freq else require_int(period, "period") * 1_000_000 // tick_hz
        )
        period_us = max(period_us, 1)
        period_ms = period_us / 1000 if period_us % 1000 else period_us // 1000
        self._pads.core.start_timer(self, period_ms, mode == self.PERIODIC, callback or bool)

    def deinit(self) -> None:
        self._pads.core.stop_timer(self)


def time_module(core: Core) -> ModuleType:
    def since_boot_us() -> int:
        return (core.now_ms + core.ticks_offset_ms) * 1000 + core.spare_us

    def now_s() -> int:
        return _BOOT_TIME_S + since_boot_us() // 1_000_000

    def gmtime(seconds: int | None = None, /) -> tuple[int, ...]:
        return time.gmtime(now_s() if seconds is None else seconds)[:8]

    def mktime(fields: Sequence[int], /) -> int:
        return calendar.timegm(tuple(fields))

    return module(
        "time",
        "ticks_cpu",
        ticks_ms=lambda: (core.now_ms + core.ticks_offset_ms) % TICKS_PERIOD,
        ticks_us=lambda: since_boot_us() % TICKS_PERIOD,
        ticks_add=lambda ticks, delta: (ticks + require_int(delta, "delta")) % TICKS_PERIOD,
        ticks_diff=ticks_diff,
        sleep=lambda duration_s: core.wait(int(duration_s * 1000 + 1e-6)),
        sleep_ms=lambda duration_ms: core.wait(require_int(duration_ms, "sleep_ms")),
        sleep_us=lambda duration_us: core.wait_us(require_int(duration_us, "sleep_us")),
        time=now_s,
        time_ns=lambda: (_BOOT_TIME_S * 1_000_000 + since_boot_us()) * 1000,
        gmtime=gmtime,
        localtime=gmtime,
        mktime=mktime,
    )


def micropython_module(core: Core, kbd_intr: Callable[[int], None]) -> ModuleType:
    def schedule(callback: Callback, argument: object, /) -> None:
        if not core.schedule(callback, argument):
            raise RuntimeError("schedule queue full")
        core.run_scheduled()

    return module(
        "micropython",
        "RingIO heap_lock heap_unlock mem_info opt_level qstr_info stack_use",
        const=unchanged,
        alloc_emergency_exception_buf=lambda _size: None,
        kbd_intr=kbd_intr,
        schedule=schedule,
    )


def unchanged(value: object, /) -> object:
    return value
