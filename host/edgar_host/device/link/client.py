"""The protocol client. Every wait has a timeout, and every error carries the transcript."""

import re
import secrets
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

from edgar_firmware.config.schema import KEYS
from edgar_firmware.console import LINE_BYTES, PROTOCOL
from edgar_hardware.errors import DeviceError, InputError
from edgar_hardware.settings import Settings, check_settings, format_assignments
from edgar_host.device.link import remedies
from edgar_host.device.link.ports import open_port
from edgar_host.device.link.protocol import (
    REFLASH,
    TRACEBACK,
    DragonEvent,
    LineSplitter,
    Reply,
    parse_reply,
    request_line,
)
from edgar_rig import NAME as RIG_NAME

# A board answers in milliseconds; this allows for the emulator on a busy machine.
REPLY_TIMEOUT_S = 15.0

_ASK_AGAIN_S = 3.0
_STALE_PROMPT_S = 1.0  # the prompt after a crash may be from before a reset
_POLL_S = 0.004
_NUMBERS = range(1000, 10_000)  # of one length, so that none is the end of another
_TRANSCRIPT_LINES = 30
_MOST_EVENT_REPLIES = 200
# No firmware before c97c18b has this command.
_NEWEST_COMMAND = "heap"
_LEAVE_RAW_REPL = b"\x02"
_INTERRUPT, _SOFT_RESET = b"\x03", b"\x04"
_MOST_RECEIVED_BYTES = 1 << 17
_OUR_REPLIES = re.compile(rb"\d{4} (?:ok|error)(?: [ -~]*)?\r\n")
_PROMPTS = (b">>> ", b"... ", b"=== ")  # the REPL's: fresh, in a block, and in paste mode
_REFUSALS = {
    "storage": "his flash is full or damaged, so the old settings stay; delete files from him "
    f"with mpremote or Thonny; or {remedies.BOOTSEL_STEPS}",
    "not_injecting": "he heard nothing for too long, or restarted; try again on a quieter machine",
    "not_recording": "he heard nothing for too long, or restarted; try again on a quieter machine",
}


class Port(Protocol):
    """What is needed of pyserial. A read returns within a fraction of a second."""

    @property
    def port(self) -> str | None: ...

    @property
    def in_waiting(self) -> int: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...


