"""The sound of a run, as a WAV file."""

import os
import wave
from pathlib import Path

from edgar_hardware.firmware_folder import WAV_TRAILER
from edgar_host.testing.exports.recording import Recording
from edgar_sim.harness.audio import RATE_HZ


def write_wav(recording: Recording, path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        for second in recording.probe.audio(recording.report.duration_ms):
            file.writeframesraw((second * 32_767).astype("<i2").tobytes())
    with path.open("r+b") as raw:  # name its maker, so that it is not taken for a fork's data
        length = raw.seek(0, os.SEEK_END) + raw.write(WAV_TRAILER)
        raw.seek(4)
        raw.write((length - 8).to_bytes(4, "little"))
