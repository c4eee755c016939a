"""The layers of card between a variant's discs and its sensor, for both figures."""

from dataclasses import dataclass
from typing import NamedTuple

from edgar_hardware.variants import Variant

CARD_MM = 0.5
THIN_MM = 1  # the two sorts of greyboard
THICK_MM = 1.5
PRINT_MM = 0.2  # a sheet of paper and its glue
SOLE_MM = THIN_MM + PRINT_MM  # under the sensor, be it paper or plastic
HALL_DEPTH_MM = 0.5  # from the sensor's marked face to its Hall element


class Layer(NamedTuple):
    name: str
    thickness_mm: float


@dataclass(frozen=True)
class Stack:
    board_mm: float
    lid_mm: float  # steel discs need no lid to seal them in
    core_mm: float  # as thick as the discs
    sole_mm: float = SOLE_MM

    @classmethod
    def of(cls, variant: Variant, printed_plates: bool = False) -> "Stack":
        board_mm, lid_mm = (CARD_MM, 0.0) if variant.senses_steel else (THICK_MM, THIN_MM)
        if printed_plates and not lid_mm:  # their top needs two layers, which the board gives up
            board_mm, lid_mm = board_mm - PRINT_MM, PRINT_MM
        return cls(board_mm, lid_mm, variant.disc.height_mm)

    @property
    def below(self) -> tuple[Layer, ...]:
        """The layers from the table up to the top of the discs."""
        return (
            Layer("Tray's floor", THICK_MM + PRINT_MM),
            Layer("Plate's floor", THIN_MM),
            Layer("Plate's core, with the disc flush", self.core_mm + PRINT_MM),
        )

    @property
    def above(self) -> tuple[Layer, ...]:
        """The layers from the top of the discs up to Edgar."""
        lid = "Plate's lid and its cover" if self.lid_mm else "Plate's cover"
        return (
            Layer(lid, self.lid_mm + PRINT_MM),
            Layer("Air, where card is not flat", 0.2),
            Layer("Board and its two prints", self.board_mm + 2 * PRINT_MM),
        )

    @property
    def gap_layers(self) -> tuple[Layer, ...]:
        sensor = Layer("Sensor, from marked face to Hall element", HALL_DEPTH_MM)
        return (*self.above, Layer("Edgar's base, under the sensor", self.sole_mm), sensor)

    @property
    def gap_mm(self) -> float:
        return round(sum(layer.thickness_mm for layer in self.gap_layers), 2)
