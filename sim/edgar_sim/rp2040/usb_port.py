"""The computer's end of the Pico's USB serial port."""

from rp2040py.peripherals.usb import INTR_DEV_SOF, SOF_RD, RPUSBController
from rp2040py.usb.cdc import USBCDC

_FRAME_NS = 1_000_000
_FRAMES_AFTER_OPENING = 20


class UsbPort:
    """Outlives resets, like a terminal that reconnects. It begins open and reading."""

    def __init__(self) -> None:
        self._received = bytearray()
        self._unsent = bytearray()
        self._reading = True
        self._opened = True
        self._host: _Host | None = None

    def write(self, data: bytes) -> None:
        """Queue bytes; the chip takes them at its own pace."""
        self._unsent += data

    def read(self) -> bytes:
        """All that has arrived since the last call."""
        data = bytes(self._received)
        self._received.clear()
        return data

    @property
    def unsent_bytes(self) -> int:
        return len(self._unsent)

    @property
    def connected(self) -> bool:
        """Whether the chip has enumerated since its last reset."""
        return self._host is not None and self._host.enumerated

    def set_reading(self, reading: bool) -> None:
        """A port that is open and not read fills the chip's buffer, and then blocks its writes."""
        self._reading = reading

    def set_opened(self, opened: bool) -> None:
        """Raise or drop DTR, as opening and closing the port does."""
        self._opened = opened

    def attach(self, controller: RPUSBController) -> None:
        self._host = _Host(controller, self._received, self._unsent)

    def detach(self) -> None:
        if self.connected:
            self._unsent.clear()
        self._host = None

    def service(self) -> None:
        """Hand the chip whatever has changed on this end."""
        if self._host:
            self._host.service(self._reading, self._opened)


class _Host(USBCDC):
    """rp2040py's host, changed to leave a transfer pending when it has nothing to do with it.

    The stock one answers every poll with an empty packet, so the core never sleeps, and it
    always reads, so nothing can block.
    """

    def __init__(self, controller: RPUSBController, received: bytearray, unsent: bytearray) -> None:
        super().__init__(controller)
        self._unsent = unsent
        self._room_bytes = 0
        self._reading = True
        self._held: list[bytes | bytearray] = []
        self._owes_receipt = False
        self._received = received
        self._control_read = controller.on_endpoint_read
        self._complete = controller._indicate_buffer_ready
        self.on_serial_data = self._take
        controller.on_endpoint_read = self._offer
        controller._indicate_buffer_ready = self._acknowledge  # type: ignore[method-assign]  # no hook
        self._frames = _Frames(controller)

    def _cdc_set_control_line_state(
        self, value: int | None = None, interface_number: int | None = None
    ) -> None:
        super()._cdc_set_control_line_state(value, interface_number)
        self._frames.start()

    @property
    def enumerated(self) -> bool:
        return self._initialized

    def service(self, reading: bool, opened: bool) -> None:
        self._reading = reading
        if reading and self._owes_receipt:
            self._owes_receipt = False
            self._received += b"".join(self._held)
            self._held.clear()
            self._complete(self._in_endpoint, False)
        if self.enumerated and opened != self.dtr:
            self.set_control_lines(dtr=opened, rts=opened)
        self._send()

    def _take(self, packet: bytes | bytearray) -> None:
        if self._owes_receipt:
            self._held.append(packet)
        else:
            self._received += packet

    def _acknowledge(self, endpoint: int, out: bool) -> None:
        if endpoint == self._in_endpoint and not out and not self._reading:
            self._owes_receipt = True
        else:
            self._complete(endpoint, out)

    def _offer(self, endpoint: int, size: int) -> None:
        if endpoint == self._out_endpoint:
            self._room_bytes = size
            self._send()
        elif self._control_read:
            self._control_read(endpoint, size)

    def _send(self) -> None:
        if self._room_bytes and self._unsent:
            packet = self._unsent[: self._room_bytes]
            del self._unsent[: self._room_bytes]
            self._room_bytes = 0
            self.usb.endpoint_read_done(self._out_endpoint, packet)


class _Frames:
    """Start-of-frame interrupts, for as long as the chip wants them after the port is opened.

    MicroPython counts 16 of them before it sends what was printed while the port was closed.
    """

    def __init__(self, controller: RPUSBController) -> None:
        self._controller = controller
        self._alarm = controller.rp2040.clock.create_alarm(self._begin_frame)
        self._left = 0
        self._read = controller.read_uint32
        controller.read_uint32 = self._read_and_acknowledge  # type: ignore[method-assign]  # no hook

    def start(self) -> None:
        self._left = _FRAMES_AFTER_OPENING
        self._alarm.schedule(_FRAME_NS)

    def _begin_frame(self) -> None:
        self._left -= 1
        if self._controller._int_enable & INTR_DEV_SOF:
            self._controller._int_raw |= INTR_DEV_SOF
            self._controller.check_interrupts()
            # TinyUSB holds a transfer that begins late in a frame until the next (erratum E15).
            self._left = max(self._left, 3)
        if self._left > 0:
            self._alarm.schedule(_FRAME_NS)

    def _read_and_acknowledge(self, offset: int) -> int:
        if offset == SOF_RD:
            self._controller._int_raw &= ~INTR_DEV_SOF
            self._controller.check_interrupts()
        return self._read(offset)
