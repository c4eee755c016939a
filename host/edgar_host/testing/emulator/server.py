"""Run an emulated Pico no faster than real time, with its USB console on a pseudo-terminal."""

import time

from edgar_hardware.errors import DeviceError
from edgar_host.testing.emulator.terminal import Terminal
from edgar_sim.rp2040.pico import Pico

_SLICE_MS = 2
_BOOT_SLICE_MS = 10
_LONGEST_BOOT_MS = 3000
_MOST_UNSENT_BYTES = 64 * 1024


class Server:
    """The port keeps its name, and stays open, when the chip resets."""

    def __init__(self, pico: Pico) -> None:
        self.pico = pico
        self._terminal = Terminal()
        self.port = self._terminal.path

    def boot(self) -> None:
        """Run until USB is up and the core first rests, so that a client finds it listening."""
        pico = self.pico
        for _ in range(_LONGEST_BOOT_MS // _BOOT_SLICE_MS):
            pico.run(_BOOT_SLICE_MS)
            if pico.take_load().awake_us < _BOOT_SLICE_MS * 500 and pico.console.connected:
                return
        if not pico.console.connected:
            raise DeviceError("the emulated chip does not start USB; try another --runtime")

    def serve(self, ms: float) -> None:
        """Let `ms` of the chip's time pass. Time that a slow computer loses is not made up."""
        console, terminal = self.pico.console, self._terminal
        while ms > 0:
            slice_ms = min(ms, _SLICE_MS)
            due = time.monotonic() + slice_ms / 1000
            if console.unsent_bytes < _MOST_UNSENT_BYTES:
                console.write(terminal.read())
            console.set_opened(terminal.has_client)
            console.set_reading(not terminal.is_full)
            self.pico.run(slice_ms)
            terminal.write(console.read())
            if self.pico.refusal:
                raise DeviceError(self.pico.refusal)
            time.sleep(max(due - time.monotonic(), 0))
            ms -= slice_ms

    def close(self) -> None:
        self._terminal.close()
