"""From the options of `edgar margin` to a design, refusing what cannot be built or simulated."""

import json
from dataclasses import replace
from pathlib import Path

from edgar_hardware import limits
from edgar_hardware.boards import board_named
from edgar_hardware.errors import InputError, prefix_errors, quoted
from edgar_hardware.files.text import read_text
from edgar_hardware.files.toml import match_keys
from edgar_hardware.firmware import Firmware
from edgar_hardware.settings import SETTINGS, check_settings, check_value
from edgar_hardware.variants import DEFAULT_VARIANT, Variant, variant_named, variant_of
from edgar_sim.cave.layout import Cave
from edgar_sim.harness.flames import OFF_CENTRE_MM
from edgar_sim.physics.build import check_range, ranges
from edgar_sim.scenario.setup import parse_setup
from edgar_sim.trials.margin.design import LARGEST_OFFSET_MM, Design

_REMEDY = "save what `edgar settings --json` prints"


def make_design(
    cave: Cave,
    variant: str | None,
    settings_file: Path | None,
    calibrate_each: bool,
    board: str | None = None,
    firmware: Firmware | None = None,
    **numbers: float | None,
) -> Design:
    """`numbers` are `offset_mm` and a build's fields. The variant gives those that are None."""
    named = None if variant is None else variant_named(variant)
    if firmware and not firmware.is_edgar and (settings_file or calibrate_each):
        option = "--settings" if settings_file else "--calibrated"
        raise InputError(f"{option}: this firmware does not read Edgar's settings; omit it")
    if firmware and not settings_file:
        design = _built_design(cave, named, firmware)
    else:
        design = _stored_design(cave, named, settings_file)
    design = replace(design, calibrate_each=calibrate_each, firmware=firmware)
    if board:
        design = replace(design, board=board_named(board))
    if design.board.has_radio:  # it has the regulator's pin, so the firmware ignores the setting
        design = design.with_settings({"low_ripple": 0})
    given = {key: value for key, value in numbers.items() if value is not None}
    allowed = {**ranges(design.variant), "offset_mm": (0, LARGEST_OFFSET_MM)}
    for key, value in given.items():
        with prefix_errors(f"--{key.replace('_', '-')}"):
            check_range(value, allowed[key])
    design = replace(design, offset_mm=given.pop("offset_mm", design.offset_mm)).with_build(**given)
    if design.build.diameter_mm > (spacing_mm := design.magnet_spacing_mm()):
        raise InputError(
            f"--diameter-mm: discs of {design.build.diameter_mm:g} mm would overlap, as this cave "
            f"has magnets {spacing_mm:g} mm apart; use smaller ones"
        )
    return design


def stored_fault(design: Design) -> str | None:
    """Why a real dragon with these settings does not play, though every modelled one would."""
    if design.calibrate_each:
        return None
    if design.awaits_calibration:
        return "Untaught: with these settings he gives no fire until he is taught."
    if not design.variant.rule.may_be_zero(design.settings["zero_counts"] or 0):
        return (
            f"Wrong zero: zero_counts is {abs(design.stored_zero_mt()):.1f} mT from mid-scale, "
            f"where a sound {design.variant.name} dragon does not rest."
        )
    return None


def _built_design(cave: Cave, named: Variant | None, firmware: Firmware) -> Design:
    """As its edgar.toml says. If nothing names a variant, that is the default one."""
    setup = parse_setup(cave, {}, firmware)
    if named or not setup.built_keys & {"variant", "magnet", "steel"}:
        default = variant_of(setup.built_with) if setup.built_with["variant"] else DEFAULT_VARIANT
        setup = parse_setup(cave, {"variant": (named or default).name}, firmware)
    settings = setup.conditions.all_settings
    offset_mm = variant_of(settings).offset_mm if firmware.is_edgar else OFF_CENTRE_MM
    return Design(cave, setup.build, settings, offset_mm, board=setup.conditions.board)


def _stored_design(cave: Cave, named: Variant | None, path: Path | None) -> Design:
    if path is None:
        return Design.of(cave, named or DEFAULT_VARIANT)
    text = read_text(path, limits.TOML_BYTES)
    with prefix_errors(path):
        stored = {key: check_value(key, value) for key, value in _parse(text).items()}
        variant = named or variant_of(stored)
        if "variant" in stored and (his := variant_of(stored)).sensor != variant.sensor:
            raise InputError(
                f"these are the settings of a {his.name} dragon, whose sensor is not "
                f"{variant.name}'s; leave out --variant, or --settings"
            )
        settings = check_settings({**variant.settings, **stored, "variant": variant.number})
    return Design.of(cave, variant).with_settings(settings)


def _parse(text: str) -> dict[str, object]:
    try:
        table = json.loads(text, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}; {_REMEDY}") from None
    if not isinstance(table, dict):
        raise InputError(f"this is not one JSON object; {_REMEDY}")
    return dict(match_keys(table, list(SETTINGS), "setting"))


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{quoted(key)} is given twice; keep one")
        table[key] = value
    return table
