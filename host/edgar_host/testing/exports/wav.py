"""The sound of a run, as a WAV file."""

import wave
from pathlib import Path

from edgar_host.testing.exports.recording import Recording
from edgar_sim.harness.audio import RATE_HZ


def write_wav(recording: Recording, path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        for second in recording.probe.audio(recording.report.duration_ms):
            file.writeframesraw((second * 32_767).astype("<i2").tobytes())
