"""The commands work with the lowest version of each library that pyproject.toml allows."""

import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
import soundfile

from tests.support.runtime import runtime_path
from tests.support.tiers import unavailable

LOWEST = Path(__file__).parents[2] / ".venv" / "lowest"
EDGAR = LOWEST / "bin" / "edgar"

pytestmark = pytest.mark.soak_only


@pytest.fixture(autouse=True)
def _installed():
    if not (LOWEST / "installed").exists():
        unavailable("run `make .venv/lowest/installed`, with a Python that those versions support")


@pytest.mark.parametrize(
    "words",
    [
        "run --help",
        "run --roar roar.mp3 --plot a.png --vcd a.vcd --wav a.wav --junit a.xml --record a.csv",
        "run --target chip --runtime {runtime}",
        "replay windows.csv",
        "games --count 1",
        "margin --passes 20",
        "pack -o a.zip --runtime {runtime}",
    ],
)
def test_a_command_works(tmp_path, words):
    soundfile.write(tmp_path / "roar.mp3", 0.3 * np.sin(np.arange(44_100) / 16), 44_100)
    (tmp_path / "windows.csv").write_text("t_ms;adc;Größe\n0;2048\n2,5;2049\n", encoding="cp1252")
    command = [EDGAR, *(word.format(runtime=runtime_path()) for word in words.split())]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr


def test_the_table_is_served(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGAR_SAVED_ROUND", str(tmp_path / "round.json"))
    command = [EDGAR, "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            words = (word for line in server.stdout for word in line.split())
            address = next(word for word in words if word.startswith("http://"))
            assert b"<html" in build_opener(ProxyHandler({})).open(address, timeout=30).read()
        finally:
            server.terminate()
