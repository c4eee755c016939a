"""The Hall sensor, its wire, and the RP2040's ADC."""

import numpy as np
from numpy.typing import NDArray

from edgar_hardware.boards import VSYS_DIVIDER
from edgar_hardware.rp2040 import ADC_CODES, SUPPLY_V
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import Floats

Counts = NDArray[np.uint16]

FAULTS = ("none", "sensor-open", "sensor-short")

_WIDE_CODES = [512, 1536, 2560, 3584]  # erratum RP2040-E11
_WIDE_BY_COUNTS = 9
_TABLE_STEPS = 8 * ADC_CODES


def _adc_table() -> Counts:
    widths = np.ones(ADC_CODES)
    widths[_WIDE_CODES] += _WIDE_BY_COUNTS
    upper_edges = np.cumsum(widths) / widths.sum()
    levels = (np.arange(_TABLE_STEPS + 1) + 0.5) / _TABLE_STEPS
    return np.searchsorted(upper_edges[:-1], levels).astype(np.uint16)


_ADC_TABLE = _adc_table()


def adc_counts(volts: Floats, gain: float = 1) -> Counts:
    steps = volts * (gain * _TABLE_STEPS / SUPPLY_V)
    return _ADC_TABLE.take(steps.astype(np.intp), mode="clip")


def counts_of(volts: float) -> int:
    return int(adc_counts(np.array([volts]))[0])


def vsys_counts(vsys_v: float) -> int:
    """The ADC counts for this VSYS, through the Pico's divider."""
    return counts_of(vsys_v / VSYS_DIVIDER)


class HallSensor:
    def __init__(self, build: Build, seed: int) -> None:
        self.zero_mt = build.zero_mt
        self.noise_mt = build.noise_mt
        self._nominal_v_per_mt = build.sensor.mv_per_mt / 1000
        self._volts_per_mt = self._nominal_v_per_mt * build.sensitivity
        self._rest_mt = build.rest_mt
        self._ripple_share = build.ripple_mv / 1000 / SUPPLY_V
        self._adc_gain = build.adc_gain
        self._headroom_v = build.sensor.headroom_v
        self._rng = np.random.default_rng(seed)
        self._fault = "none"

    def set_fault(self, fault: str) -> None:
        self._fault = fault

    def read(self, times_ms: Floats, bz_mt: float | Floats) -> Counts:
        # Noise is drawn in a fault too, so that a fault does not change the noise after it.
        noise = self._rng.standard_normal(len(times_ms))
        if self._fault == "sensor-open":
            volts = np.zeros(len(times_ms))  # R2 pulls the pin down within microseconds
        elif self._fault == "sensor-short":
            volts = np.full(len(times_ms), SUPPLY_V)
        else:
            volts = self._output_v(bz_mt, noise)
        return adc_counts(volts, self._adc_gain)

    def _output_v(self, bz_mt: float | Floats, noise: Floats) -> Floats:
        """The output in volts, computed in place in `noise`, which is standard normal."""
        zero_v = SUPPLY_V / 2 + self._nominal_v_per_mt * self.zero_mt
        level_v = zero_v + self._volts_per_mt * self._rest_mt + self._volts_per_mt * bz_mt
        own_v = self._nominal_v_per_mt * self.noise_mt
        # The output is a share of the supply, and has that share of its ripple. The ADC's
        # reference is filtered, so nothing cancels.
        noise *= np.hypot(own_v, self._ripple_share * level_v) if self._ripple_share else own_v
        noise += level_v
        np.maximum(noise, self._headroom_v, out=noise)
        return np.minimum(noise, SUPPLY_V - self._headroom_v, out=noise)