class Client:
    peer = "the dragon"
    plug_in_again = remedies.PLUG_IN_AGAIN
    longest_line_bytes = 2 * LINE_BYTES

    def __init__(self, port: Port, timeout_s: float = REPLY_TIMEOUT_S) -> None:
        self.port = port
        self.events_lost = 0  # since the dragon was switched on
        self.crashed = False  # a traceback has arrived since the last `identify`
        self.lost = False  # the port went away, or he left a request unanswered
        self.text_was_dropped = False  # more came than `take_text` can give
        self.line_before_reply = b""  # of the last request
        self._received = bytearray()
        self._taken_through_cr = False
        self.timeout_s = timeout_s
        # Random, so that a late reply to an earlier program is not taken for ours.
        self._number = secrets.choice(_NUMBERS)
        self._splitter = LineSplitter(self.longest_line_bytes)
        self._transcript: deque[str] = deque(maxlen=_TRANSCRIPT_LINES)

    def identify(self, name: str = "edgar") -> dict[str, str]:
        """Return the fields of `id`. A board that was left at the REPL is restarted first."""
        deadline = time.monotonic() + self.timeout_s
        restarted = self.crashed = False
        self._take_next_number()  # one for all tries, so that a slow answer counts
        while (now := time.monotonic()) < deadline:
            self.write(_LEAVE_RAW_REPL)
            line = self._send("id")
            reply, at_repl = self._await_reply(min(now + _ASK_AGAIN_S, deadline), line.strip())
            if reply and reply.fields.get("name") == name:
                self.crashed = self.lost = False
                return reply.fields
            if reply and reply.fields.get("name") == RIG_NAME:
                raise remedies.is_the_rig(str(self.port.port))
            if reply or (at_repl and restarted):
                break
            if at_repl:
                self.write(_INTERRUPT + _SOFT_RESET)
                restarted = True
                deadline = time.monotonic() + 2 * self.timeout_s
        else:
            self.lost = True
        raise self.device_error(remedies.no_firmware(str(self.port.port), self.transcript()))

    def greet(self) -> None:
        """The one check of the firmware's version. All that follows relies on it."""
        speaks_ours = self.identify().get("protocol") == str(PROTOCOL)
        if not (speaks_ours and _NEWEST_COMMAND in self.ask("help").words):
            raise remedies.other_version(str(self.port.port))

    def ask(self, command: str, next_line: bytes = b"") -> Reply:
        """Send a command and return its reply. An error reply raises DeviceError."""
        reply = self.ask_unchecked(command, next_line)
        if not reply.ok:
            why = _REFUSALS.get(reply.fields.get("code", ""), "see the protocol's error codes")
            raise self.device_error(
                f"{self.port.port}: {self.peer} refused `{command.split()[0]}` "
                f"({' '.join(reply.words)}): {why}"
            )
        return reply

    def ask_unchecked(self, command: str, next_line: bytes = b"") -> Reply:
        """Send a command and return its reply, even an error reply."""
        self._take_next_number()
        self._send(command, next_line)
        reply, _ = self._await_reply(time.monotonic() + self.timeout_s)
        if reply is None and self._at_repl_after_crash():
            raise self.device_error(
                f"{self.port.port}: the firmware has crashed; see its traceback"
            )
        if reply is None:
            self.lost = True
            raise self.device_error(
                f"{self.port.port}: no answer to `{command.split()[0]}` within "
                f"{self.timeout_s:g} s; {self._when_silent()}"
            )
        return reply

    def interrupt(self) -> None:
        """Stop the firmware with Ctrl-C, and wait for the REPL."""
        self._type(_INTERRUPT, until=_PROMPTS[0])
        self.crashed = False  # Ctrl-C prints a traceback too

    def run_at_repl(self, line: str) -> str:
        """Run one line of Python at the REPL, and return its output."""
        earlier = self._transcript.copy()
        self._type(f"{line}; print(chr(64) * 2)\r".encode(), until=b"@@\r\n" + _PROMPTS[0])
        self._transcript = earlier  # a long answer would push out what went wrong
        return self.take_text()

    def reboot(self) -> None:
        """A soft reset: his program starts afresh, and the port stays open."""
        self.interrupt()
        self._type(_SOFT_RESET, until=b"soft reboot\r\n")
        self._received[:] = self._received.rpartition(b"soft reboot\r\n")[2]
        # The emulator takes long over a boot. If he does not come up, the REPL echoes at once.
        self._take_next_number()
        self._await_reply(time.monotonic() + 4 * self.timeout_s, self._send("id").strip())
        self.identify()

    def wait_for_text(self, longest_s: float) -> None:
        """Sleep until output arrives, for `longest_s` at most."""
        deadline = time.monotonic() + longest_s
        with self._reporting_port_errors():
            while not self.port.in_waiting and (left_s := deadline - time.monotonic()) > 0:
                time.sleep(min(left_s, _POLL_S))

    def take_text(self) -> str:
        """The firmware's output since the last call, without protocol replies."""
        # A reply counts as complete at its CR, so its LF may come only with the next read.
        heard = bytes(self._received).removeprefix(b"\n" * self._taken_through_cr)
        if self._received:
            self._taken_through_cr = heard.endswith(b"\r")
        self._received.clear()
        printed = _OUR_REPLIES.sub(b"", heard + b"\n" * heard.endswith(b"\r"))
        return printed.decode(errors="replace").replace("\r", "")

    def skip_line_end(self) -> None:
        """Read the LF of the last reply, which counts as complete at its CR."""
        if self._received.endswith(b"\r"):
            self.read()

    def drain_events(self) -> list[DragonEvent]:
        events = []
        for _ in range(_MOST_EVENT_REPLIES):
            reply = self.ask("events")
            events += reply.events()
            self.events_lost = reply.integer("lost")
            if not reply.integer("more"):
                break
        return events

    def settings(self) -> Settings:
        """The stored settings."""
        return _settings(self.ask("get"))

    def all_settings(self) -> Settings:
        """The stored settings, including those that only a fork has."""
        reply = self.ask("get")
        return _settings(reply) | {key: reply.optional_integer(key) for key in reply.fields}

    def store(self, changes: Mapping[str, int | None], *, from_defaults: bool = False) -> Settings:
        """All of the changes are stored, or none. Returns the settings as they now are."""
        command = "defaults" if from_defaults else "set"
        return _settings(self.ask(f"{command} {format_assignments(changes)}"))

    def transcript(self) -> str:
        unfinished = (
            [_transcript_line("<", self._splitter.partial)] if self._splitter.partial else []
        )
        return "\n".join([*self._transcript, *unfinished])

    def device_error(self, what: object) -> DeviceError:
        return DeviceError(f"{what}\nTranscript (> sent, < received):\n{self.transcript()}")

    def _when_silent(self) -> str:
        return f"{remedies.shared_port(self.port.port)}. Otherwise {self.plug_in_again}"

    def _take_next_number(self) -> None:
        self._number = self._number + 1 if self._number < _NUMBERS[-1] else _NUMBERS[0]

    def _send(self, command: str, next_line: bytes = b"") -> bytes:
        line = request_line(self._number, command)
        self._transcript.append(_transcript_line(">", line.strip()))
        self.line_before_reply = b""
        self.write(line + next_line)
        return line

    def _await_reply(self, deadline: float, echo: bytes | None = None) -> tuple[Reply | None, bool]:
        """Our reply, if it came; and whether a REPL echoed our request and prompted instead."""
        echoed = False
        while time.monotonic() < deadline:
            found = None
            for line in self.read()[1]:
                reply = parse_reply(line, self._number)
                if reply or not echoed:  # a REPL's SyntaxError would read like a crash of ours
                    self._transcript.append(_transcript_line("<", line))
                echoed |= echo is not None and line.endswith(echo)
                found = found or reply
                if not found:
                    self.line_before_reply = line
            if found or (echoed and self._splitter.partial.startswith(_PROMPTS)):
                return found, not found
            if echo is None and self._at_repl_after_crash():
                deadline = min(deadline, time.monotonic() + _STALE_PROMPT_S)
        return None, False

    def _at_repl_after_crash(self) -> bool:
        return self.crashed and self._splitter.partial.startswith(_PROMPTS)

    def _type(self, keys: bytes, until: bytes) -> None:
        deadline, tail = time.monotonic() + self.timeout_s, b""
        self._transcript.append(_transcript_line(">", keys))
        self.write(keys)
        while until not in tail:
            if time.monotonic() > deadline:
                self.lost = True
                raise self.device_error(
                    f"{self.port.port}: MicroPython's REPL did not answer within "
                    f"{self.timeout_s:g} s; {self._when_silent()}"
                )
            data, lines = self.read()
            tail = tail[-len(until) :] + data
            self._transcript.extend(_transcript_line("<", line) for line in lines)

    def read(self) -> tuple[bytes, list[bytes]]:
        """What has arrived, and the lines that it completes."""
        with self._reporting_port_errors():
            data = self.port.read(max(self.port.in_waiting, 1))
        self._received += data
        self.text_was_dropped |= len(self._received) > _MOST_RECEIVED_BYTES
        del self._received[:-_MOST_RECEIVED_BYTES]
        lines = self._splitter.feed(data)
        self.crashed |= any(TRACEBACK.encode() in line for line in lines)
        return data, lines

    def write(self, data: bytes) -> None:
        with self._reporting_port_errors():
            self.port.write(data)

    @contextmanager
    def _reporting_port_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.lost = True
            raise self.device_error(
                f"{self.port.port}: the port went away or takes no data ({error}); "
                f"{remedies.shared_port(self.port.port)}. Otherwise check the cable; "
                f"{self.plug_in_again}"
            ) from None


@contextmanager
def connect(port_name: str | None) -> Iterator[Client]:
    """A client for the dragon on that port, or on the one found by USB id, who has answered."""
    with open_port(port_name) as port:
        client = Client(port)
        client.greet()
        yield client


def _settings(reply: Reply) -> Settings:
    try:
        return check_settings({}, {key: reply.optional_integer(key) for key in KEYS})
    except InputError as error:
        raise DeviceError(
            f"the dragon reports a setting that this version does not allow ({error}); {REFLASH}"
        ) from None


def _transcript_line(direction: str, line: bytes) -> str:
    return f"  {direction} {repr(line)[2:-1][:300]}"
