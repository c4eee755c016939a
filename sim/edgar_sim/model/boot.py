"""One boot of the modelled Pico: the firmware in a greenlet that pauses where the input ends."""

import sys
import threading
import traceback
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import NoReturn

from greenlet import GreenletExit, getcurrent, greenlet

from edgar_firmware import SIGNING_MS
from edgar_hardware.firmware import Firmware
from edgar_hardware.flash_files import Flash
from edgar_hardware.rp2040 import BOOT_CLOCK_HZ, ticks_diff
from edgar_sim.harness import energy
from edgar_sim.harness.ring import RingReader
from edgar_sim.harness.target import HANG, READY_AFTER_MS
from edgar_sim.model.builtins import END_RUN
from edgar_sim.model.builtins.asyncio import asyncio_module
from edgar_sim.model.builtins.asyncio.scheduler import CancelledError, Scheduler
from edgar_sim.model.builtins.clock import micropython_module, time_module, unchanged
from edgar_sim.model.builtins.dma import Controller
from edgar_sim.model.builtins.files import Files, compiled_only
from edgar_sim.model.builtins.library import LIBRARY
from edgar_sim.model.builtins.machine import machine_module
from edgar_sim.model.builtins.memory import Memory
from edgar_sim.model.builtins.neopixel import neopixel_module
from edgar_sim.model.builtins.pins import Pads
from edgar_sim.model.builtins.registers import uctypes_module
from edgar_sim.model.builtins.rp2 import rp2_module
from edgar_sim.model.builtins.usb import CTRL_C, Cable, Stdio
from edgar_sim.model.circuit import Circuit
from edgar_sim.model.core import Core, Halt
from edgar_sim.model.dialect import BATCH_HOOK, FOR_HOOK, TURN_HOOK
from edgar_sim.model.loader import Loader
from edgar_sim.model.repl import serve_repl

# The firmware itself spends the rest: it waits a millisecond for its sensor, and signs its boot.
BOOT_DELAY_MS = READY_AFTER_MS - 1 - SIGNING_MS
# Other firmware has no such modules to load. The emulated chip takes 15 to 40 ms for a small one.
SHORT_BOOT_DELAY_MS = 20


class CtrlC(KeyboardInterrupt):
    """A Ctrl-C on the modelled console, as distinct from a real KeyboardInterrupt."""


