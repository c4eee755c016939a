"""Read a request line from USB, and write a reply line, both in place."""

import sys
import time
from struct import pack_into

from edgar_firmware import const
from edgar_firmware.board import ms_since
from edgar_firmware.console import LINE_BYTES

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    import select
    from collections.abc import Callable, Sequence

INCOMPLETE, COMPLETE, TOO_LONG = range(3)

# No reply holds this character, so an echo of one can never act as a request.
_MARK = const(47)  # "/"
_SPACE = const(32)
_EQUALS = const(61)
_DELETE = const(127)
_MOST_RUNS = const(32)
_MOST_DIGITS = const(9)  # more would not be a small integer

_LONGEST_TEXT = const(24)
_PACKET_BYTES = const(64)
_PATIENCE_MS = const(100)
_LONGEST_SEND_MS = const(500)  # so that a slow reader cannot starve the watchdog


class Request:
    def __init__(self, poll: "select.poll", pass_on_interrupt: "Callable[[], None]") -> None:
        self._pass_on_interrupt = pass_on_interrupt
        self.line = bytearray(LINE_BYTES)
        self.start = 0  # the current word is line[start:end]
        self.end = 0
        self._length = 0  # counts one past LINE_BYTES for a line that is too long
        self._marked = False
        self._complete_length = 0
        self._byte = bytearray(1)
        self._poll = poll.ipoll
        self._read = sys.stdin.buffer.readinto

    def receive(self, wait_ms: int) -> int:
        """Wait up to `wait_ms`, then read a bounded amount, so that a flood cannot block."""
        for _ready in self._poll(wait_ms):
            break
        else:
            return INCOMPLETE
        for _ in range(_MOST_RUNS):
            self._pass_on_interrupt()  # what follows a Ctrl-C is meant for the REPL
            byte = self._read_run()
            if byte < 0:
                break
            state = self._take(byte)
            if state:
                return state
        return INCOMPLETE

    def _read_run(self) -> int:
        """Add plain characters to the line. Returns the first other byte, or -1 if input ends."""
        poll, read, buffer = self._poll, self._read, self._byte
        line, length, limit = self.line, self._length, LINE_BYTES
        while True:
            # One byte for each poll: a longer read blocks until all of it has come.
            for _ready in poll(0):
                read(buffer)
                byte = buffer[0]
                break
            else:
                byte = -1
            if byte <= _MARK or byte == _DELETE or length >= limit:
                self._length = length
                return byte
            line[length] = byte
            length += 1

    def _take(self, byte: int) -> int:
        length = self._length
        if byte == _MARK:
            self._marked = True
            self._length = 0
        elif byte == 10 or byte == 13:
            marked = self._marked
            self._marked = False
            self._complete_length = length
            self._length = self.end = 0
            return COMPLETE if marked else INCOMPLETE
        elif length >= LINE_BYTES:
            self._marked = False
            self._length = LINE_BYTES + 1
            return TOO_LONG if length == LINE_BYTES else INCOMPLETE
        elif byte == 8 or byte == _DELETE:
            self._length = max(length - 1, 0)
        else:
            self.line[length] = _SPACE if byte == 9 else byte
            self._length = length + 1
        return INCOMPLETE

    def rest(self) -> None:
        """Make all that is left of the line the current word."""
        start = self.end
        while start < self._complete_length and self.line[start] == _SPACE:
            start += 1
        self.start = start
        self.end = self._complete_length

    def next_word(self) -> bool:
        """Advance to the next word, split at spaces or "=". False at the end of the line."""
        line = self.line
        limit = self._complete_length
        at = self.end
        while at < limit and (line[at] == _SPACE or line[at] == _EQUALS):
            at += 1
        self.start = at
        while at < limit and line[at] != _SPACE and line[at] != _EQUALS:
            at += 1
        self.end = at
        return at > self.start

    def word_is(self, word: bytes) -> bool:
        """Compare the current word with `word`, ignoring case."""
        at = self.start
        if self.end - at != len(word):
            return False
        for byte in word:
            if self.line[at] | 32 != byte | 32:
                return False
            at += 1
        return True

    def word_index(self, words: "Sequence[bytes]") -> int:
        for index in range(len(words)):
            if self.word_is(words[index]):
                return index
        return -1

    def word_number(self) -> int:
        """The current word as an integer, or -1 if it is not one."""
        if not 0 < self.end - self.start <= _MOST_DIGITS:
            return -1
        number = 0
        for at in range(self.start, self.end):
            digit = self.line[at] - 48
            if not 0 <= digit <= 9:
                return -1
            number = number * 10 + digit
        return number


class Reply:
    def __init__(self, poll: "select.poll") -> None:
        self.line = bytearray(LINE_BYTES + _LONGEST_TEXT)
        self.length = 0
        self._body = 0
        self._stdout = sys.stdout.buffer
        self._poll = poll

    def begin(self, number: int) -> None:
        self.length = 0
        self.number(number)
        self._body = self.length
        self.text(b" ok")

    def refuse(self, code: bytes) -> None:
        self.length = self._body
        self.word("error code", code)

    def text(self, text: "str | bytes") -> None:
        # The one quick way to copy that needs no slice, and so no allocation. It pads with zeros.
        pack_into("24s", self.line, self.length, text)
        self.length += len(text)

    def number(self, number: int) -> None:
        """Append a number in decimal, or "none" if it is negative."""
        if number < 0:
            self.text(b"none")
            return
        at = self.length
        rest = number
        while rest > 9:
            rest //= 10
            at += 1
        self.length = at + 1
        line = self.line
        while number > 9:
            line[at] = 48 + number % 10
            number //= 10
            at -= 1
        line[at] = 48 + number

    def word(self, name: str, word: "str | bytes") -> None:
        self._label(name)
        self.text(word)

    def field(self, name: str, number: int) -> None:
        self._label(name)
        self.number(number)

    def item(self, sep: str, number: int) -> None:
        self.text(sep)
        self.number(number)

    def _label(self, name: str) -> None:
        line, at = self.line, self.length
        line[at] = _SPACE
        pack_into("24s", line, at + 1, name)
        self.length = at = at + len(name) + 2
        line[at - 1] = _EQUALS

    def send(self) -> None:
        """Send the reply, or drop it if the host does not read. Sampling goes on meanwhile."""
        self.text("\r\n")
        sent = 0
        began = time.ticks_ms()
        while sent < self.length and self._has_room():
            if ms_since(began) > _LONGEST_SEND_MS:
                return
            size = min(self.length - sent, _PACKET_BYTES)
            # This form of write() needs no slice, and so no allocation.
            if self._stdout.write(self.line, sent, size) != size:
                return
            sent += size

    def _has_room(self) -> bool:
        for _ready in self._poll.ipoll(_PATIENCE_MS):
            return True
        return False
