"""`edgar monitor`."""

import math
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from edgar_hardware import limits
from edgar_hardware.errors import InputError
from edgar_host.cli.options import Port

_LONGEST_RECORDING_S = limits.EXPORTED_MS // 1000
_LOGGED_EVERY_MS = 250


def command(
    port: Port = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a trace for `edgar replay`.")
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="N", help="End after so long by the dragon's clock; else Ctrl-C."),
    ] = None,
) -> None:
    """Watch the sensor's reading against the thresholds."""
    longest_s = _LONGEST_RECORDING_S if record else limits.SIMULATED_MS // 1000
    if seconds is not None and not 0.01 <= seconds <= longest_s:
        raise InputError(f"--seconds: {seconds:g} is out of range; use 0.01 to {longest_s}")
    length_ms = 1000 * (seconds or (longest_s if record else math.inf))

    from edgar_hardware.files.output import GrowingFile
    from edgar_host.device.diagnostics.monitor import Monitor
    from edgar_host.device.link.client import connect

    screen = _Screen()
    # The signals stay caught until the file is in place.
    with ExitStack() as signals, ExitStack() as stack:
        file = stack.enter_context(GrowingFile(record)) if record else None
        monitor = Monitor(stack.enter_context(connect(port)), screen)
        interrupted = signals.enter_context(_catching_signals())
        outcome = monitor.run(file, length_ms, lambda: interrupted() or screen.closed)
    dropped = f"{outcome.dropped} were dropped" if outcome.dropped else "none was dropped"
    if record:
        gaps = "; a replay holds the last value across each gap" if outcome.dropped else ""
        screen.line(f"Wrote {outcome.samples} samples to {record}; {dropped}{gaps}.")
    else:
        screen.line(f"Saw {outcome.samples} samples; {dropped}.")
    if outcome.error:
        raise outcome.error


@contextmanager
def _catching_signals() -> Iterator[Callable[[], bool]]:
    """Turn stop signals into a flag, so that a recording never ends in the middle of a row."""
    caught: set[int] = set()
    stop_signals = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    before = [signal.signal(each, lambda number, _: caught.add(number)) for each in stop_signals]
    try:
        yield lambda: bool(caught)
    finally:
        for each, handler in zip(stop_signals, before, strict=True):
            signal.signal(each, handler)


class _Screen:
    """A terminal's gauge is redrawn in place; a pipe gets a few lines a second."""

    def __init__(self) -> None:
        self.closed = False
        self._live = sys.stdout.isatty()
        self._drawn = ""
        self._due_ms = 0

    def line(self, text: str) -> None:
        self._write(f"\r{text:{len(self._drawn)}}\n" if self._live else f"{text}\n")
        self._drawn = ""

    def gauge(self, t_ms: int, text: str) -> None:
        if self._live:
            self._write(f"\r{text}")
            self._drawn = text + "^C"
        elif t_ms >= self._due_ms:
            self._due_ms = t_ms + _LOGGED_EVERY_MS
            self.line(text)

    def _write(self, text: str) -> None:
        try:
            print(text, end="", flush=True)
        except OSError:  # the reader has gone, which must not cost the recording
            self.closed = True
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
