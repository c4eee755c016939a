"""Which files of a firmware's folder go onto the chip."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from edgar_hardware.errors import InputError
from edgar_hardware.flash_files import BLOCK_BYTES, BLOCK_COUNT, BLOCKS_A_FOLDER, blocks_for

# Lists a fork's files outside the package, so that an update can tell them from the user's own.
RECEIPT_FILE = "edgar-files.json"

# Left out without a word: tests and scenarios, docs, the rig, and what tools leave behind.
_OTHER_TOP_FOLDERS = (
    "rig",
    "test",
    "tests",
    "doc",
    "docs",
    "edgar-artifacts",
    "htmlcov",
    "typings",
)
_OTHER_FILES = """test_* conftest.* *.toml *.md *.rst readme* licen[sc]e* requirements*.txt makefile
    *.pyc *.pyi py.typed *~ *.bak *.orig thumbs.db desktop.ini
    pytest.ini mypy.ini tox.ini setup.cfg"""
# So are the results of runs, or the first run would change the build that the second one tests.
# They may have any name, and are known by how they begin or end.
WAV_TRAILER = b"LIST\x12\0\0\0INFOISFT\6\0\0\0edgar\0"
_RESULTS = re.compile(
    b"|".join(
        (
            rb"\At_ms,adc,edgar_settings\s",
            rb'\A\{"scenario": ',
            rb"\AOn [^\n]+, firmware build \w+:\s",
            rb"\A\$timescale [^\n]+\s+\$scope module edgar ",
            rb"\A<\?xml [^>]+>\s*<testsuites",
            rb"\AUF2\n",
            rb"\A(\x89PNG|%PDF|<\?xml ).*https://matplotlib\.org",
            re.escape(WAV_TRAILER) + rb"\Z",
        )
    ),
    re.DOTALL,
)
_END_BYTES = 1 << 15  # a PDF's index comes after the name of its maker
_DATA_FOLDERS = ("data/", "lib/")
# Left out and named, since a firmware could want one, if hardly.
_FOR_A_COMPUTER = ".uf2 .vcd .xml .html .log .png .jpg .jpeg .svg .pdf .stl .3mf .zip .mp3 .mp4"
_SPARE_BLOCKS = 8  # for the settings, the receipt, and littlefs to write them anew


class Contents(NamedTuple):
    """By path on the chip."""

    sources: dict[str, Path]
    data: dict[str, Path]  # .mpy libraries too
    left_out: dict[str, str]  # a message that says why, and what to do


def contents_of(root: Path, prefix: str = "") -> Contents:
    """`prefix` is where the folder lies on the chip."""
    found = Contents({}, {}, {})
    for path, file in _walk(root, prefix, set()):
        name = file.name.lower()
        if path.endswith(".py") and path.startswith("lib/"):
            found.sources[path] = file
        elif path.endswith(".py") and "/" not in path:
            if not path.startswith(("test_", "conftest.")):
                found.sources[path] = file
        elif any(fnmatch(name, pattern) for pattern in _OTHER_FILES.split()) or (
            not path.startswith(_DATA_FOLDERS) and _is_a_result(file)
        ):
            continue
        elif reason := _why_left_out(path, file):
            found.left_out[path] = f"{path} does not go onto the chip: {reason}"
        else:
            found.data[path] = file
    _check_room(root, found.sources | found.data)
    return found


def _walk(folder: Path, prefix: str, parents: set[Path]) -> Iterator[tuple[str, Path]]:
    if (real := folder.resolve()) in parents:  # a link that leads back up
        return
    for name in sorted(os.listdir(folder)):
        entry = folder / name
        if name.startswith(".") or name == "__pycache__":
            continue
        if not entry.is_dir():
            yield prefix + name, entry
        elif (prefix or name not in _OTHER_TOP_FOLDERS) and not (entry / "pyvenv.cfg").exists():
            yield from _walk(entry, f"{prefix}{name}/", parents | {real})


def _is_a_result(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        head = opened.read(_END_BYTES)
        opened.seek(max(file.stat().st_size - _END_BYTES, len(head)))
        return bool(_RESULTS.search(head + opened.read()))


def _why_left_out(path: str, file: Path) -> str | None:
    if file.suffix == ".py":
        return "code belongs beside main.py or under lib/"
    if not file.is_file():
        return "it is no ordinary file"
    if path == RECEIPT_FILE or path.partition("/")[0] == "settings":
        return "the dragon keeps his own there; rename it"
    if file.suffix == ".mpy" and file.with_suffix(".py").exists():
        return "the .py beside it is used instead; delete one of them"
    if file.suffix.lower() in _FOR_A_COMPUTER.split() and not path.startswith(_DATA_FOLDERS):
        return "if the firmware reads it, move it into data/, and otherwise into docs/"
    return None


def _check_room(root: Path, files: Mapping[str, Path]) -> None:
    sizes = {path: file.stat().st_size for path, file in files.items()}
    folders = {posixpath.dirname(path) for path in files}
    blocks = sum(map(blocks_for, sizes.values())) + len(folders) * BLOCKS_A_FOLDER
    if blocks > (room := BLOCK_COUNT - _SPARE_BLOCKS):
        largest = sorted(sizes, key=lambda path: -sizes[path])[:3]
        named = ", ".join(f"{path} ({sizes[path] // 1024} KB)" for path in largest)
        raise InputError(
            f"{root}: its files take {blocks * BLOCK_BYTES // 1024} KB, and the flash has room for "
            f"{room * BLOCK_BYTES // 1024} KB. The largest are {named}; shorten them, or move what "
            "the firmware does not read into docs/"
        )
