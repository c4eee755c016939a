"""The measures of the paper build, and the words for them that several pages share."""

import math

from edgar_hardware.variants import Variant
from edgar_workshop.language import Language
from edgar_workshop.stack import THICK_MM, THIN_MM, Stack

LEAST_RIM_MM = 3  # of card between a pocket and the plate's edge

TRAY_CLEARANCE_MM = 0.5  # on each side
TRAY_WALL_MM = 12
TRAY_OPEN_CORNER_MM = 30  # room for a fingertip

# The cells stand upright in a tower, since lying down they would hide the field.
BASE_MM = 66  # as wide as it can be without covering the next field
WIDEST_FIELD_MM = 38  # whose edge shows in the base's windows, and inside the printed ring
TOWER_INSIDE_MM = 28
TOWER_OUTSIDE_MM = TOWER_INSIDE_MM + 2 * THIN_MM
TOWER_HEIGHT_MM = 88
SHELF_HEIGHT_MM = 20  # keeps the cells' steel cans away from the sensor
HOLDER_MM = (26, 16, 64)  # width, depth and height of the largest that fits
PICO_MM = (21, 4, 51)

# Estimates: grams, and how far forward and how high their centre is in mm.
_PAPER_FIGURE = {
    "base": (2, 0, 0.5),
    "shelf": (1.3, 0, 14),
    "tower": (8, 0, 48),
    "bodies": (2.7, 0, 52),
    "holder and cells": (33, 6, 55),
    "Pico": (3, -12, 63),
    "small parts": (5, -7, 50),
}


def paper_tip_deg() -> float:
    """The tilt at which the paper figure tips over forwards, its worst direction."""
    lumps = _PAPER_FIGURE.values()
    margin = sum(grams * (BASE_MM / 2 - forward) for grams, forward, _ in lumps)
    return math.degrees(math.atan2(margin, sum(grams * height for grams, _, height in lumps)))


def pocket_mm(variant: Variant) -> float:
    return variant.disc.diameter_mm + 0.5


def disc_name(variant: Variant) -> str:
    kind = "steel disc" if variant.senses_steel else "ferrite magnet"
    return f"{variant.disc.diameter_mm:g}×{variant.disc.height_mm:g} mm {kind}"


def card_name(thickness_mm: float, language: Language = Language.ENGLISH) -> str:
    if thickness_mm == 2 * THICK_MM:
        layers = language.pick("two layers of", "zwei Lagen")
        return f"{layers} {card_name(THICK_MM, language)}"
    sort = ("card", "Karton") if thickness_mm < THIN_MM else ("greyboard", "Graupappe")
    return language.decimals(f"{thickness_mm:g} mm {language.pick(*sort)}")


def thick_wall_strips(variant: Variant) -> int:
    """With one thin strip, they make a tray's wall that ends just below the board's top."""
    stack = Stack.of(variant)
    top_mm = sum(layer.thickness_mm for layer in (*stack.below[1:], *stack.above))
    return int((top_mm - THIN_MM) / THICK_MM)
