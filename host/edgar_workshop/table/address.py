"""Where the table listens, and the secret that guards it when other devices can reach it."""

import errno
import ipaddress
import os
import secrets
import socket
from collections.abc import Sequence

from edgar_hardware.errors import InputError, quoted

LOOPBACK = "127.0.0.1"

_SECRET_BYTES = 16
_HTTP_PORT = 80  # browsers leave it out
_ROUTE_PROBE_ADDRESS = ("192.0.2.1", 9)  # reserved for documentation, so it takes the default route


def new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


def parse_host(text: str) -> str:
    """One IP address, spelled as a browser spells it in its Host header."""
    try:
        address = ipaddress.ip_address(LOOPBACK if text == "localhost" else text.strip("[] "))
    except ValueError:
        raise InputError(
            f"--host: {quoted(text)} is not an IP address; give one of this computer's, "
            "without a port, such as 192.168.1.20, or use --lan"
        ) from None
    if address.is_unspecified or address.is_multicast or "%" in text:
        raise InputError(
            f"--host: a browser cannot open {quoted(text)}; "
            "give one address of this computer, or use --lan"
        )
    return str(address)


def lan_host() -> str:
    """This computer's address on its default route. Connecting a UDP socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_ROUTE_PROBE_ADDRESS)
            address = ipaddress.ip_address(probe.getsockname()[0])
    except OSError:
        address = None
    if address is None or address.is_unspecified:
        raise InputError(
            "--lan: this computer is in no network; join the tablet's Wi-Fi, "
            "or give an address with --host"
        )
    if address.is_global:
        raise InputError(
            f"--lan: this computer's address {address} is public, and the table is for a home "
            "network; give the address to serve on with --host"
        )
    return str(address)


def listen(ports: Sequence[int], host: str = LOOPBACK) -> socket.socket:
    """A socket on the first of these ports that is free. 0 stands for any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else error
            if port and error.errno in (errno.EADDRINUSE, errno.EACCES):
                problem = f"port {port} ({reason}); give another with --port, or leave that out"
            else:
                problem = (
                    f"{host} ({reason}); "
                    "give one of this computer's own addresses with --host, or use --lan"
                )
    raise InputError(f"cannot serve on {problem}")


def host_headers(listener: socket.socket) -> list[str]:
    """The Host headers accepted on this socket; the first is the one to print."""
    host, port = listener.getsockname()[:2]
    names = [f"[{host}]" if ":" in host else host, *["localhost"] * (host == LOOPBACK)]
    return [name if port == _HTTP_PORT else f"{name}:{port}" for name in names]
