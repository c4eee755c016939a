"""An emulated board on a pseudo-terminal."""

import queue
import subprocess
import threading
from concurrent.futures import Future
from contextlib import contextmanager

from edgar_hardware.firmware import load_firmware
from edgar_host.device.image.combined import build_image
from edgar_host.testing.emulator.bench import plugged_in_pico
from edgar_host.testing.emulator.server import Server
from tests.support.cli import EDGAR
from tests.support.runtime import runtime_bytes, runtime_path

_WAIT_S = 120


class Emulated:
    """Clients open `port`. Assign to `pico.analog[0]` or `pico.vsys_v` at any time to put faults
    in at the pins; anything else on `pico` goes through `call`."""

    def __init__(self, server):
        self.pico = server.pico
        self.port = server.port
        self._server = server
        self._jobs = queue.SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def call(self, function):
        """Return `function(pico)`, run while the chip stands still."""
        result = Future()
        self._jobs.put((function, result))
        return result.result(_WAIT_S)

    def run(self, ms):
        """Wait until `ms` more of the chip's time have been served."""
        self.call(lambda _: self._server.serve(ms))

    def _serve(self):
        while not self._stop.is_set():
            self._server.serve(2)
            while not self._jobs.empty():
                function, result = self._jobs.get()
                try:
                    result.set_result(function(self.pico))
                except Exception as error:
                    result.set_exception(error)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join(_WAIT_S)
        self._server.close()


def emulated(pico):
    """Serve any Pico from a thread of this process: `with emulated(pico) as board`."""
    server = Server(pico)
    if not pico.in_bootloader:
        server.boot()
    return Emulated(server)


def emulated_dragon(extra_files=None, firmware=None):
    """Edgar as `edgar emulate` serves him, in this process: `with emulated_dragon() as dragon`."""
    image = build_image(runtime_bytes(), extra_files or {}, load_firmware(firmware))
    return emulated(plugged_in_pico(image))


@contextmanager
def edgar_emulate(*arguments):
    """Run `edgar emulate` as a process of its own, and yield its port."""
    command = [*EDGAR, "emulate", "--runtime", str(runtime_path()), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        kill_timer = threading.Timer(_WAIT_S, process.kill)
        kill_timer.start()
        try:
            port = process.stdout.readline().strip()
            kill_timer.cancel()
            assert port, "edgar emulate ended without naming a port"
            yield port
        finally:
            kill_timer.cancel()
            process.kill()
