"""Today's speed and the latest release's, by one script that runs on either tree in turn."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

from tests.bench.host import moving_steps
from tests.released.frozen import LATEST
from tests.support.runtime import runtime_path

_ROOT = Path(__file__).parents[2]
_ROUNDS = 3
# It uses only what the release's manual shows. Times are the processor's, which other work on the
# machine disturbs least.
_SCRIPT = """
import json, os, subprocess, sys, time
from edgar_host import open_dragon

def pace(target, steps):
    began_s = time.process_time()
    with open_dragon(target) as dragon:
        dragon.switch_on()
        for step in steps[1:]:
            dragon.slide(*step["slide"]) if "slide" in step else dragon.place(step["place"])
        assert dragon.times_ms("magnet_found")
        return dragon.now_ms / 1000 / (time.process_time() - began_s)

def command_s(argument):
    began = os.times()
    subprocess.run([sys.executable, "-m", "edgar_host", argument], check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(began[2:4])

figures = {target: pace(target, steps) for target, steps in json.load(sys.stdin).items()}
print(json.dumps(figures | {argument: command_s(argument) for argument in ("--help", "run")}))
"""


def _figures(tree):
    folders = [tree / name for name in ("firmware/lib", "firmware/rig/lib", "sim", "host")]
    env = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "EDGAR_RUNTIME": str(runtime_path())}
    steps = json.dumps({"model": moving_steps(360), "chip": moving_steps(3)})
    command = [sys.executable, "-c", _SCRIPT]
    return json.loads(subprocess.check_output(command, input=steps.encode(), env=os.environ | env))


def paces():
    """For today and the release: times real time by target, and seconds by command. The best."""
    archive = subprocess.check_output(["git", "archive", LATEST.name], cwd=_ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        rounds = [(_figures(_ROOT), _figures(Path(folder))) for _ in range(_ROUNDS)]
    best = {"model": max, "chip": max, "--help": min, "run": min}
    return [
        {key: choose(each[key] for each in tree) for key, choose in best.items()}
        for tree in zip(*rounds, strict=True)
    ]
