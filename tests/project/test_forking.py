"""docs/change/forking.md, followed from top to bottom, with an emulated board for the real one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.emulated import emulated_dragon
from tests.support.examples import apply_diff
from tests.support.runtime import runtime_path

pytestmark = [pytest.mark.chip, pytest.mark.slow]

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?:as `([\w./-]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
MODULES = {"edgar": "edgar_host", "pytest": "pytest", "coverage": "coverage", "mypy": "mypy"}


def run_line(line, folder):
    program, *words = shlex.split(line)
    command = [sys.executable, "-m", MODULES[program]] if program in MODULES else [program]
    env = {**os.environ, "EDGAR_RUNTIME": str(runtime_path())}
    done = subprocess.run(
        [*command, *words], cwd=folder, env=env, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def run_lines(lines, folder):
    if not lines[0].startswith("edgar flash"):
        return [run_line(line, folder) for line in lines]
    with emulated_dragon() as board:
        flash, test = lines
        on_board = f"{flash} --port {board.port}", test.replace(" usb", f"={board.port}")
        return [run_line(line, folder) for line in on_board]


def test_the_eye_glows_from_first_edit_to_junit_file(tmp_path):
    shutil.copytree(ROOT / "firmware", tmp_path / "firmware")
    (tmp_path / "typings").symlink_to(ROOT / ".venv/typings")  # `make lint` installs them
    said = []
    for name, language, text in BLOCK.findall((ROOT / "docs/change/forking.md").read_text("utf-8")):
        if name:
            (tmp_path / name).write_text(text)
        elif language == "diff":
            apply_diff(text, tmp_path / "my-dragon")
        elif language == "sh":
            said += run_lines(text.splitlines(), tmp_path)
    _, story, _, _, on_board, _, _, coverage = said
    assert "| found" in story
    assert " 1 passed in " in on_board  # and so with no warning
    assert re.search(r"my-dragon/lib/edgar_firmware/play/flame\.py +\d+ +\d+ +[5-9]\d%", coverage)
    for file, tests in (("eye.xml", "1"), ("report.xml", "2")):
        counts = ElementTree.parse(tmp_path / file).find("testsuite").attrib
        assert [counts[key] for key in ("tests", "failures", "skipped")] == [tests, "0", "0"]
    (tmp_path / "my-dragon/lib/late.py").write_text("import time\ntime.monotonic()\n")
    with pytest.raises(AssertionError, match='no attribute "monotonic"'):
        run_line("mypy", tmp_path)
