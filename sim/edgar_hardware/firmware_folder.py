"""Which files of a firmware's folder go onto the chip: what the firmware needs, and no more."""

import ast
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from edgar_hardware.errors import InputError, prefix_errors, printable
from edgar_hardware.flash_files import check_room

# Lists a fork's files outside the package, so that an update can tell them from the user's own.
RECEIPT_FILE = "edgar-files.json"
HOW_TO_INCLUDE = "to include a file, move it into data/, or write its whole name in the code"

_WHOLE_FOLDERS = ("data/", "lib/")
_OTHER_FOLDERS = ("rig", "test", "tests", "doc", "docs")  # at the top
_TESTS = ("test_*.py", "*_test.py", "conftest.py")
_HIDDEN = (".*", "__pycache__", "py.typed", "*~", "Thumbs.db", "desktop.ini")
_SPARE_BLOCKS = 8  # for the settings, the receipt, and littlefs to write them anew


class Contents(NamedTuple):
    """By path on the chip."""

    sources: dict[str, Path]
    data: dict[str, Path]  # .mpy libraries too
    left_out: list[str]  # a whole folder ends in a slash
    clashes: dict[str, str]  # files that should go and cannot, each with cause and remedy


def contents_of(root: Path, prefix: str = "") -> Contents:
    """`prefix` is where the folder lies on the chip."""
    found = Contents({}, {}, [], {})
    others = {}
    for path, file in _walk(root, prefix, set()):
        is_test = _matches(file.name, _TESTS) and not path.startswith(_WHOLE_FOLDERS)
        if file.is_dir() or is_test:
            found.left_out.append(path)
        elif path.endswith(".py"):
            found.sources[path] = _checked(path, file)
        else:
            others[path] = file
    texts = _strings_in(found.sources.values()) if others else set()
    for path, file in others.items():
        if not (path.startswith(_WHOLE_FOLDERS) or path.endswith(".mpy") or _is_named(path, texts)):
            found.left_out.append(path)
        elif clash := _clash(path, file):
            found.clashes[path] = f"{path} does not go onto the chip: {clash}"
        else:
            found.data[path] = _checked(path, file)
    sizes = {path: file.stat().st_size for path, file in (found.sources | found.data).items()}
    with prefix_errors(root):
        check_room(sizes, _SPARE_BLOCKS)
    return found


def _walk(folder: Path, prefix: str, parents: set[Path]) -> Iterator[tuple[str, Path]]:
    """Every file, and every folder that is not entered."""
    parents = parents | {folder.resolve()}
    for name in sorted(os.listdir(folder)):
        path, entry = prefix + name, folder / name
        if _matches(name, _HIDDEN):
            continue
        if not entry.is_dir():
            yield path, entry
        elif entry.resolve() in parents or _is_foreign(path, entry):
            yield f"{path}/", entry
        else:
            yield from _walk(entry, f"{path}/", parents)


def _is_foreign(path: str, folder: Path) -> bool:
    is_stray_link = folder.is_symlink() and not f"{path}/".startswith(_WHOLE_FOLDERS)
    is_virtual_environment = (folder / "pyvenv.cfg").exists()
    return path in _OTHER_FOLDERS or is_stray_link or is_virtual_environment


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _checked(path: str, file: Path) -> Path:
    if not path.isprintable():  # as are the bytes of a name that is not UTF-8
        raise InputError(f"{printable(str(file))}: the chip cannot store this name; rename it")
    if not file.is_file():
        raise InputError(f"{file}: this is a pipe, a device or a broken link; remove it")
    return file


def _strings_in(sources: Iterable[Path]) -> set[str]:
    """The code's string literals. A name in a comment does not bring a file along."""
    texts = set()
    for source in sources:
        # Running the firmware reports a syntax error better.
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            for node in ast.walk(ast.parse(source.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    texts.add(node.value.removeprefix("./").lstrip("/"))
    return texts


def _is_named(path: str, texts: set[str]) -> bool:
    """By its whole path, or by its end, as in `FOLDER + "/tune.txt"`."""
    parts = path.split("/")
    return any("/".join(parts[start:]) in texts for start in range(len(parts)))


def _clash(path: str, file: Path) -> str | None:
    if path == RECEIPT_FILE or path.partition("/")[0] == "settings":
        return "Edgar's own files lie there; rename it"
    if file.suffix == ".mpy" and file.with_suffix(".py").exists():
        return "the .py beside it is used instead; delete one of them"
    return None
