"""The physical make-up of one dragon and its plates."""

from dataclasses import dataclass

from edgar_hardware.errors import InputError
from edgar_hardware.sensors import Sensor
from edgar_hardware.variants import REFERENCE, BiasMagnet, Variant

POLARITIES = ("north", "south", "mixed")

LEAST_GAP_MM = 0.5

# What can be simulated at all, as (lowest, highest).
_RANGES: dict[str, tuple[float, float]] = {
    "diameter_mm": (1, 100),
    "height_mm": (0.1, 50),
    "remanence_mt": (1, 2000),
    "gap_mm": (LEAST_GAP_MM, 100),
    "tilt_deg": (0, 45),
}
# One layer of cells is too coarse for steel that is wider, thicker or nearer.
_STEEL_RANGES = _RANGES | {"diameter_mm": (5, 30), "height_mm": (0.1, 2), "gap_mm": (1, 100)}


def ranges(variant: Variant) -> dict[str, tuple[float, float]]:
    return _STEEL_RANGES if variant.senses_steel else _RANGES


def check_range(value: float, allowed: tuple[float, float]) -> None:
    lowest, highest = allowed
    if not lowest <= value <= highest:
        raise InputError(f"{value:g} is out of range; use a number from {lowest:g} to {highest:g}")


@dataclass(frozen=True)
class Build:
    """The defaults are the reference build, upright and on a perfect supply."""

    diameter_mm: float = REFERENCE.disc.diameter_mm
    height_mm: float = REFERENCE.disc.height_mm
    remanence_mt: float = REFERENCE.disc.remanence_mt  # over steel, that of the bias magnet
    gap_mm: float = REFERENCE.gap_mm  # from the disc's top to the Hall element
    zero_mt: float = 0
    noise_mt: float = REFERENCE.sensor.noise_mt  # rms
    sensitivity: float = 1  # as a share of the nominal one
    polarity: str = "north"  # the pole that faces up
    sensor: Sensor = REFERENCE.sensor
    bias: BiasMagnet | None = None  # with one, the discs are steel
    tilt_deg: float = 0
    ripple_mv: float = 0  # rms, on the sensor's supply
    adc_gain: float = 1  # what the ADC reads, as a share of the sensor's output

    @classmethod
    def of(cls, variant: Variant) -> "Build":
        disc, bias = variant.disc, variant.bias
        return cls(
            disc.diameter_mm,
            disc.height_mm,
            (bias.disc if bias else disc).remanence_mt,
            variant.gap_mm,
            noise_mt=variant.sensor.noise_mt,
            sensor=variant.sensor,
            bias=bias,
        )

    @property
    def rest_mt(self) -> float:
        """The field at the sensor, far from the board."""
        bias = self.bias
        return bias.field_mt * self.remanence_mt / bias.disc.remanence_mt if bias else 0
