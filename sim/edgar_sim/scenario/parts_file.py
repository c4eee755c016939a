"""Load the simulated parts that edgar.toml names."""

import runpy
import sys
import traceback
from pathlib import Path

from edgar_hardware.errors import InputError, match_name, quoted
from edgar_sim.harness.buses import Part

_BASES = "edgar_sim.parts"


def part_classes(names: object, folder: Path) -> list[type[Part]]:
    if not isinstance(names, list):
        raise InputError(f'{quoted(names)} is no list; write as in ["tests/parts.py:Display"]')
    return [_part_class(name, folder) for name in names]


def _part_class(name: object, folder: Path) -> type[Part]:
    file_name, _, class_name = str(name).replace("\\", "/").rpartition(":")
    if not isinstance(name, str) or not file_name.strip():
        raise InputError(f'{quoted(name)} is no FILE:CLASS; write as in "tests/parts.py:Display"')
    file = folder / file_name.strip()
    if not file.is_file():
        raise InputError(f"there is no file {quoted(file_name)} in {folder}; correct its path")
    classes = {
        key: value
        for key, value in _run(file).items()
        if isinstance(value, type) and issubclass(value, Part) and value.__module__ != _BASES
    }
    if not classes:
        raise InputError(f"{file_name} defines no I2CPart, SPIPart or UARTPart; subclass one")
    chosen = classes[match_name("part", class_name, classes)]
    try:
        chosen()
    except Exception as error:
        raise InputError(f"{name}: {chosen.__name__}() fails ({error}); correct it") from None
    return chosen


def _run(file: Path) -> dict[str, object]:
    """As a script, so that it can import the files beside it."""
    sys.path.insert(0, str(file.parent))
    try:
        return runpy.run_path(str(file))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        raise InputError(
            f"{file}{''.join(lines[-1:])}: it does not run on this computer "
            f"({type(error).__name__}: {error}); correct it"
        ) from None
    finally:
        sys.path.remove(str(file.parent))
