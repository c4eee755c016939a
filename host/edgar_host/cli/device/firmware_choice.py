"""Which firmware `edgar flash` and `edgar image` take."""

from pathlib import Path

import typer

from edgar_hardware.errors import InputError
from edgar_hardware.firmware import Firmware, load_firmware, rig_firmware


def chosen_firmware(
    rig: bool, folder: Path | None, variant: str | None, board: str | None
) -> Firmware:
    if not rig:
        firmware = load_firmware(folder)
        for message in firmware.left_out.values():
            typer.echo(f"Warning: {message}", err=True)
        return firmware
    for option, value in (("--firmware", folder), ("--variant", variant), ("--board", board)):
        if value is not None:
            raise InputError(f"{option} is for the dragon, and --rig for the rig; give only one")
    return rig_firmware()
