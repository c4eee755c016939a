"""Find by trial how much offset and tilt a design tolerates, and which changes fix it."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

from edgar_hardware.boards import PICO
from edgar_hardware.settings import format_assignments
from edgar_hardware.variants import DETECTOR_KEYS, VARIANTS
from edgar_sim.physics.build import Build
from edgar_sim.trials.margin.design import LARGEST_OFFSET_MM, Design, discs
from edgar_sim.trials.margin.survey import HARSH_PASSES, Progress, Tally, first_failure, silently

_CONFIRMING_PASSES = 1000
PROOF_PASSES = HARSH_PASSES + _CONFIRMING_PASSES

_OFFSET_STEP_MM = 0.5
_TILTS_DEG = (0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_BEST_AIM_MM = 5  # asking more of a child is no remedy
_GAPS_MM = range(2, 21)
_THRESHOLDS_MT = (4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32)
_RELEASE_SHARE = 0.75


@dataclass(frozen=True)
class Advice:
    text: str
    design: Design  # with the change made


def largest_offset_mm(design: Design, tally: Tally, seed: int) -> tuple[float | None, Tally]:
    """How far off centre no pass fails (None if one does on the centre), and what fails beyond."""
    steps = range(int(LARGEST_OFFSET_MM / _OFFSET_STEP_MM) + 1)

    @cache
    def failure(step: int) -> Tally | None:
        trial = replace(design, offset_mm=step * _OFFSET_STEP_MM)
        if trial.offset_mm >= tally.least_failing_offset_mm:
            return tally
        return first_failure(trial, HARSH_PASSES, seed, harsh=True)

    if on_centre := failure(0):
        return None, on_centre
    beyond = bisect_left(steps, True, key=lambda step: failure(step) is not None)
    return (beyond - 1) * _OFFSET_STEP_MM, failure(beyond) or Tally()


def largest_tilt_deg(design: Design, seed: int, below_deg: float = math.inf) -> float:
    """How far he may lean at the offset of a design that works upright."""

    def fails(tilt_deg: float) -> bool:
        leaning = design.with_build(tilt_deg=tilt_deg)
        return first_failure(leaning, HARSH_PASSES, seed, harsh=True) is not None

    # From the top, since a trial that fails ends early.
    tried = (tilt_deg for tilt_deg in reversed(_TILTS_DEG) if tilt_deg < below_deg)
    return next((tilt_deg for tilt_deg in tried if not fails(tilt_deg)), 0)


def advise(
    design: Design, offset_mm: float | None, seed: int, progress: Progress = silently
) -> list[Advice]:
    """Alternatives: of each kind of change, the smallest that makes no error in PROOF_PASSES."""

    def first_proven(changes: Iterator[Advice]) -> list[Advice]:
        for change in changes:
            if not (
                first_failure(change.design, HARSH_PASSES, seed, harsh=True)
                or first_failure(change.design, _CONFIRMING_PASSES, seed)
            ):
                return [change]
        return []

    kinds = (
        _gaps(design),
        _thresholds(design) if design.knows_thresholds else iter(()),
        _magnets(design),
        _quiet_supply(design) if design.knows_thresholds else iter(()),
        _aim(design, offset_mm),
    )
    tried = progress(map(first_proven, kinds), len(kinds), "Trying changes")
    found = list(chain.from_iterable(tried))
    if found or not design.knows_thresholds:
        return found
    return first_proven(_towards_the_variant(design))


def _gaps(design: Design) -> Iterator[Advice]:
    for gap_mm in sorted(_GAPS_MM, key=lambda gap_mm: abs(gap_mm - design.build.gap_mm)):
        if gap_mm != design.build.gap_mm:
            yield Advice(f"Make the gap {gap_mm} mm.", design.with_build(gap_mm=gap_mm))


def _thresholds(design: Design) -> Iterator[Advice]:
    if design.awaits_calibration:
        return
    calibrate = Advice("Run: edgar calibrate", replace(design, calibrate_each=True))
    if design.variant.needs_calibration:
        yield calibrate
        return
    now_mt, counts_per_mt = design.setting_mt("on_counts"), design.build.sensor.counts_per_mt
    for on_mt in sorted(_THRESHOLDS_MT, key=lambda on_mt: abs(on_mt - now_mt)):
        on, off = (round(on_mt * share * counts_per_mt) for share in (1, _RELEASE_SHARE))
        changes = {"on_counts": on, "off_counts": off}
        if (changed := design.with_settings(changes)) != design:
            text = f"Set the threshold to {on_mt} mT: edgar settings {format_assignments(changes)}"
            yield Advice(text, changed)
    if not design.was_calibrated:
        yield calibrate


def _magnets(design: Design) -> Iterator[Advice]:
    """Suggest the variant's own magnets, or for poorer aim those of another with that sensor."""
    if design.variant.senses_steel:
        return
    own = _with_discs(design, Build.of(design.variant))
    if own != design:
        yield Advice(f"Use {discs(own.build)} (ferrite).", own)
    for other in VARIANTS.values():
        asks_more = design.offset_mm > design.variant.offset_mm or design.build.tilt_deg
        if asks_more and other is not design.variant and other.sensor == design.variant.sensor:
            changed = _with_discs(design, Build.of(other)).with_settings(other.settings)
            command = f"edgar settings --variant {other.name}"
            yield Advice(f"Use {discs(changed.build)} (ferrite), and run: {command}", changed)


