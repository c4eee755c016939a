"""The line link to the rig, whose samples and edges travel on a line of their own."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import rig_firmware
from edgar_host.device.link.client import Client
from edgar_host.device.link.ports import open_port
from edgar_host.device.link.protocol import Reply
from edgar_rig import NAME, spec


class RigLink(Client):
    peer = "the rig"
    plug_in_again = "plug the rig in again"
    longest_line_bytes = 8 * spec.EDGES_A_REPLY

    def exchange(self, request: str, samples: bytes | None) -> tuple[Reply, bytes]:
        """Send a request, with samples if given. Returns the reply and its recorded edges."""
        reply = self.ask(request, b"" if samples is None else base64.b64encode(samples) + b"\r")
        with suppress(ValueError):
            if len(edges := base64.b64decode(self.line_before_reply)) == reply.integer("bytes"):
                return reply, edges
        raise self.device_error(f"{self.port.port}: the rig's reply is garbled; try another cable")


@contextmanager
def connect_rig(port_name: str | None) -> Iterator[RigLink]:
    """On leaving, the dragon is switched off. If this program is killed, the rig does that."""
    with open_port(port_name) as port:
        link = RigLink(port)
        try:
            build = link.identify(NAME).get("build")
        except DeviceError:
            raise link.device_error(
                f"{port.port}: the board does not answer as the test rig; name the rig's port and "
                "not the dragon's, or make this board the rig with `edgar flash --rig`"
            ) from None
        if build != rig_firmware().build:
            raise DeviceError(
                f"{port.port}: the rig's firmware is of another version; run `edgar flash --rig`"
            )
        try:
            yield link
        finally:
            with suppress(OSError):
                port.write(b"/0 stop\r")
