"""What a maker chooses, and the measures around the sensor that follow from it."""

from dataclasses import dataclass

from edgar_hardware.variants import Variant
from edgar_workshop.body.sizes import SENSOR
from edgar_workshop.body.solids import Span
from edgar_workshop.stack import HALL_DEPTH_MM, SOLE_MM

GLUE_MM = 0.1  # the least on each side of a glued joint
GLUE_END_MM = 0.4  # a socket is this much deeper than its key


@dataclass(frozen=True)
class Design:
    variant: Variant
    play_mm: float = 0.2  # on each side of a fit
    sole_mm: float = SOLE_MM

    @property
    def glue_mm(self) -> float:
        return max(self.play_mm, GLUE_MM)

    @property
    def magnet_radius_mm(self) -> float:
        return self.variant.bias.disc.diameter_mm / 2 if self.variant.bias else 0

    @property
    def magnet_z(self) -> Span:
        """Without a bias magnet, a span of no height just above the sensor."""
        if not (bias := self.variant.bias):
            top = self.sole_mm + SENSOR.height_mm + 0.08
            return top, top
        face = self.sole_mm + HALL_DEPTH_MM + bias.above_mm
        return face, face + bias.disc.height_mm + 0.1

    @property
    def sensor_legs_mm(self) -> float:
        """What they are cut to. They must reach out from under a bias magnet."""
        return 13.5 if self.variant.bias else 12

    @property
    def shaft_y(self) -> Span:
        """The sensor's legs point to his right. Their joints and C2 lie here, beside any magnet."""
        if self.variant.bias:
            return -self.magnet_radius_mm - 8.1, -self.magnet_radius_mm - 1.4
        return -3.7, 0.4
