"""`open` and `os`, on real littlefs over modelled flash."""

import errno
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any, Self

from littlefs import LittleFSError, lfs

from edgar_hardware.flash_files import Flash, file_system
from edgar_sim.model.builtins import module, os_error, refuse

_FOLDER, _FILE = 0x4000, 0x8000


def compiled_only(paths: Iterable[str]) -> dict[str, Callable[[], object]]:
    """By module name, a refusal for each .mpy library and for the packages that hold it."""
    refusals: dict[str, Callable[[], object]] = {}
    for path in paths:
        if path.endswith(".mpy"):
            parts = path.removeprefix("lib/").removesuffix(".mpy").split("/")
            lacking = f"a way to run the bytecode in {path}"
            for end in range(len(parts)):
                refusals[".".join(parts[: end + 1])] = partial(refuse, lacking)
    return refusals


def _checked(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except LittleFSError as error:
        raise os_error(-error.code) from None


class _File:
    def __init__(self, files: "Files", path: str, mode: str) -> None:
        self._files = files
        self._text = "b" not in mode
        self._access = mode.replace("b", "").replace("t", "")
        self._handle = _checked(lfs.file_open, files.system.fs, path, self._access)
        files.open_files.append(self)  # littlefs points to its handle until it is closed

    def read(self, size: int = -1, /) -> str | bytes:
        data = self._read(self._call(lfs.file_size) if size < 0 else size)
        return data.decode() if self._text else data

    def readinto(self, buffer: bytearray, size: int | None = None, /) -> int:
        view = memoryview(buffer).cast("B")  # it may be an array of wider items
        data = self._read(len(view) if size is None else min(size, len(view)))
        view[: len(data)] = data
        return len(data)

    def readline(self) -> str | bytes:
        line = bytearray()
        while not line.endswith(b"\n") and (byte := self._read(1)):
            line += byte
        return line.decode() if self._text else bytes(line)

    def readlines(self) -> list[str | bytes]:
        return list(self)

    def __iter__(self) -> Iterator[str | bytes]:
        while line := self.readline():
            yield line

    def write(self, data: str | bytes, /) -> int:
        if self._access == "r":
            raise os_error(errno.EBADF)
        raw = data.encode() if isinstance(data, str) else bytes(memoryview(data))
        return int(self._call(lfs.file_write, raw))

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return int(self._call(lfs.file_seek, offset, whence))

    def tell(self) -> int:
        return int(self._call(lfs.file_tell))

    def flush(self) -> None:
        self._call(lfs.file_sync)

    def close(self) -> None:
        if self in self._files.open_files:
            try:
                self._call(lfs.file_close)
            finally:
                self._files.open_files.remove(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, size: int) -> bytes:
        if self._access in ("w", "a", "x"):
            raise os_error(errno.EBADF)
        return bytes(self._call(lfs.file_read, size))

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if self not in self._files.open_files:
            raise ValueError("the file is closed")
        return _checked(function, self._files.system.fs, self._handle, *arguments)


class Files:
    def __init__(self, flash: Flash, on_missing: Callable[[str], object] = str) -> None:
        self._on_missing = on_missing
        self.system = file_system(flash)
        self.open_files: list[_File] = []
        try:
            self.system.mount()
        except LittleFSError:  # as MicroPython does at boot
            self.system.format()
            self.system.mount()

    def open(self, path: str, mode: str = "r", encoding: object = None) -> _File:
        with self._looking_for(path):
            return _File(self, path, mode)

    def listdir(self, path: str = "", /) -> list[str]:
        with self._looking_for(path):
            return list(_checked(self.system.listdir, path or "/"))

    @contextmanager
    def _looking_for(self, path: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno == errno.ENOENT:
                self._on_missing(path)
            raise

    def os_module(self) -> ModuleType:
        def on_flash(function: Callable[..., Any]) -> Callable[..., None]:
            def call(*paths: str) -> None:
                _checked(function, self.system.fs, *paths)

            return call

        def stat(path: str, /) -> tuple[int, ...]:
            found = _checked(lfs.stat, self.system.fs, path)
            kind = _FOLDER if found.type == found.TYPE_DIR else _FILE
            return (kind, 0, 0, 0, 0, 0, found.size, 0, 0, 0)

        return module(
            "os",
            "VfsFat VfsLfs2 chdir dupterm ilistdir mount statvfs umount uname urandom",
            **dict.fromkeys(("remove", "rmdir", "unlink"), on_flash(lfs.remove)),
            rename=on_flash(lfs.rename),
            mkdir=on_flash(lfs.mkdir),
            listdir=self.listdir,
            stat=stat,
            getcwd=lambda: "/",
            sync=lambda: None,
            sep="/",
        )
