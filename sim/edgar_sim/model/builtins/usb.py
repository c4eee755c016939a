"""The USB console: `print`, `sys`, `select` and `micropython.kbd_intr`."""

from collections import deque
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

from edgar_sim.harness.probe import Probe
from edgar_sim.model.builtins import module, refuse, require_int
from edgar_sim.model.core import NEVER_MS, Core

CTRL_C = 3
_POLLIN, _POLLOUT = 1, 4
_SEND_BUFFER_BYTES = 256
_MOST_UNREAD_BYTES = 1 << 20
_WRITE_TIMEOUT_MS = 500
_REPORT_EVERY_MS = 40  # the firmware's ring of events does not fill in this time


class Cable:
    """The host's end of the USB connection. It persists across resets."""

    def __init__(self) -> None:
        self.to_dragon: deque[int] = deque()
        self.from_dragon = bytearray()
        self.host_reads = True  # False is a port that is open and unread
        self.interrupt_byte = CTRL_C

    def room_bytes(self) -> int:
        return NEVER_MS if self.host_reads else max(_SEND_BUFFER_BYTES - len(self.from_dragon), 0)


class Stdio:
    def __init__(
        self, core: Core, cable: Cable, probe: Probe, after_poll: Callable[[], None]
    ) -> None:
        self._core = core
        self._cable = cable
        self._probe = probe
        self._after_poll = after_poll
        self._stdin = module(
            "sys.stdin",
            "readinto readline",
            read=self._read,
            buffer=SimpleNamespace(readinto=self._readinto),
        )
        self._stdout = module(
            "sys.stdout",
            write=self.write_text,
            flush=lambda: None,
            buffer=SimpleNamespace(write=self._write_bytes),
        )

    def print(self, *values: object, sep: str = " ", end: str = "\n", file: Any = None) -> None:
        (file or self._stdout).write(sep.join(map(_printed, values)) + end)

    def input(self, _prompt: str = "", /) -> str:
        refuse("input()")

    def write_text(self, text: str | bytes, /) -> int:
        text = text if isinstance(text, str) else bytes(memoryview(text)).decode(errors="replace")
        if self._core.alive:
            self._probe.print(self._core.now_ms, text)
            self._cable.from_dragon += text.replace("\n", "\r\n").encode(errors="replace")
            del self._cable.from_dragon[:-_MOST_UNREAD_BYTES]
        return len(text)

    def kbd_intr(self, byte: int, /) -> None:
        if self._core.alive:
            self._cable.interrupt_byte = require_int(byte, "kbd_intr")

    def sys_module(
        self, modules: dict[str, object], traceback_of: Callable[[BaseException], str]
    ) -> ModuleType:
        def leave(*_code: object) -> None:
            raise SystemExit

        def print_exception(error: BaseException, file: object = None, /) -> None:
            self.print(traceback_of(error), end="", file=file)

        return module(
            "sys",
            "path ps1 ps2 version",
            stdin=self._stdin,
            stdout=self._stdout,
            stderr=self._stdout,
            exit=leave,
            print_exception=print_exception,
            modules=modules,
            implementation=module(
                "sys.implementation", "version _machine _mpy", name="micropython"
            ),
            version_info=(3, 4, 0),
            platform="rp2",
            byteorder="little",
            maxsize=(1 << 31) - 1,
            argv=[],
        )

    def select_module(self) -> ModuleType:
        core, cable, after_poll = self._core, self._cable, self._after_poll
        stdin, stdout = self._stdin, self._stdout

        class Poll:
            _report_ms = 0

            def register(self, stream: object, mask: int = _POLLIN, /) -> None:
                known = (stream, mask) in ((stdin, _POLLIN), (stdout, _POLLOUT))
                if hasattr(self, "_entry") or not known:
                    refuse("a poll for anything but stdin alone or stdout alone")
                self._entry = (stream, mask)
                self._ready = cable.to_dragon.__len__ if mask == _POLLIN else cable.room_bytes

            def ipoll(self, timeout_ms: int = -1, /) -> Iterator[tuple[object, int]]:
                if type(timeout_ms) is not int:
                    require_int(timeout_ms, "timeout")
                core.wait(NEVER_MS if timeout_ms < 0 else timeout_ms, self._ready)
                is_ready = self._ready()
                if is_ready or core.now_ms >= self._report_ms:
                    self._report_ms = core.now_ms + _REPORT_EVERY_MS
                    after_poll()
                return iter([self._entry] if is_ready else [])

            def poll(self, timeout_ms: int = -1, /) -> list[tuple[object, int]]:
                return list(self.ipoll(timeout_ms))

        return module(
            "select", "POLLERR POLLHUP select", poll=Poll, POLLIN=_POLLIN, POLLOUT=_POLLOUT
        )

    def _readinto(self, buffer: bytearray, /) -> int:
        for index in range(len(buffer)):
            self._core.wait(NEVER_MS, self._cable.to_dragon.__len__)
            buffer[index] = self._cable.to_dragon.popleft()
        return len(buffer)

    def _read(self, size: int, /) -> str:
        self._readinto(buffer := bytearray(size))
        return buffer.decode(errors="replace").replace("\r", "\n")

    def _write_bytes(self, data: bytes, offset: int = 0, size: int | None = None, /) -> int:
        cable = self._cable
        data = data[offset:] if size is None else data[offset : offset + size]
        self._core.wait(_WRITE_TIMEOUT_MS, lambda: cable.room_bytes() >= len(data))
        data = data[: cable.room_bytes()]
        cable.from_dragon += data
        if size is None:  # a reply to a request is sent in parts, and is no print
            self._probe.print(self._core.now_ms, bytes(data).decode(errors="replace"))
        return len(data)


def _printed(value: object) -> str:
    """Format a value as MicroPython prints it: floats have seven digits."""
    if type(value) is not float:
        return str(value)
    text = f"{value:.7g}"
    return f"{text}.0" if text.lstrip("-").isdigit() else text
