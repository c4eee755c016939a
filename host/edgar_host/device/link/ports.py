"""Find a dragon's serial port by USB id, and open it."""

import errno
import time
from collections.abc import Callable
from typing import NamedTuple

import serial
from serial.tools import list_ports

from edgar_hardware.boards import BOARDS
from edgar_hardware.errors import DeviceError, InputError, quoted
from edgar_host.device.link import remedies

FIND_BY_USB_ID = "usb"

_USB_IDS = {board.usb_id for board in BOARDS.values()}
_BAUD = 115_200  # USB ignores it, except that 1200 may ask for the boot loader
_READ_TIMEOUT_S = 0.05
_WRITE_TIMEOUT_S = 10
_RETRY_S = 0.1


class SerialDevice(NamedTuple):
    """A serial port and its USB serial number, which a port given by name may lack."""

    port: str
    serial_number: str | None = None

    @property
    def identity(self) -> str:
        """A key that survives a reset, which may change the serial number's case."""
        return (self.serial_number or "").casefold()


def plugged_in() -> list[SerialDevice]:
    """Every RP2040 that runs MicroPython. Nothing is opened to find out."""
    return sorted(
        SerialDevice(port.device, port.serial_number)
        for port in list_ports.comports()
        if (port.vid, port.pid) in _USB_IDS
    )


def find_board(name: str | None) -> SerialDevice:
    """The board on the port `name`; for None or "usb", the only one that is plugged in."""
    boards = plugged_in()
    if name not in (None, FIND_BY_USB_ID):
        return next((board for board in boards if board.port == name), SerialDevice(str(name)))
    return _only(boards)


def open_port(name: str | None) -> serial.Serial:
    """Open a port or pyserial URL for this program alone. Reads wait 50 ms at most."""
    port = find_board(name).port
    # pyserial's RFC 2217 client refuses a write timeout; its socket has one of its own.
    write_timeout_s = None if port.lower().startswith("rfc2217://") else _WRITE_TIMEOUT_S
    try:
        return serial.serial_for_url(
            port, _BAUD, timeout=_READ_TIMEOUT_S, write_timeout=write_timeout_s, exclusive=True
        )
    except ValueError as error:
        raise InputError(
            f"{quoted(port)} is neither a port nor a pyserial URL ({error}); "
            "name one such as /dev/ttyACM0 or COM3"
        ) from None
    except OSError as error:
        raise _explain_open_error(port, error) from None


def open_again(board: SerialDevice, within_s: float) -> serial.Serial:
    """Open a board after its reset, which may rename its port and deny it for a moment."""
    if board.serial_number is None:
        return _open_with_retries(lambda: board, within_s)
    return _open_with_retries(
        lambda: _only([b for b in plugged_in() if b.identity == board.identity]), within_s
    )


def open_new_board(before: list[SerialDevice], within_s: float) -> serial.Serial:
    """Open the board that was not there `before`, as one that is just out of BOOTSEL mode."""
    known = {board.identity for board in before}
    return _open_with_retries(
        lambda: _only([b for b in plugged_in() if b.identity not in known]), within_s
    )


def _open_with_retries(find: Callable[[], SerialDevice], within_s: float) -> serial.Serial:
    deadline = time.monotonic() + within_s
    while True:
        try:
            return open_port(find().port)
        except DeviceError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(_RETRY_S)


def _only(boards: list[SerialDevice]) -> SerialDevice:
    if not boards:
        raise remedies.no_board()
    if len(boards) > 1:
        raise remedies.several_boards(f"{port} (serial {number})" for port, number in boards)
    return boards[0]


def _explain_open_error(port: str, error: OSError) -> DeviceError:
    if "://" in port:
        return DeviceError(f"{port}: cannot open it ({error}); check that its server is running")
    if error.errno in (errno.EBUSY, errno.EAGAIN):
        return remedies.busy(port)
    if error.errno in (errno.EACCES, errno.EPERM):
        return remedies.denied(port)
    # On Windows pyserial gives only the cause's repr, and a port in use is "denied" there too.
    if error.errno is None and "PermissionError" in str(error):
        return DeviceError(f"{remedies.busy(port)}. If nothing holds it: {remedies.denied(port)}")
    return remedies.absent(port)