class Boot:
    def __init__(
        self,
        firmware: Firmware,
        circuit: Circuit,
        cable: Cable,
        flash: Flash,
        *,
        now_ms: int,
        ticks_ms: int,
        delay_ms: int,
        was_reset: bool,
        nap_length_ms: Callable[[int], int],
    ) -> None:
        self.core = Core(now_ms, ticks_ms, self._pause, self._report_exception)
        self.pads = Pads(self.core, circuit)
        self.crash: tuple[int, str] | None = None  # the first: its time and traceback
        self.refusal = ""  # names what the firmware used and the model lacks
        self.at_repl = False
        self._scheduler = Scheduler(self.core, self._report)
        self._probe = circuit.probe
        self._cable = cable
        self._reader: RingReader | None = None
        self._event_names = firmware.event_names
        self._console = console = Stdio(self.core, cable, circuit.probe, self._drain_events)
        files = Files(flash, lambda path: circuit.probe.missed_file(self.core.now_ms, path))
        dma = Controller(self.pads, Memory())
        stand_ins: dict[str, Callable[[], object]] = {
            **LIBRARY,
            **compiled_only(firmware.data),
            "asyncio": lambda: asyncio_module(self._scheduler),
            "machine": lambda: machine_module(dma, was_reset, nap_length_ms),
            "micropython": lambda: micropython_module(self.core, console.kbd_intr),
            "neopixel": lambda: neopixel_module(self.pads),
            "os": files.os_module,
            **dict.fromkeys(("rp2", "_rp2"), lambda: rp2_module(dma, circuit)),
            "select": console.select_module,
            "sys": lambda: console.sys_module(self.loader.modules, self._traceback_of),
            "time": lambda: time_module(self.core),
            "uctypes": lambda: uctypes_module(dma),
        }
        builtins = {
            **{"open": files.open, "print": console.print, "input": console.input},
            "const": unchanged,
            TURN_HOOK: self.core.ends_batch,
            BATCH_HOOK: self.core.count_batch,
            FOR_HOOK: self.core.loop_over,
        }
        self.loader: Loader = Loader(firmware.sources, firmware.files, stand_ins, builtins)
        self._greenlet = greenlet(partial(self._run_firmware, delay_ms))
        self._thread = threading.get_ident()
        cable.interrupt_byte = CTRL_C
        circuit.meter.set_load("core", energy.core_mw(BOOT_CLOCK_HZ), now_ms)
        circuit.reset_pins(now_ms)

    def run_until(self, horizon_ms: int) -> None:
        """Returns early if a reset ends this boot."""
        self.core.horizon_ms = horizon_ms
        self._greenlet.parent = getcurrent()
        self._greenlet.switch()
        self._drain_events()
        if self.core.ended_by in ("watchdog", "hang"):
            self.crash = self.crash or (self.core.now_ms, HANG)

    def halt(self) -> None:
        self.core.alive = False
        # Only its own thread can end a greenlet; a collection may come from any.
        if self._greenlet and self._thread == threading.get_ident():
            self._greenlet.parent = getcurrent()
            self._greenlet.switch()

    def _pause(self) -> None:
        assert self._greenlet.parent is not None
        self.pads.catch_up()
        try:
            self._greenlet.parent.switch()
        except GreenletExit:
            self.core.alive = False

    def _run_firmware(self, delay_ms: int) -> None:
        END_RUN.set(self._refuse)
        with suppress(Halt), closing(self._scheduler):
            self.core.wait(delay_ms)
            with suppress(SystemExit):
                self._run(self.loader.run_main)
                serve_repl(self.core, self._cable, self._run_line)
            self.core.end("soft reset")

    def _run(self, code: Callable[[], None]) -> None:
        self.at_repl = False
        try:
            code()
        except CtrlC as error:
            frames = self._traceback_of(error).removesuffix("CtrlC\n")
            self._console.print(f"{frames}KeyboardInterrupt:")
        except (Exception, CancelledError):
            self._report_exception()
        self.at_repl = True

    def _run_line(self, line: bytes) -> None:
        """Run a REPL line. Its exceptions do not count as firmware crashes."""
        earlier_crash = self.crash
        self._run(partial(self.loader.run_line, line))
        self.crash = earlier_crash

    def _report_exception(self) -> None:
        error = sys.exception()
        assert error is not None
        self._report(error)

    def _report(self, error: BaseException) -> None:
        if isinstance(error, BdbQuit):  # `q` in the debugger
            raise KeyboardInterrupt from None
        text = self._traceback_of(error)
        self.crash = self.crash or (self.core.now_ms, text.rstrip())
        self._console.write_text(text)

    def _refuse(self, message: str) -> NoReturn:
        if self.core.alive:
            self.refusal = f"{message}\n{self._own_frames(traceback.extract_stack())}".rstrip()
            self.core.end("refusal")
        raise Halt

    def _traceback_of(self, error: BaseException) -> str:
        last = "".join(traceback.format_exception_only(error))
        last = last.removeprefix(f"{type(error).__module__}.")
        return self._own_frames(traceback.extract_tb(error.__traceback__)) + last

    def _own_frames(self, frames: traceback.StackSummary) -> str:
        own = [frame for frame in frames if frame.filename in self.loader.file_names]
        return "".join(["Traceback (most recent call last):\n", *traceback.format_list(own)])

    def _drain_events(self) -> None:
        if self._reader is None:
            ring = getattr(self.loader.modules.get("edgar_firmware.app"), "ring", None)
            if ring is None:
                return
            ticks_ms = ring.ticks_ms[: len(ring.values)]
            self._reader = RingReader(lambda: ring.written[0], ticks_ms, ring.codes)
        now_ms = self.core.now_ms
        for ticks_ms, name in self._reader.new_events(self._event_names):
            age_ms = ticks_diff(now_ms + self.core.ticks_offset_ms, ticks_ms)
            self._probe.event(now_ms - age_ms, name)
