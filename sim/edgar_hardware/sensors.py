"""The linear Hall sensors that Edgar can be built with. Figures are for a supply of 3.3 V."""

from dataclasses import dataclass

from edgar_hardware.rp2040 import ADC_CODES, SUPPLY_V


@dataclass(frozen=True)
class Sensor:
    name: str
    mv_per_mt: float
    sensitivity_tolerance: float  # as a share, either way
    zero_tolerance_mt: float  # from half the supply, either way
    noise_mt: float  # rms, with the ADC's own and on a perfect supply; an estimate
    linear_to_mt: float
    headroom_v: float  # its output stays this far from each rail
    supply_ma: float  # at most
    order: str = ""  # the maker's part number, in the flat TO-92 case

    @property
    def counts_per_mt(self) -> float:
        return self.mv_per_mt / 1000 / SUPPLY_V * ADC_CODES

    @property
    def range_counts(self) -> tuple[int, int]:
        """What the strongest magnets of either pole give."""
        headroom = round(self.headroom_v / SUPPLY_V * ADC_CODES)
        return headroom, ADC_CODES - 1 - headroom


DRV5055A2 = Sensor(
    "DRV5055A2",
    mv_per_mt=30,
    sensitivity_tolerance=0.05,
    zero_tolerance_mt=2,
    noise_mt=0.15,
    order="TI DRV5055A2QLPG",
    linear_to_mt=44,
    headroom_v=0.2,
    supply_ma=4,
)
DRV5055A3 = Sensor(
    "DRV5055A3",
    mv_per_mt=15,
    sensitivity_tolerance=0.05,
    zero_tolerance_mt=4,
    noise_mt=0.2,
    order="TI DRV5055A3QLPG",
    linear_to_mt=88,
    headroom_v=0.2,
    supply_ma=4,
)
# Its data sheet is for 5 V. These figures are scaled from there, and not confirmed.
SS49E = Sensor(
    "SS49E",
    mv_per_mt=9.2,
    sensitivity_tolerance=0.285,
    zero_tolerance_mt=18,
    noise_mt=0.3,
    order="Honeywell SS49E",
    linear_to_mt=65,
    headroom_v=0.66,
    supply_ma=6,
)
