"""The host's end of the line protocol: requests, replies, events and packed samples."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from edgar_firmware.console import LINE_BYTES, SAMPLE_BASE
from edgar_hardware.errors import DeviceError, InputError, quoted

REFLASH = "run `edgar flash` to give him this version's firmware"
TRACEBACK = "Traceback (most recent call last):"

_ANY_NUMBER = rb"(?<!\d)\d{1,9}"
_REPLY = rb"(?<!=)(%b) (ok|error)((?: [ -.0-~]*+)?)\Z"  # possessive: it never backtracks
_REPL_NOISE = re.compile(r'MicroPython v.* on .*\n|Type "help\(\)" for more .*\n|^>>> \Z', re.M)
_INTEGER = re.compile(r"[0-9]{1,10}")
_EVENT = re.compile(r"(\d{1,10}):(\w+)(?::(\d{1,10}))?")
_PIN = re.compile(r"(\d\d?):(\d{1,5}):([1-9]\d{0,4})")
_PLAIN_REQUEST = re.compile(r"[ -.0-~]*")


class DragonEvent(NamedTuple):
    ticks_ms: int
    name: str
    value: int | None


@dataclass(frozen=True)
class Reply:
    """A parsed reply. Reading a missing or malformed field raises DeviceError."""

    number: int
    ok: bool
    words: tuple[str, ...]

    @property
    def fields(self) -> dict[str, str]:
        return dict(word.split("=", 1) for word in self.words if "=" in word)

    def text(self, key: str) -> str:
        if key not in self.fields:
            raise self._garbled(key)
        return self.fields[key]

    def optional_integer(self, key: str) -> int | None:
        return None if self.text(key) == "none" else self.integer(key)

    def integer(self, key: str) -> int:
        if not _INTEGER.fullmatch(self.text(key)):
            raise self._garbled(key)
        return int(self.text(key))

    def events(self) -> list[DragonEvent]:
        matches = [_EVENT.fullmatch(word) for word in self.words if "=" not in word]
        if not all(matches):
            raise self._garbled("events")
        return [
            DragonEvent(int(match[1]), match[2], int(match[3]) if match[3] else None)
            for match in matches
            if match
        ]

    def pin_duties(self) -> dict[int, float]:
        matches = [_PIN.fullmatch(word) for word in self.words]
        if not all(matches):
            raise self._garbled("pins")
        return {int(match[1]): int(match[2]) / int(match[3]) for match in matches if match}

    def samples(self) -> list[int]:
        """Unpack the samples in the last word, which may itself contain "="."""
        digits = [ord(character) - SAMPLE_BASE for character in (self.words or ("?",))[-1]]
        if len(self.words) < 2 or len(digits) % 2 or not all(0 <= digit < 64 for digit in digits):
            raise self._garbled("samples")
        return [high << 6 | low for high, low in zip(digits[::2], digits[1::2], strict=True)]

    def _garbled(self, what: str) -> DeviceError:
        return DeviceError(
            f"the dragon's reply {quoted(' '.join(self.words))} has no readable {what}; {REFLASH}"
        )


def request_line(number: int, command: str) -> bytes:
    line = f"{number} {command}"
    if not _PLAIN_REQUEST.fullmatch(line) or len(line) > LINE_BYTES:
        raise InputError(f"{quoted(command)} cannot be sent as one request; use plain, short text")
    return f"/{line}\r".encode()


def pack_samples(counts: Iterable[int]) -> str:
    return "".join(chr(SAMPLE_BASE + (one >> 6)) + chr(SAMPLE_BASE + (one & 63)) for one in counts)


def parse_reply(line: bytes, number: int | None = None) -> Reply | None:
    """Parse a line as a reply, skipping any junk before it. None if it holds no reply.

    Given its `number`, a reply is found even behind one that was cut off.
    """
    match = re.search(_REPLY % (_ANY_NUMBER if number is None else b"%d" % number), line)
    if not match:
        return None
    return Reply(int(match[1]), match[2] == b"ok", tuple(match[3].decode().split(" ")[1:]))


def without_repl_noise(text: str) -> str:
    """Remove what follows a crash: MicroPython's banner and prompt."""
    return _REPL_NOISE.sub("", text)


def traceback_in(text: str) -> str:
    """The first traceback in `text`. A second is only the main loop reporting the first."""
    first = text.partition(TRACEBACK)[2].partition(TRACEBACK)[0]
    return without_repl_noise(TRACEBACK + first).replace("\r", "").rstrip()


class LineSplitter:
    """Splits bytes into lines. An overlong line keeps only its end, to bound memory."""

    def __init__(self, longest_bytes: int = 2 * LINE_BYTES) -> None:
        self.partial = b""
        self._longest_bytes = longest_bytes

    def feed(self, data: bytes) -> list[bytes]:
        *lines, partial = re.split(rb"[\r\n]", self.partial + data)
        self.partial = partial[-self._longest_bytes :]
        return [line[-self._longest_bytes :] for line in lines if line]
