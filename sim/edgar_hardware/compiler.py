"""MicroPython's own compiler."""

import subprocess
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import mpy_cross

from edgar_hardware.errors import InputError
from edgar_hardware.firmware import load_firmware


@cache
def compile_module(path: str, source: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "module.py"), Path(folder, "module.mpy")
        given.write_bytes(source)
        # -s keeps the scratch folder's name out of the output, so that builds repeat exactly.
        arguments = ("-march=armv6m", "-s", path.removeprefix("lib/"), "-o", str(made), str(given))
        compiler = mpy_cross.run(*arguments, stderr=subprocess.PIPE, text=True)
        _, stderr = compiler.communicate()
        if compiler.returncode:
            complaint = stderr.replace(str(given), path)
            raise InputError(f"firmware/{path}: MicroPython cannot compile it:\n{complaint}")
        return made.read_bytes()


def check_compiles(sources: Mapping[str, bytes]) -> None:
    """Files that are as installed are spared, since `make lint` has compiled those."""
    installed = load_firmware().sources
    for path, source in sources.items():
        if source != installed.get(path):
            compile_module(path, source)
