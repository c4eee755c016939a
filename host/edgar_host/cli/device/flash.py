"""`edgar flash`."""

from pathlib import Path
from typing import Annotated

import typer

from edgar_host.cli.options import (
    Assignments,
    BoardName,
    FirmwareFolder,
    Port,
    Rig,
    RoarFile,
    Runtime,
    Variant,
)

Drive = Annotated[
    Path | None,
    typer.Option(
        "--drive", metavar="DIR", help="The drive of a board in BOOTSEL mode; else found."
    ),
]


def command(
    assignments: Assignments = None,
    port: Port = None,
    drive: Drive = None,
    runtime: Runtime = None,
    firmware: FirmwareFolder = None,
    variant: Variant = None,
    board: BoardName = None,
    rig: Rig = False,
    roar_file: RoarFile = None,
) -> None:
    """Install on a board, and confirm that it answers.

    A board that runs MicroPython gets the files that changed, and keeps its settings and roar.
    One that was plugged in with BOOTSEL held gets everything afresh. Settings, and those of
    --variant and --board, are stored before he first starts. A board without settings is `wide`.
    """
    from edgar_host.cli.device.firmware_choice import chosen_firmware
    from edgar_host.device.flashing.install import install

    install(
        port,
        drive,
        runtime,
        typer.echo,
        *chosen_firmware(rig, firmware, variant, board, assignments, roar_file),
    )
