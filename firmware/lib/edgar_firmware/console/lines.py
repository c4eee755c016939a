"""Lines in and out over USB, a little in each turn of the main loop, so that it never blocks."""

import select
import sys

from edgar_firmware import const
from edgar_firmware.board import Board, ms_since, now_ms
from edgar_firmware.console import LINE_BYTES

_MARK = const(47)  # "/" begins a request. No reply holds one, so an echo is never a request.
_UNKNOWN = const(63)  # "?" stands for a byte that is not ASCII
_LINE_ENDS = (10, 13)
_BACKSPACES = (8, 127)
_BYTES_A_TURN = const(32)
_PACKET_BYTES = const(64)
_DROP_REPLY_AFTER_MS = const(500)


class Refusal(Exception):
    """`args[0]` is what follows `error code=` in the reply."""


class Lines:
    def __init__(self, board: Board) -> None:
        self._wait_for_input = board.wait_for_host
        self._output = select.poll()
        self._output.register(sys.stdout, select.POLLOUT)
        self._byte = bytearray(1)
        self._line = bytearray()
        self._is_request = False
        self._unsent = b""
        self._replied_ms = 0

    def wait(self, wait_ms: int) -> bool:
        """Wait for input, or for room to send. Returns whether there is work to do."""
        if self._unsent:
            self._has_room(wait_ms)
            return True
        return self._wait_for_input(wait_ms)

    def receive(self) -> str | None:
        """A request without its "/", once it is whole and the last reply has gone."""
        if self._unsent:
            self._send_more()
            return None
        for _ in range(_BYTES_A_TURN):
            if not self._wait_for_input(0):
                break
            sys.stdin.buffer.readinto(self._byte)  # a longer read would block until all has come
            byte = self._byte[0]
            if byte in _LINE_ENDS:
                request = self._line.decode() if self._is_request else None
                self._line = bytearray()
                self._is_request = False
                return request
            self._add(byte)
        return None

    def _add(self, byte: int) -> None:
        if byte == _MARK:
            self._line = bytearray()
            self._is_request = True
        elif len(self._line) > LINE_BYTES:
            pass  # it has been refused
        elif byte in _BACKSPACES:
            self._line = self._line[:-1]
        else:
            self._line.append(byte if byte < 128 else _UNKNOWN)
            if len(self._line) > LINE_BYTES:
                self._is_request = False
                raise Refusal("too_long")

    def send(self, reply: str) -> None:
        self._unsent = (reply + "\r\n").encode()
        self._replied_ms = now_ms()
        self._send_more()

    def _send_more(self) -> None:
        while self._unsent and self._has_room(0):
            size = min(len(self._unsent), _PACKET_BYTES)
            sys.stdout.buffer.write(self._unsent, 0, size)
            self._unsent = self._unsent[size:]
        if ms_since(self._replied_ms) > _DROP_REPLY_AFTER_MS:  # the host does not read
            self._unsent = b""

    def _has_room(self, wait_ms: int) -> bool:
        for _ready in self._output.ipoll(wait_ms):
            return True
        return False
