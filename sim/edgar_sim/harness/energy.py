"""Estimate the energy drawn from the cells, from what the firmware really switches on."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from edgar_hardware.circuits.dragon import FLAME_MA, PIEZO_FARADS
from edgar_hardware.rp2040 import SUPPLY_V
from edgar_hardware.sensors import Sensor

USABLE_MWH = 1900  # two alkaline AAA cells

_REGULATOR_EFFICIENCY = 0.85
_MW_PER_MA = SUPPLY_V / _REGULATOR_EFFICIENCY
# Where a published current is a range, its upper end.
LIGHTSLEEP_MW = 1.5 * 5
LIGHTSLEEP_WITH_USB_MW = 3.5 * 5  # once a computer has been attached, until the next reset
FLAME_MW = FLAME_MA * _MW_PER_MA  # at full duty
WARNING_LED_MW = 3 * _MW_PER_MA
PIEZO_MW_PER_HZ = 1000 * PIEZO_FARADS * SUPPLY_V * _MW_PER_MA  # charged once a period
# A PAM8302A module on VSYS. While it is off, its pull-up feeds the pin that holds it so.
AMPLIFIER_ON_MW, AMPLIFIER_OFF_MW = 4 * 3.0, 0.8
_SPEAKER_SWING_V = 3.0  # from peak to peak, for the pin's whole swing
_SPEAKER_OHMS = 8
_AMPLIFIER_EFFICIENCY = 0.8


def speaker_mw(variance: float) -> float:
    """For the variance of the pin's level, from 0 to 1, at audible frequencies."""
    return 1000 * _SPEAKER_SWING_V**2 * variance / _SPEAKER_OHMS / _AMPLIFIER_EFFICIENCY


def sensor_mw(sensor: Sensor) -> float:
    return sensor.supply_ma * _MW_PER_MA


def core_mw(clock_hz: int) -> float:
    """Published at 3 V: 6 mA at 10 MHz, 29.5 mA at 125 MHz. Waiting counts as busy."""
    return 3 * (6 + (29.5 - 6) * (clock_hz / 1e6 - 10) / (125 - 10))


def _second_opinion_mw(power_mw: float) -> float:
    """The core's power by another source, which measured at 5 V (cpottle9/RP2-PowerControl)."""
    ours_mw = LIGHTSLEEP_MW, *(core_mw(mhz * 1_000_000) for mhz in (18, 64, 125))
    return float(np.interp(power_mw, ours_mw, [5 * ma for ma in (1.29, 7.45, 13.0, 18.8)]))


@dataclass(frozen=True)
class Energy:
    used_mwh: float
    on_ms: float
    disputed_mwh: float = 0  # what the second source for the core would add

    @property
    def mean_mw(self) -> float:
        return self.used_mwh * 3_600_000 / self.on_ms

    @property
    def battery_hours(self) -> float:
        """Battery life at this mean power."""
        return USABLE_MWH / self.mean_mw

    @property
    def battery_hours_range(self) -> tuple[float, float]:
        """By the two sources, the shorter first."""
        other_hours = self.battery_hours * self.used_mwh / (self.used_mwh + self.disputed_mwh)
        return min(self.battery_hours, other_hours), max(self.battery_hours, other_hours)


class Meter:
    def __init__(self) -> None:
        self._loads_mw: dict[str, float] = {}
        self._total_mw = 0.0
        self._since_ms = 0
        self._used_mw_ms = 0.0
        self._on_ms = 0
        self._ms_by_core_mw: dict[float, int] = defaultdict(int)

    def set_load(self, name: str, power_mw: float, now_ms: int) -> None:
        if now_ms != self._since_ms:
            self._account(now_ms)
        self._total_mw += power_mw - self._loads_mw.get(name, 0.0)
        self._loads_mw[name] = power_mw

    def add(self, power_mw: float, duration_ms: float) -> None:
        self._used_mw_ms += power_mw * duration_ms

    def power_off(self, now_ms: int) -> None:
        self._account(now_ms)
        self._loads_mw.clear()
        self._total_mw = 0.0

    def reading(self, now_ms: int) -> Energy:
        self._account(now_ms)
        disputed_mw_ms = sum(
            (_second_opinion_mw(mw) - mw) * ms for mw, ms in self._ms_by_core_mw.items() if mw
        )
        return Energy(self._used_mw_ms / 3_600_000, self._on_ms, disputed_mw_ms / 3_600_000)

    def _account(self, now_ms: int) -> None:
        if self._loads_mw:
            self._used_mw_ms += self._total_mw * (now_ms - self._since_ms)
            self._on_ms += now_ms - self._since_ms
            self._ms_by_core_mw[self._loads_mw.get("core", 0)] += now_ms - self._since_ms
        self._since_ms = now_ms
