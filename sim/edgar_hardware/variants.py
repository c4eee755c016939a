"""The ways to build Edgar: one name chooses the sensor, what lies in the plates, and thresholds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from edgar_firmware.config.schema import DEFAULTS, OFF_COUNTS, ON_COUNTS
from edgar_firmware.lesson.rule import RULES, Rule
from edgar_hardware.errors import InputError, match_name
from edgar_hardware.rp2040 import MID_SCALE_COUNTS, SUPPLY_V
from edgar_hardware.sensors import DRV5055A2, DRV5055A3, SS49E, Sensor
from edgar_hardware.supply import REFERENCE_GAIN

DETECTOR_KEYS = ("zero_counts", "on_counts", "off_counts")

_FERRITE_Y30_MT = 380
_NEODYMIUM_N42_MT = 1300


@dataclass(frozen=True)
class Disc:
    diameter_mm: float
    height_mm: float
    remanence_mt: float = 0  # 0 is plain steel


@dataclass(frozen=True)
class BiasMagnet:
    """A magnet in the figure, over the sensor. Steel below the figure strengthens its field."""

    disc: Disc
    above_mm: float  # from the Hall element up to its face

    @property
    def field_mt(self) -> float:
        """At the Hall element, which lies on its axis."""
        radius_mm = self.disc.diameter_mm / 2
        near, far = (
            z_mm / math.hypot(z_mm, radius_mm)
            for z_mm in (self.above_mm, self.above_mm + self.disc.height_mm)
        )
        return self.disc.remanence_mt / 2 * (far - near)


@dataclass(frozen=True)
class Variant:
    name: str
    number: int  # what a dragon stores, so it never changes
    sensor: Sensor
    disc: Disc  # under each burning field
    gap_mm: float  # from the top of the disc to the Hall element
    on_counts: int
    off_counts: int
    offset_mm: float = 8  # how far off centre a child may set him
    tilt_deg: float = 0  # how far he may lean while that far off centre
    needs_calibration: bool = False
    low_ripple: bool = False  # its signal is too small for a regulator that saves power
    bias: BiasMagnet | None = None

    @property
    def senses_steel(self) -> bool:
        return self.bias is not None

    @property
    def rule(self) -> Rule:
        """How the firmware chooses his thresholds."""
        return RULES[self.number]

    @property
    def drift_mt(self) -> float:
        return self.rule.drift_ut / 1000

    @property
    def peak_mt(self) -> float:
        """The strongest signal of a nominal build."""
        return self.on_counts * 1000 / self.rule.on_permille / self.sensor.counts_per_mt

    @property
    def disc_name(self) -> str:
        return "steel disc" if self.senses_steel else "magnet"

    @property
    def rest_mt(self) -> float:
        """The field at the sensor, far from the board."""
        return self.bias.field_mt if self.bias else 0

    @property
    def zero_error_mt(self) -> float:
        """How far a sound, uncalibrated sensor may read from its nominal zero on a Pico."""
        highest_mt = self._rest_level_mt + self.sensor.zero_tolerance_mt
        return highest_mt * REFERENCE_GAIN - self._rest_level_mt

    def awaits_calibration(self, settings: Mapping[str, int | None]) -> bool:
        untouched = all(settings[key] == self.settings[key] for key in DETECTOR_KEYS)
        return bool(settings.get("learn")) or (self.needs_calibration and untouched)

    def noise_mt(self, ripple_mv: float) -> float:
        """Rms, of a sound build at rest. The output has its share of the supply's ripple."""
        share_of_supply = ripple_mv / 1000 / SUPPLY_V
        return math.hypot(self.sensor.noise_mt, share_of_supply * self._rest_level_mt)

    @property
    def _rest_level_mt(self) -> float:
        """The output at rest, counted from 0 V."""
        return MID_SCALE_COUNTS / self.sensor.counts_per_mt + self.rest_mt

    @property
    def settings(self) -> dict[str, int]:
        """What a dragon of this variant stores, until he is calibrated."""
        return {
            "variant": self.number,
            "zero_counts": MID_SCALE_COUNTS + round(self.rest_mt * self.sensor.counts_per_mt),
            "on_counts": self.on_counts,
            "off_counts": self.off_counts,
            "low_ripple": int(self.low_ripple),
        }


REFERENCE = Variant(
    "reference",
    number=0,
    sensor=DRV5055A2,
    disc=Disc(20, 3, _FERRITE_Y30_MT),
    gap_mm=5,
    on_counts=DEFAULTS[ON_COUNTS],
    off_counts=DEFAULTS[OFF_COUNTS],
)
_TABLE = (
    REFERENCE,
    replace(
        REFERENCE,
        name="wide",
        number=1,
        disc=Disc(25, 3, _FERRITE_Y30_MT),
        on_counts=380,
        off_counts=270,
        offset_mm=10,
        tilt_deg=1,
    ),
    replace(
        REFERENCE,
        name="ss49e",
        number=2,
        sensor=SS49E,
        on_counts=91,
        off_counts=57,
        needs_calibration=True,
        low_ripple=True,
    ),
    Variant(
        "steel",
        number=3,
        sensor=DRV5055A3,
        disc=Disc(15, 0.5),
        gap_mm=3,
        on_counts=60,
        off_counts=30,
        needs_calibration=True,
        low_ripple=True,
        bias=BiasMagnet(Disc(20, 1, _NEODYMIUM_N42_MT), above_mm=1.1),
    ),
)
VARIANTS = {variant.name: variant for variant in _TABLE}
DEFAULT_VARIANT = VARIANTS["wide"]  # what the guide builds, and so what the commands assume
VARIANT_NAMES = {variant.number: variant.name for variant in _TABLE}


def variant_named(name: str | None) -> Variant:
    """Without a name, the reference, as scenarios and the API have it."""
    return REFERENCE if name is None else VARIANTS[match_name("variant", name, VARIANTS)]


def variant_of(settings: Mapping[str, int | None]) -> Variant:
    """The variant that these settings name. Those from before variants name the reference."""
    number = settings.get("variant") or REFERENCE.number
    if number not in VARIANT_NAMES:
        raise InputError(
            f"variant {number} is unknown to this version; update drachenhoehle, or store "
            f"one of {', '.join(VARIANTS)} with `edgar settings --variant`"
        )
    return VARIANTS[VARIANT_NAMES[number]]
