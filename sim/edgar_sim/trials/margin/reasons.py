"""Explain a design's errors from the shape of its magnets' field."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS
from edgar_hardware.calibration import Refusal
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_sim.cave.playability import PATH_CLEARANCE_MM
from edgar_sim.physics import envelope
from edgar_sim.physics.build import Build
from edgar_sim.physics.field import Floats, MagnetField, lean_direction
from edgar_sim.trials.calibration import calibrated
from edgar_sim.trials.judge import Errors
from edgar_sim.trials.margin.design import Design

_RADII_MM = np.arange(0, 100, 0.1)
_NOISE_PEAKS = 4  # times the rms
_GRID_MM = 2
# Two samples in a row must see the magnet, at top speed too.
_SHORTEST_CHORD_MM = 2 * SAMPLE_MS * envelope.FASTEST_STRAIGHT_MM_S / 1000


def reasons(design: Design, errors: Errors) -> list[str]:
    """The causes that both fit the field and can lead to errors of the kinds that were counted."""
    if not design.knows_thresholds:
        weakest, strongest = (_profile_mt(_extremes(design, sign)[0]).max() for sign in (-1, 1))
        return [
            f"A magnet's centre gives from {weakest:.0f} to {strongest:.0f} mT. Look at the "
            "firmware's thresholds, and at how often it reads; `edgar check` tells which."
        ]
    if design.awaits_calibration:
        try:
            design = _once_calibrated(design)
        except Refusal as refusal:
            return [f"Calibration refuses weak parts: {refusal}."]
    found = [
        *(_why_missed(design) if errors.missed else ()),
        *(_why_extra(design) if errors.extra else ()),
        *_why_lit_elsewhere(design),
    ]
    return found or ["On the edge: no one cause stands out, but the tolerances add up."]


def saturation_warning(design: Design) -> str | None:
    """The model's sensor stops where its linear range ends. A real one may go on to its rail."""
    strongest = _extremes(design, strength=1)[-1]
    peak_mt = float(_profile_mt(strongest).max()) + strongest.rest_mt * strongest.sensitivity
    sensor = strongest.sensor
    limit_mt = (HIGHEST_COUNTS - MID_SCALE_COUNTS) / sensor.counts_per_mt
    if peak_mt + design.tolerances.zero_mt <= limit_mt:
        return None
    return (
        f"a strong {design.variant.disc_name} gives {peak_mt:.0f} mT, which saturates the "
        f"{sensor.name}. If yours then comes within 0.1 V of its supply or of 0 V, he takes it for "
        f"a broken wire and goes dark. Widen the gap, or keep the field under {limit_mt:.0f} mT"
    )


def _once_calibrated(design: Design) -> Design:
    """With the thresholds of the weakest parts. Raises Refusal if either gap is refused."""
    parts = envelope.part_tolerances(design.variant, design.settings)
    remanence = -1 if design.build.bias else 0
    _, stored = (
        calibrated(
            envelope.vary_build(design.build, gap, remanence, -1, 0, "north", parts), design.variant
        )
        for gap in (1, 0)
    )
    return replace(design, calibrate_each=False).with_settings({**stored, "learn": 0})


def _why_missed(design: Design) -> Iterator[str]:
    on_mt, sensor = design.setting_mt("on_counts"), design.build.sensor
    ends_mt = [counts / sensor.counts_per_mt for counts in sensor.range_counts]
    zero_mt = design.setting_mt("zero_counts")
    if (room_mt := min(zero_mt - ends_mt[0], ends_mt[1] - zero_mt)) < on_mt:
        yield (
            f"Out of the sensor's range: from the stored zero (mid-scale is {MID_SCALE_COUNTS}) "
            f"one pole can move it {max(room_mt, 0):.1f} mT, but the threshold is {on_mt:.1f} mT."
        )
        return
    needed_mt = on_mt + _zero_error_mt(design)
    needs = f"{needed_mt:.1f} mT that the threshold and the zero error may need"
    profiles = {build.gap_mm: _profile_mt(build) for build in _extremes(design, strength=-1)}
    disc = design.variant.disc_name
    gap_mm, weakest = min(profiles.items(), key=lambda item: item[1][0])
    if weakest[0] < needed_mt:
        yield (
            f"Too weak: through {gap_mm:g} mm{_leaning(design)} a weak {disc} gives only "
            f"{weakest[0]:.1f} mT over its centre, less than the {needs}."
        )
        return
    lit_mm = min(_reach_mm(profile, needed_mt) for profile in profiles.values())
    wanted_mm = math.hypot(design.offset_mm, _SHORTEST_CHORD_MM / 2)
    if lit_mm < wanted_mm + 0.5:  # noise frays the rim
        yield (
            f"Too narrow: only within {lit_mm:.1f} mm of a {disc}'s centre is the field"
            f"{_leaning(design)} above the {needs}. A fast pass {design.offset_mm:g} mm off centre "
            f"needs a good {wanted_mm:.1f} mm, and a turn outside that spot may cross it twice. "
            "Diameter widens the spot; strength barely does."
        )


