"""MicroPython's own compiler."""

import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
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
    """Spares what `make lint` has compiled, and folders that nothing imports, such as tools/."""
    installed = load_firmware().sources
    changed = {path: source for path, source in sources.items() if source != installed.get(path)}
    used_folders = {"lib", *imported_names(changed.values())}
    for path, source in changed.items():
        if "/" not in path or path.partition("/")[0] in used_folders:
            compile_module(path, source)


def imported_names(sources: Iterable[bytes]) -> set[str]:
    """Every name in the sources' import statements: a superset of the imported modules."""
    text = b"\n".join(sources).decode(errors="replace")
    statements = re.findall(r"\bfrom (\w+)[\w.]* import\b|\bimport ([\w., ]+)", text)
    return {word for module, names in statements for word in re.findall(r"\w+", module or names)}
