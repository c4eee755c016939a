"""Calibrate a modelled build: the trip that `edgar calibrate` asks for, judged by the firmware."""

from dataclasses import replace

import numpy as np

from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.calibration import Calibration
from edgar_hardware.settings import Settings
from edgar_hardware.variants import Variant
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import MagnetField
from edgar_sim.physics.sensor import HallSensor

# With a disc at 0 mm: a rest, a slide over it, and a rest.
_TIMES_MS = (0, 2000, 2600, 5000)
_PLACES_MM = (-76, -76, 76, 76)


def calibrated(build: Build, variant: Variant, seed: int = 0) -> Settings:
    """The zero and thresholds that this build would store, held upright. Raises Refusal."""
    times_ms = np.arange(0, _TIMES_MS[-1], SAMPLE_MS, dtype=float)
    field = MagnetField([(0, 0)], replace(build, tilt_deg=0), seed)
    bz_mt = field.bz_mt(np.interp(times_ms, _TIMES_MS, _PLACES_MM), 0 * times_ms, 0.0)
    calibration = Calibration(variant)
    for counts in HallSensor(build, seed).read(times_ms, bz_mt).tolist():
        if settings := calibration.feed(counts):
            return settings
    raise calibration.unfinished()
