"""A long run on real MicroPython with its heap locked, against CPython."""

import subprocess
from pathlib import Path
from random import Random

import mpy_cross
import numpy as np
import pytest

from edgar_host.device.image.bundle import firmware_bundle
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.model.boot import BOOT_DELAY_MS
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics.build import Build
from tests.support.tiers import count, program

MINUTES = count(15, 60)
RUN_MS = MINUTES * 60_000


@pytest.fixture(scope="module")
def probe():
    """Play on the model, with a broken wire now and then, and one pause with sleep."""
    cave, rng, probe = load_cave(), Random(0), Probe(record=True)
    scene = Scene(
        ModelTarget(probe), cave.magnets_mm(cave.arrangements()[0]), Build(polarity="mixed")
    )
    scene.target.switch(True)
    field, moves = "start", 0
    while scene.now_ms < RUN_MS:
        moves += 1
        walk = rng.choice(cave.walks("light", field, 3))
        field = walk[-1]
        scene.set_fault("sensor-open" if moves % 50 == 0 else "none")
        scene.push([cave.fields[name].at_mm for name in walk], rng.uniform(50, 1000))
        scene.wait(660_000 if moves == 100 else rng.uniform(0, 1500))
    scene.wait(1000)
    return probe


@pytest.mark.interpreter
def test_it_gives_cpythons_events_and_its_free_memory_stays_level(probe, tmp_path):
    micropython = program("micropython")
    for path, content in firmware_bundle().items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    np.concatenate(probe.signal).astype("<u2").tofile(tmp_path / "signal")

    harness = Path(__file__).with_name("harness.py")
    assert mpy_cross.run(str(harness), "-o", str(tmp_path / "harness.mpy")).wait() == 0
    arguments = ["-m", "harness", "lib", "signal", str(BOOT_DELAY_MS)]
    result = subprocess.run(
        [micropython, "-X", "heapsize=128K", *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stdout[-500:]

    lines = [(name, int(number)) for name, number in map(str.split, result.stdout.splitlines())]
    events = [(name, t_ms) for name, t_ms in lines if name != "free" and t_ms < RUN_MS]
    expected = [
        (event.event, event.t_ms)
        for event in probe.timeline()
        if not event.event.startswith(("flame_", "sound_")) and event.t_ms < RUN_MS
    ]
    assert {"magnet_found", "sensor_fault", "sleep", "wake"} <= {name for name, _ in events}
    assert events == expected
    free_bytes = [number for name, number in lines if name == "free"]
    assert len(free_bytes) == MINUTES
    assert len(set(free_bytes)) == 1, free_bytes
