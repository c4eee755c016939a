"""Which firmware and settings `edgar flash` and `edgar image` take."""

from pathlib import Path

import typer

from edgar_hardware.boards import board_named, chosen_settings
from edgar_hardware.errors import InputError
from edgar_hardware.firmware import Firmware, load_firmware, rig_firmware
from edgar_hardware.schemas import schema_of
from edgar_hardware.settings import Settings, parse_assignments, with_roar
from edgar_host.device.settings import check_before_connecting


def chosen_firmware(
    rig: bool,
    folder: Path | None,
    variant: str | None,
    board: str | None,
    assignments: list[str] | None,
    roar_file: Path | None = None,
) -> tuple[Firmware, Settings]:
    given = {"--firmware": folder, "--variant": variant, "--board": board, "a setting": assignments}
    given["--roar"] = roar_file
    if rig:
        for option in (option for option, value in given.items() if value not in (None, [])):
            raise InputError(f"{option} is for the dragon, and --rig for the rig; give only one")
        return rig_firmware(), {}
    firmware = load_firmware(folder)
    for message in firmware.clashes.values():
        typer.echo(f"Warning: {message}", err=True)
    if firmware.data:
        typer.echo(f"Beside the code, these go onto the chip: {', '.join(firmware.data)}")
    if variant is None and board is None and not assignments and not roar_file:
        return firmware, {}
    schema = schema_of(firmware)
    chosen = chosen_settings(variant, board, parse_assignments(assignments or (), schema), schema)
    if roar_file:
        if chosen.get("voice") == 0:
            raise InputError("--roar is a clip, and voice=beeps plays none; give only one")
        chosen = with_roar(chosen, schema)
    check_before_connecting(chosen, reset=False)
    if caution := board_named(board).caution:
        typer.echo(caution, err=True)
    return firmware, chosen
