"""Which firmware and settings `edgar flash` and `edgar image` take."""

from pathlib import Path

import typer

from edgar_hardware.boards import board_named
from edgar_hardware.choices import Choices
from edgar_hardware.errors import InputError
from edgar_hardware.firmware import Firmware, load_firmware, rig_firmware
from edgar_hardware.schemas import has_settings, schema_of
from edgar_hardware.settings import parse_assignments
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
    choices = Choices(variant, board, typed, own_clips(roar_file))
    check_before_connecting(choices.changes(), reset=False)
    for message in firmware.clashes.values():
        typer.echo(f"Warning: {message}", err=True)
    if firmware.data:
        typer.echo(f"Beside the code, these go onto the chip: {', '.join(firmware.data)}")
    if caution := board_named(board).caution:
        typer.echo(caution, err=True)
    return firmware, choices
