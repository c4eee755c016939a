"""Stop whatever a board runs, and run scripts in MicroPython's raw REPL.

mpremote cannot serve here: it fails on a board that prints from a timer, does not stop a
watchdog, and waits for ever on a port that falls silent.
"""

import json
import re
import time
import zlib
from contextlib import suppress
from typing import Any

import serial

from edgar_hardware.rp2040 import WATCHDOG_STOP
from edgar_host.device.link import ports, remedies

_HALT_S = 30
_REPEAT_S = 0.25
_SCRIPT_S = 60
_BURST_PAUSES_S = [0.001] * 50
_TRIES = 3
_KEPT_BYTES = 1000

_INTERRUPT, _RAW_REPL, _NORMAL_REPL, _END = b"\x03", b"\x01", b"\x02", b"\x04"
_RAW_PROMPT = rb"raw REPL; CTRL-B to exit"
_SOFT_REBOOT = rb"soft reboot"
# The byte 0x1E marks what is ours, among whatever else the board prints.
_FINISH = b"\nimport sys;sys.stdout.write('\\x1e.')"
_OUTCOME = rb"(?s)\x1e\..*?\x04.*?\x04|\x04(?P<error>(?:Traceback|\w+Error).*?)\x04"
_REPORT = """import sys, ubinascii, ujson
checksum = 0
def report(value):
    global checksum
    text = ujson.dumps(value)
    checksum = ubinascii.crc32(text, checksum)
    sys.stdout.write("\\x1e" + text + "\\n")
"""
_STOP_WATCHDOG_AND_CHECK_HEAP = f"""import uos,umachine
if 'RP2040' in uos.uname().machine:umachine.mem32[{WATCHDOG_STOP[0]}]={WATCHDOG_STOP[1]}
b' '*8192"""


class RawRepl:
    """Holds the port until `close`. `device` follows a port that a reset renames."""

    def __init__(self, device: ports.SerialDevice) -> None:
        self.device = device
        self._port = ports.open_port(device.port)
        self._last_received = b""

    def close(self) -> None:
        self._port.close()

    def halt(self) -> None:
        """Reach the raw REPL, and stop the watchdog so that it cannot reset the board."""
        began = time.monotonic()
        while (waited_s := time.monotonic() - began) < _HALT_S:
            try:
                if waited_s > _HALT_S / 4:
                    self._send_burst()
                if self._ask(_INTERRUPT + _RAW_REPL, _RAW_PROMPT, _REPEAT_S):
                    outcome = self._execute(_STOP_WATCHDOG_AND_CHECK_HEAP, _HALT_S / 3)
                    error = outcome and outcome["error"]
                    if outcome and not error:
                        return
                    if error and b"ImportError" in error:
                        self.restart()
                        raise remedies.not_micropython(self.device.port, error)
                    if error and b"MemoryError" in error:
                        # main.py has left the heap full, and a soft reset skips main.py.
                        self._ask(_END, _SOFT_REBOOT, _HALT_S / 3)
            except serial.SerialTimeoutException:  # the board takes no more input
                break
            except OSError:  # a reset took the port away, or another program took our bytes
                self._port.close()
                time.sleep(_REPEAT_S)
                self._port = ports.open_again(self.device, _HALT_S - waited_s)
                self.device = self.device._replace(port=self._port.port or self.device.port)
        raise remedies.no_prompt(self.device.port, self._last_received)

    def reset_to_prompt(self) -> None:
        """A soft reset, which ends timers, threads and dupterm. It runs boot.py but not main.py."""
        with suppress(OSError):  # the port goes for a moment if the program had changed USB
            self._ask(_INTERRUPT + _END, _SOFT_REBOOT, _HALT_S)
        self.halt()

    def restart(self) -> None:
        """A soft reset that runs main.py."""
        with suppress(OSError):
            self._ask(_INTERRUPT + _NORMAL_REPL + _END, _SOFT_REBOOT, _HALT_S)

    def run(self, script: str) -> bytes:
        """Run a script on the board, and return its output."""
        try:
            outcome = self._execute(script, _SCRIPT_S)
        except OSError as error:
            raise remedies.broke_off(self.device.port, str(error)) from None
        if outcome is None:
            raise remedies.broke_off(self.device.port, "the board fell silent")
        if outcome["error"]:
            raise remedies.script_failed(self.device.port, outcome["error"])
        return outcome.string[: outcome.start()]

    def query(self, script: str) -> list[Any]:
        """The values that the script passes to `report`. If any is garbled, it runs again."""
        for _ in range(_TRIES):
            printed = self.run(f"{_REPORT}{script}\nreport(checksum)")
            *reports, checksum = re.findall(rb"\x1e([^\r\n]*)", printed) or [b""]
            if checksum == b"%d" % zlib.crc32(b"".join(reports)):
                return [json.loads(report.decode(errors="replace")) for report in reports]
        raise remedies.broke_off(self.device.port, "its answers are garbled")

    def _send_burst(self) -> None:
        """Send many Ctrl-Cs, so that one arrives while a bare `except:` handles the one before.

        Not at first: while Ctrl-C is turned off, bursts fill the board's input buffer for good.
        """
        for pause_s in _BURST_PAUSES_S:
            self._port.write(_INTERRUPT)
            time.sleep(pause_s)

    def _execute(self, script: str, within_s: float) -> re.Match[bytes] | None:
        # The Ctrl-C drops whatever is on the line. USB's own flow control paces the rest.
        return self._ask(_INTERRUPT + script.encode() + _FINISH + _END, _OUTCOME, within_s)

    def _ask(self, request: bytes, answer: bytes, within_s: float) -> re.Match[bytes] | None:
        self._port.write(request)
        deadline = time.monotonic() + within_s
        heard = b""
        while not (found := re.search(answer, heard)) and time.monotonic() < deadline:
            data = self._port.read(max(self._port.in_waiting, 1))
            heard += data
            self._last_received = (self._last_received + data)[-_KEPT_BYTES:]
        return found
