"""What a maker means to build: variant, cave, discs, gap, settings, and how well a child aims."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from edgar_hardware.boards import PICO, BoardType
from edgar_hardware.calibration import Refusal
from edgar_hardware.firmware import Firmware
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_hardware.settings import DEFAULT_SETTINGS, check_settings
from edgar_hardware.variants import REFERENCE, Variant, variant_of
from edgar_sim.cave.layout import Cave
from edgar_sim.cave.playability import FIELD_SPACING_MM
from edgar_sim.physics import envelope
from edgar_sim.physics.build import Build
from edgar_sim.trials.calibration import calibrated

LARGEST_OFFSET_MM = FIELD_SPACING_MM / 2  # any further, and Edgar may be nearer another field


@dataclass(frozen=True)
class Design:
    """The settings name the variant. The build's tilt is the most that the figure leans."""

    cave: Cave
    build: Build = field(default_factory=Build)
    settings: Mapping[str, int | None] = field(default_factory=lambda: dict(DEFAULT_SETTINGS))
    offset_mm: float = envelope.OFFSET_MM
    calibrate_each: bool = False  # even if the variant would play without
    board: BoardType = PICO
    firmware: Firmware | None = None  # None is the installed one

    @classmethod
    def of(cls, cave: Cave, variant: Variant) -> "Design":
        """Upright, and as far off centre as the variant allows."""
        return cls(cave, Build.of(variant), check_settings(variant.settings), variant.offset_mm)

    def with_build(self, **changes: Any) -> "Design":
        return replace(self, build=replace(self.build, **changes))

    def with_settings(self, changes: Mapping[str, int | None]) -> "Design":
        return replace(self, settings={**self.settings, **changes})

    @property
    def knows_thresholds(self) -> bool:
        """Other firmware than Edgar's keeps them in its code, and cannot be calibrated."""
        return self.firmware is None or self.firmware.is_edgar

    @property
    def variant(self) -> Variant:
        return variant_of(self.settings)

    @property
    def tolerances(self) -> envelope.Tolerances:
        if self.awaits_calibration or self.was_calibrated:
            return envelope.calibrated_tolerances(self.variant, self.settings)
        return envelope.part_tolerances(self.variant, self.settings)

    @property
    def awaits_calibration(self) -> bool:
        """Whether each modelled dragon must be calibrated before it plays."""
        awaits = self.calibrate_each or self.variant.awaits_calibration(self.settings)
        return awaits and self.knows_thresholds

    @property
    def was_calibrated(self) -> bool:
        """Whether the settings were measured on one real dragon."""
        if not self.knows_thresholds:
            return False
        own_zero = self.settings["zero_counts"] != self.variant.settings["zero_counts"]
        return not self.awaits_calibration and (own_zero or self.variant.needs_calibration)

    def describe(self) -> str:
        on_mt, off_mt = self.setting_mt("on_counts"), self.setting_mt("off_counts")
        thresholds = f"on at {on_mt:.1f} mT, off below {off_mt:.1f} mT"
        if not self.knows_thresholds:
            thresholds = "the firmware's own thresholds"
        name = "" if self.variant is REFERENCE else f"{self.variant.name}: "
        return (
            f"{name}{discs(self.build)}, gap {self.build.gap_mm:g} mm, "
            f"{'each dragon calibrated' if self.awaits_calibration else thresholds}"
        )

    def setting_mt(self, key: str) -> float:
        """A setting in counts, converted to mT."""
        return (self.settings[key] or 0) / self.build.sensor.counts_per_mt

    def stored_zero_mt(self) -> float:
        """The stored zero, in mT from mid-scale."""
        return self.setting_mt("zero_counts") - MID_SCALE_COUNTS / self.build.sensor.counts_per_mt

    def as_built(self) -> Build:
        """The build, with the zero and sensitivity that calibrated settings imply."""
        build, variant = self.build, self.variant
        if not self.was_calibrated:
            return build
        mid_scale_mt = MID_SCALE_COUNTS / build.sensor.counts_per_mt
        zero_mt = self.setting_mt("zero_counts") / envelope.ADC_GAIN - mid_scale_mt
        if build.bias:  # the zero is the magnet's field, and that may be of either pole
            share = _within(abs(zero_mt) / build.rest_mt, envelope.REMANENCE_TOLERANCE)
            build = replace(build, remanence_mt=math.copysign(build.remanence_mt * share, zero_mt))
        elif variant.needs_calibration:
            share = _within(self._on_against_nominal(), build.sensor.sensitivity_tolerance)
            build = replace(build, sensitivity=share)
        return replace(build, zero_mt=zero_mt - build.rest_mt)

    def magnet_spacing_mm(self) -> float:
        return min(
            math.dist(*pair)
            for arrangement in self.cave.arrangements()
            for pair in combinations(self.cave.magnets_mm(arrangement), 2)
        )

    def _on_against_nominal(self) -> float:
        try:
            nominal = calibrated(self.build, self.variant)
        except Refusal:
            return 1
        return (self.settings["on_counts"] or 0) / (nominal["on_counts"] or 1)


def _within(share: float, tolerance: float) -> float:
    return min(max(share, 1 - tolerance), 1 + tolerance)


def discs(build: Build) -> str:
    size = f"{build.diameter_mm:g}×{build.height_mm:g} mm"
    return f"{size} steel discs" if build.bias else f"{size} discs of {build.remanence_mt:g} mT"
