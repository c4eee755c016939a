"""Twelve bugs that a fork might have, and the manual's own tests against each."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from edgar_hardware.firmware import load_firmware
from tests.support.emulated import emulated, emulated_dragon
from tests.support.rigs import wired_rig
from tests.support.runtime import runtime_path

DOCS = Path(__file__).parents[2] / "docs/test"
TARGETS = ("model", "chip", "PORT", "rig:PORT")


class Bug(NamedTuple):
    edit: tuple[str, str, str]  # for `fork`
    clue: str  # a pattern that the report of a target which catches it must hold


def _before(file, line, *added):
    indent = line[: len(line) - len(line.lstrip())]
    return file, line, "".join(f"{indent}{each}\n" for each in added) + line


_FLICKER = "        self._noise = (self._noise * 75 + 74) % 65537\n"
_READ = "        return self._adc.read_u16() >> 4\n"
BUGS = {
    "Only one pole is seen": Bug(
        ("play/detector.py", "max(zero - on_counts + 1, LOWEST_COUNTS)", "LOWEST_COUNTS"),
        "'polarity': 'south'|does not react to a magnet",
    ),
    "The flame is never released": Bug(
        ("play/dragon.py", "            self._flame.release()\n", ""), r"assert not True"
    ),
    "The LED's driver computes 256 floats at each change": Bug(
        _before(
            "drivers.py",
            "        self._pwm.duty_u16(duty)\n",
            "_gamma = [(level / 255) ** 2.2 for level in range(256)]",
        ),
        r"the flame came [\d.]+ ms after",
    ),
    "Each note sleeps for 10 ms": Bug(
        _before("drivers.py", "            self._pwm.wanted_hz = hz\n", "time.sleep_ms(10)"),
        r"there was none for 1\d\.\d ms|the flame came",
    ),
    "Each reading is added to a list": Bug(
        _before("drivers.py", _READ, 'self.log = getattr(self, "log", [])', "self.log.append(0)"),
        r"holds \d+ bytes more",
    ),
    "Each flicker is added to a list": Bug(
        _before(
            "play/flame.py",
            _FLICKER,
            'self.log = getattr(self, "log", [])',
            "self.log.append([self._noise, self._age_ms, self._left_ms] * 8)",
        ),
        r"holds \d+ bytes more",
    ),
    "A print uses `str.zfill`": Bug(
        _before(
            "play/dragon.py",
            "            self._voice.cancel_roar()\n",
            "print(str(self.counts).zfill(4))",
        ),
        "no attribute 'zfill'|crashed or hung",
    ),
    "A private `const` is imported": Bug(
        ("power.py", "import SENSOR_SETTLE_MS", "import _FLAME_HZ, SENSOR_SETTLE_MS"),
        "ImportError.*_FLAME_HZ|self-check failed",
    ),
    "The flame is on GP14": Bug(
        ("drivers.py", "Pwm(settings[pin],", "Pwm(14,"),
        "assert dragon.fire|does not light it on that pin",
    ),
    "The sensor's supply is switched the wrong way": Bug(
        ("drivers.py", "self._gate.value(0)", "self._gate.value(1)"),
        "sensor_fault|does not power the sensor",
    ),
    "He never wakes": Bug(
        ("power.py", "if dragon.should_wake(first):", "if False:"), r"(?s)assert dragon.fire.*sleep"
    ),
    "The watchdog is not fed in sleep": Bug(
        ("app.py", "sampler.is_healthy():", "sampler.is_healthy() and self.sampler.running:"),
        "until its watchdog ran out",
    ),
}  # fmt: skip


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
