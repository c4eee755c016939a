"""Which firmware and settings `edgar flash` and `edgar image` take."""

from pathlib import Path

import typer

from edgar_hardware.boards import board_named
from edgar_hardware.choices import Choices
from edgar_hardware.errors import InputError, prefix_errors
from edgar_hardware.files.toml import match_keys, read_toml
from edgar_hardware.firmware import Firmware, load_firmware, rig_firmware
from edgar_hardware.schemas import has_settings, schema_of
from edgar_hardware.settings import check_value, parse_assignments
from edgar_hardware.variants import variant_named
from edgar_host.cli.options import own_clips
from edgar_host.device.settings import check_before_connecting


def chosen_firmware(
    rig: bool,
    folder: Path | None,
    variant: str | None,
    board: str | None,
    assignments: list[str] | None,
    roar_file: Path | None,
) -> tuple[Firmware, Choices]:
    options = {"--variant": variant, "--board": board, "a setting": assignments}
    options_given = [name for name, value in {**options, "--roar": roar_file}.items() if value]
    if rig and (folder or options_given):
        option = "--firmware" if folder else options_given[0]
        raise InputError(f"{option} is for the dragon, and --rig for the rig; give only one")
    firmware = rig_firmware() if rig else load_firmware(folder)
    if options_given and not has_settings(firmware):
        raise InputError(f"this firmware does not read Edgar's settings; omit {options_given[0]}")
    typed = parse_assignments(assignments or (), schema_of(firmware))
    if firmware.build_file and has_settings(firmware):
        built = _built_as(firmware.build_file, firmware)
        variant, board, typed = variant or built.variant, board or built.board, built.typed | typed
    choices = Choices(variant, board, typed, own_clips(roar_file))
    check_before_connecting(choices.changes(), reset=False)
    for message in firmware.clashes.values():
        typer.echo(f"Warning: {message}", err=True)
    if firmware.data:
        typer.echo(f"Beside the code, these go onto the chip: {', '.join(firmware.data)}")
    if caution := board_named(board).caution:
        typer.echo(caution, err=True)
    return firmware, choices


def _built_as(build_file: Path, firmware: Firmware) -> Choices:
    """The keys of edgar.toml that a board stores. The others describe what is around it."""
    keys = {key.strip().lower(): value for key, value in read_toml(build_file).items()}
    schema = schema_of(firmware)
    with prefix_errors(build_file):
        variant = variant_named(str(keys["variant"])).name if "variant" in keys else None
        board = board_named(str(keys["board"])).name if "board" in keys else None
        settings = match_keys(keys.get("settings", {}), schema.rows, "setting")
        if not isinstance(settings, dict):
            raise InputError("settings: should be a table, such as { flame_pin = 14 }")
        typed = {key: check_value(key, value, schema) for key, value in settings.items()}
    return Choices(variant, board, typed)