def _quiet_supply(design: Design) -> Iterator[Advice]:
    if design.variant.low_ripple and not design.settings["low_ripple"]:
        quiet = replace(design, board=PICO).with_settings({"low_ripple": 1})
        if design.board.has_radio:
            yield Advice("Use a plain Pico, since a W cannot steady its supply.", quiet)
        else:
            yield Advice("Run: edgar settings low_ripple=1", quiet)


def _aim(design: Design, offset_mm: float | None) -> Iterator[Advice]:
    aim_mm = (offset_mm or 0) - _OFFSET_STEP_MM  # at the very limit, a rare pass still fails
    if _BEST_AIM_MM <= aim_mm < design.offset_mm:
        text = f"Help children keep Edgar within {aim_mm:g} mm of each field's centre."
        yield Advice(text, replace(design, offset_mm=aim_mm))


def _towards_the_variant(design: Design) -> Iterator[Advice]:
    """Suggest returning to the variant's values, for a design that no single change fixes."""
    variant, steps = design.variant, []
    build = replace(Build.of(variant), tilt_deg=min(design.build.tilt_deg, variant.tilt_deg))
    if _with_discs(design, build) != design:
        steps.append(f"use {discs(build)}{'' if variant.senses_steel else ' (ferrite)'}")
    if design.build.gap_mm != build.gap_mm:
        steps.append(f"make the gap {build.gap_mm:g} mm")
    if design.offset_mm > variant.offset_mm:
        steps.append(f"keep Edgar within {variant.offset_mm:g} mm of each field's centre")
    if design.build.tilt_deg != build.tilt_deg:
        steps.append("keep Edgar upright")
    design = replace(design, build=build, offset_mm=min(design.offset_mm, variant.offset_mm))
    if steps:
        yield Advice(f"{_sentence(steps)}.", design)
    if changes := _variant_thresholds(design):
        command = (
            "calibrate" if variant.needs_calibration else f"settings {format_assignments(changes)}"
        )
        yield Advice(_sentence([*steps, f"run: edgar {command}"]), design.with_settings(changes))


def _with_discs(design: Design, of: Build) -> Design:
    return design.with_build(
        diameter_mm=of.diameter_mm, height_mm=of.height_mm, remanence_mt=of.remanence_mt
    )


def _variant_thresholds(design: Design) -> dict[str, int]:
    """The variant's detector settings that differ from the design's."""
    own = design.variant.settings
    return {key: own[key] for key in DETECTOR_KEYS if design.settings[key] != own[key]}


def _sentence(steps: list[str]) -> str:
    *first, last = steps
    text = f"{', '.join(first)}, and {last}" if first else last
    return text[0].upper() + text[1:]
