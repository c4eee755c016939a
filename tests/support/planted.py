"""Bugs that a fork might have, and the manual's own tests against each."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from edgar_hardware.firmware import load_firmware
from tests.support.emulated import emulated, emulated_dragon
from tests.support.forks import on_flame, on_leaving, on_reading, wrapped
from tests.support.mutants import (
    BROKEN_DETECTORS,
    FLAME_ON_GP14,
    NEVER_DARK,
    NEVER_WAKES,
)
from tests.support.rigs import wired_rig
from tests.support.runtime import runtime_path

DOCS = Path(__file__).parents[2] / "docs/test"
TARGETS = ("model", "chip", "PORT", "rig:PORT")


class Bug(NamedTuple):
    changes: list  # for `fork`
    clue: str  # a pattern that the report of a target which catches it must hold


LEAKS_WITH_EACH_FLICKER = "log = []\n" + on_flame("log.append([duty] * 24)")
BUGS = {
    "Only one pole is seen": Bug(
        [BROKEN_DETECTORS["blind to south poles"]],
        "'polarity': 'south'|does not react to a magnet",
    ),
    "The flame is never released": Bug([NEVER_DARK], r"assert not True"),
    "The LED's driver computes 256 floats at each change": Bug(
        [on_flame("gamma = [(level / 255) ** 2.2 for level in range(256)]")],
        r"the flame came [\d.]+ ms after|assert dragon.fire",
    ),
    "The LED's driver waits 30 ms before it lights": Bug(
        [on_flame("time.sleep_ms(30 if duty and not self.duty() else 0)")], "the flame came"
    ),
    "Each reading is added to a list": Bug(
        ["log = []", on_reading("log.append(0)")], r"holds \d+ bytes more"
    ),
    "Each flicker is added to a list": Bug([LEAKS_WITH_EACH_FLICKER], r"holds \d+ bytes more"),
    "A print uses `str.zfill`": Bug(
        [on_leaving("print(str(code).zfill(4))")], "no attribute 'zfill'|crashed or hung"
    ),
    "A private `const` is imported": Bug(
        [
            {"lib/tuning.py": "from micropython import const\n_FLAME_HZ = const(2000)\n"},
            "from tuning import _FLAME_HZ",
        ],
        "ImportError.*_FLAME_HZ|self-check failed",
    ),
    "The flame is on GP14": Bug(
        [FLAME_ON_GP14], "assert dragon.fire|does not light it on that pin"
    ),
    "He never wakes": Bug([NEVER_WAKES], r"(?s)assert dragon.fire.*sleep"),
    "The sensor's driver hangs as he falls asleep": Bug(
        [wrapped("drivers.HallSensor.power_down", "self", "while True: pass")],
        "until its watchdog ran out",
    ),
}


def save_examples(page, folder):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    files = [folder / f"test_{page.stem}_{number}.py" for number in range(len(blocks))]
    for file, block in zip(files, blocks, strict=True):
        file.write_text(block, encoding="utf-8")
    return files


def run_strict(files, *options):
    command = [sys.executable, "-m", "pytest", "-x", "--edgar-strict", *files, *options]
    return subprocess.run(command, cwd=files[0].parent, capture_output=True, text=True, timeout=900)


@contextmanager
def _opened(target, firmware):
    if target == "PORT":
        with emulated_dragon(firmware=firmware) as board:
            yield board.port
    elif target == "rig:PORT":
        with emulated(wired_rig(load_firmware(firmware))) as board:
            yield f"rig:{board.port}"
    else:
        yield target


def run_the_manuals_tests(target, firmware, monkeypatch):
    """The property tests take their hundreds of dragons from the model only."""
    if target != "model":
        monkeypatch.setenv("EDGAR_RUNTIME", str(runtime_path()))
    pages = ["README.md", *["properties.md"] * (target == "model")]
    files = [file for page in pages for file in save_examples(DOCS / page, firmware.parent)]
    with _opened(target, firmware) as name:
        return run_strict(files, f"--edgar-target={name}", f"--edgar-firmware={firmware}")