def _why_extra(design: Design) -> Iterator[str]:
    on_mt, off_mt = design.setting_mt("on_counts"), design.setting_mt("off_counts")
    noise_mt = _NOISE_PEAKS * design.variant.noise_mt(design.tolerances.ripple_mv)
    if on_mt <= _zero_error_mt(design) + noise_mt:
        yield f"Threshold too low: zero error and noise alone reach {on_mt:.1f} mT."
    elif (lobe_mt := _deepest_lobe_mt(design)) + _zero_error_mt(design) + noise_mt / 3 > on_mt:
        # Less of the noise counts here: few samples fall on the very deepest spot.
        yield (
            f"Reversed field: beside the magnets the field turns over, by up to {lobe_mt:.1f} mT. "
            f"With the zero error that passes the threshold of {on_mt:.1f} mT, so one magnet "
            "fires several times."
        )
    if on_mt - off_mt < 2 * noise_mt:
        yield (
            f"Thresholds too close: noise bridges the {on_mt - off_mt:.1f} mT between on and off, "
            "so a slow pass fires again and again."
        )


def _why_lit_elsewhere(design: Design) -> Iterator[str]:
    profiles = [_profile_mt(build) for build in _extremes(design, strength=1)]
    lit_mm, held_mm = (
        max(
            _reach_mm(profile, design.setting_mt(key) - _zero_error_mt(design))
            for profile in profiles
        )
        for key in ("on_counts", "off_counts")
    )
    spare_mm = PATH_CLEARANCE_MM - lit_mm  # how far Edgar may stray towards a magnet beside a path
    if design.setting_mt("off_counts") <= _zero_error_mt(design):
        yield "Never released: the zero error alone can keep the reading above off_counts."
    elif held_mm > design.magnet_spacing_mm() / 2 or spare_mm < min(
        design.offset_mm, envelope.OFFSET_MM
    ):
        yield (
            f"Too wide: a strong magnet lights Edgar from {lit_mm:.1f} mm away and holds him to "
            f"{held_mm:.1f} mm, which reaches the neighbouring paths or magnets."
        )
    elif spare_mm < design.offset_mm:
        yield (
            f"Too far off centre: more than {spare_mm:.1f} mm off his path, Edgar may come within "
            "reach of a neighbouring field's magnet."
        )


def _extremes(design: Design, strength: int) -> list[Build]:
    """The weakest (-1) or strongest (1) magnet and sensor, at both ends of the gap."""
    build = design.as_built()
    build = replace(build, remanence_mt=abs(build.remanence_mt))
    wide, narrow = (
        envelope.vary_build(build, gap, strength, strength, 0, "north", design.tolerances)
        for gap in (1, -1)
    )
    return [wide, replace(narrow, tilt_deg=0)]


def _zero_error_mt(design: Design) -> float:
    """The tolerance, and how far the stored zero lies from the middle of it."""
    build = design.as_built()
    output_mt = MID_SCALE_COUNTS / build.sensor.counts_per_mt + build.rest_mt + build.zero_mt
    aside_mt = output_mt * envelope.ADC_GAIN - design.setting_mt("zero_counts")
    return design.tolerances.zero_mt + abs(aside_mt)


def _leaning(design: Design) -> str:
    tilt_deg = design.build.tilt_deg
    return f", with Edgar leaning {tilt_deg:g}°," if tilt_deg else ""


def _profile_mt(build: Build) -> Floats:
    """What the sensor reads at each of the radii around one disc, on the worse side if he leans."""
    field, direction = MagnetField([(0, 0)], build, seed=0), lean_direction(seed=0)
    x_mm, y_mm = _RADII_MM * math.cos(direction), _RADII_MM * math.sin(direction)
    return np.minimum(field.bz_mt(x_mm, y_mm), field.bz_mt(-x_mm, -y_mm)) * build.sensitivity


def _reach_mm(profile_mt: Floats, level_mt: float) -> float:
    return float(_RADII_MM[profile_mt >= level_mt].max(initial=0))


def _deepest_lobe_mt(design: Design) -> float:
    """The strongest reversed field on the board, where neighbouring magnets' lobes add."""
    cave = design.cave
    build = _extremes(design, strength=1)[-1]
    across_mm = np.arange(-cave.size_mm / 2, cave.size_mm / 2, _GRID_MM)
    x_mm, y_mm = (axis.ravel() for axis in np.meshgrid(across_mm, across_mm))
    return -build.sensitivity * min(
        float(MagnetField(cave.magnets_mm(arrangement), build).bz_mt(x_mm, y_mm).min())
        for arrangement in cave.arrangements()
        if arrangement.rotation == 0
    )
