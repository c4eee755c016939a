"""Requests to the rig. Every wait has a deadline, and every failure carries the transcript."""

import base64
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import rig_firmware
from edgar_host.device.link.client import REPLY_TIMEOUT_S, Client, Port
from edgar_host.device.link.ports import open_port
from edgar_host.device.link.protocol import Reply, parse_reply
from edgar_rig import NAME, spec

_LONGEST_LINE_BYTES = 8 * spec.EDGES_A_REPLY
_SHOWN_CHARACTERS = 100
_TRANSCRIPT_LINES = 12


class RigLink:
    """The dragon's line protocol, with the far longer lines that samples and edges need."""

    def __init__(self, port: Port) -> None:
        self.name = str(port.port)
        self._port = port
        self._number = 0
        self._transcript: deque[str] = deque(maxlen=_TRANSCRIPT_LINES)

    def ask(self, request: str) -> Reply:
        return self._ask(request, b"")[0]

    def exchange(self, request: str, samples: bytes | None) -> tuple[Reply, bytes]:
        """Send a request, with samples if given. Returns the reply and its recorded edges."""
        packed = b"" if samples is None else base64.b64encode(samples) + b"\r"
        reply, line_before = self._ask(request, packed)
        with suppress(ValueError):
            if len(edges := base64.b64decode(line_before)) == reply.integer("bytes"):
                return reply, edges
        raise self.device_error("the rig's reply is garbled; try another cable")

    def _ask(self, request: str, packed: bytes) -> tuple[Reply, bytes]:
        self._number += 1
        self._note(">", f"/{self._number} {request}")
        try:
            self._port.write(f"/{self._number} {request}\r".encode() + packed)
            reply, line_before = self._await_reply()
        except OSError as error:
            raise self.device_error(
                f"the port went away ({error}); check the rig's cable"
            ) from None
        if not reply.ok:
            raise self.device_error("the rig refused a request; try another cable")
        return reply, line_before

    def transcript(self) -> str:
        return "\n".join(self._transcript.copy())

    def device_error(self, what: str) -> DeviceError:
        return DeviceError(
            f"{self.name}: {what}\nTranscript (> sent, < received):\n{self.transcript()}"
        )

    def _await_reply(self) -> tuple[Reply, bytes]:
        deadline, heard, line_before = time.monotonic() + REPLY_TIMEOUT_S, b"", b""
        while time.monotonic() < deadline:
            heard = heard[-_LONGEST_LINE_BYTES:] + self._port.read(max(self._port.in_waiting, 1))
            *lines, heard = heard.split(b"\n")
            for line in lines:
                self._note("<", repr(line.strip())[2:-1])
                if reply := parse_reply(line.strip(), self._number):
                    return reply, line_before
                line_before = line
        raise self.device_error(
            f"the rig did not answer within {REPLY_TIMEOUT_S:g} s; plug it in again"
        )

    def _note(self, direction: str, line: str) -> None:
        self._transcript.append(f"  {direction} {line[:_SHOWN_CHARACTERS]}")


@contextmanager
def connect_rig(port_name: str | None) -> Iterator[RigLink]:
    """On leaving, the dragon is switched off. If this program is killed, the rig does that."""
    with open_port(port_name) as port:
        client = Client(port)
        try:
            build = client.identify(NAME).get("build")
        except DeviceError:
            raise client.device_error(
                f"{port.port}: the board does not answer as the test rig; name the rig's port and "
                "not the dragon's, or make this board the rig with `edgar flash --rig`"
            ) from None
        if build != rig_firmware().build:
            raise DeviceError(
                f"{port.port}: the rig's firmware is of another version; run `edgar flash --rig`"
            )
        link = RigLink(port)
        try:
            yield link
        finally:
            with suppress(OSError):
                port.write(b"/0 stop\r")
