"""MicroPython's littlefs file system, as it lies in a Pico's flash."""

import posixpath
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from littlefs import LittleFS
from littlefs.context import UserContext

from edgar_hardware.errors import InputError

FLASH_OFFSET = 0xA0000
BLOCK_BYTES = 4096
BLOCK_COUNT = 352
BLOCKS_A_FOLDER = 2
_BLOCKS_FOR_A_WRITE = 2  # of new settings
_PROGRAM_BYTES = 256
_ERASED_BLOCK = b"\xff" * BLOCK_BYTES
_DISK_VERSION_2_0 = 0x0002_0000  # mounts on every supported runtime


def blocks_for(file_bytes: int) -> int:
    return file_bytes // (BLOCK_BYTES - 8) + 1  # a block holds two pointers, on average


def check_room(sizes: Mapping[str, int], spare_blocks: int) -> None:
    """Refuse files, given by path and size, that the flash cannot hold."""
    folders = {posixpath.dirname(path) for path in sizes}
    blocks = sum(map(blocks_for, sizes.values())) + len(folders) * BLOCKS_A_FOLDER
    if blocks > (room := BLOCK_COUNT - spare_blocks):
        largest = sorted(sizes, key=lambda path: -sizes[path])[:3]
        named = ", ".join(f"{path} ({sizes[path] // 1024} KB)" for path in largest)
        raise InputError(
            f"the files take {blocks * BLOCK_BYTES // 1024} KB, and the flash has room "
            f"for {room * BLOCK_BYTES // 1024} KB. The largest are {named}; shorten or remove them"
        )


class Flash(UserContext):
    """Keeps a journal of its writes, so that tests can cut the power inside any of them."""

    def __init__(self, image: bytes) -> None:
        self.buffer = bytearray(image)
        self.journal: list[tuple[int, bytes]] = []  # address, new content

    def prog(self, cfg: Any, block: int, off: int, data: bytes) -> int:
        return self._write(block * BLOCK_BYTES + off, bytes(data))

    def erase(self, cfg: Any, block: int) -> int:
        return self._write(block * BLOCK_BYTES, _ERASED_BLOCK)

    def _write(self, address: int, content: bytes) -> int:
        self.journal.append((address, content))
        self.buffer[address : address + len(content)] = content
        return 0


def file_system(flash: Flash, disk_version: int = 0) -> LittleFS:
    """An unmounted littlefs on `flash`. With `disk_version` 0 it accepts any version."""
    return LittleFS(
        context=flash,
        block_size=BLOCK_BYTES,
        block_count=BLOCK_COUNT,
        read_size=32,
        prog_size=_PROGRAM_BYTES,
        cache_size=4 * _PROGRAM_BYTES,
        disk_version=disk_version,
        mount=False,
    )


def make_image(files: Mapping[str, bytes]) -> bytes:
    """The whole file system area, holding `files` by their paths without a leading slash."""
    check_room({path: len(content) for path, content in files.items()}, _BLOCKS_FOR_A_WRITE)
    return _image_of(tuple(files.items()))


@lru_cache(maxsize=4)  # most dragons of a test run start from the same files
def _image_of(files: tuple[tuple[str, bytes], ...]) -> bytes:
    flash = Flash(_ERASED_BLOCK * BLOCK_COUNT)
    system = file_system(flash, _DISK_VERSION_2_0)
    system.format()
    system.mount()
    for path, content in files:
        if folder := posixpath.dirname(path):
            system.makedirs(folder, exist_ok=True)
        with system.open(path, "wb") as file:
            file.write(content)
    _compact_folders(system, flash)
    system.unmount()
    return bytes(flash.buffer)


def _compact_folders(system: LittleFS, flash: Flash) -> None:
    # A folder is a log, which every import reads to its end: long ones double the time to boot.
    # littlefs compacts a log only when it is full, so fill each with entries that change nothing.
    for folder, subfolders, names in list(system.walk("/")):
        for name in (names + subfolders)[:1]:
            flash.journal.clear()
            while not any(content is _ERASED_BLOCK for _, content in flash.journal):
                system.removeattr(posixpath.join(folder, name), "t")


def read_files(image: bytes) -> dict[str, bytes]:
    system = file_system(Flash(image))
    system.mount()
    files = {}
    for folder, _, names in system.walk("/"):
        for name in names:
            path = posixpath.join(folder, name).lstrip("/")
            with system.open(path, "rb") as file:
                files[path] = file.read()
    return files
