"""Firmware other than the installed one."""

import shutil
import textwrap
from dataclasses import replace
from pathlib import Path

from edgar_hardware.firmware import load_firmware

_FIRMWARE = Path(__file__).parents[2] / "firmware"

# Edits for `fork`. Both run inside a sample.
_FOUND, _LOST = (
    "            self._voice.play(voice.FIRE)\n",
    "            self._voice.cancel_roar()\n",
)
PRINTS_FOUND = ("play/dragon.py", _FOUND, f'{_FOUND}            print("found")\n')


def on_leaving(line):
    return "play/dragon.py", _LOST, f"            {line}\n{_LOST}"


CRASHES_ON_LEAVING = on_leaving("1 // 0")


def fork(folder, *edits):
    """A copy of firmware/ in `folder`. Each edit is (file in the package, old text, new text)."""
    shutil.copytree(_FIRMWARE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        file = folder / "lib" / "edgar_firmware" / name
        assert file.read_text().count(old) == 1, f"{old!r} is not once in {name}"
        file.write_text(file.read_text().replace(old, new))
    return folder


def program(folder, code):
    """A firmware that is only this main.py."""
    folder.mkdir(exist_ok=True)
    (folder / "main.py").write_text(textwrap.dedent(code), encoding="utf-8")
    return folder


def pretend_installed(monkeypatch, sources):
    firmware = replace(load_firmware(), sources=sources)
    monkeypatch.setattr("edgar_hardware.firmware._installed", lambda: firmware)
