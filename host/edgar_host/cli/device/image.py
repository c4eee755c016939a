"""`edgar image`."""

from pathlib import Path
from typing import Annotated

import typer

from edgar_host.cli.options import (
    Assignments,
    BoardName,
    FirmwareFolder,
    Rig,
    RoarFile,
    Runtime,
    Variant,
)


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The UF2 file to write.")
    ],
    assignments: Assignments = None,
    runtime: Runtime = None,
    firmware_folder: FirmwareFolder = None,
    variant: Variant = None,
    board: BoardName = None,
    rig: Rig = False,
    roar_file: RoarFile = None,
) -> None:
    """Write one drag-and-drop UF2: runtime and firmware. Without --variant, it is for `wide`."""
    from edgar_hardware.files.output import refuse_overlap, replacing
    from edgar_hardware.schemas import has_settings, schema_of
    from edgar_host.cli.device.firmware_choice import chosen_firmware
    from edgar_host.device.image.combined import build_image
    from edgar_host.device.image.runtime import load_runtime, named_runtime
    from edgar_host.device.link.remedies import ENTER_BOOTSEL
    from edgar_host.device.settings import TEACH

    firmware, given = chosen_firmware(rig, firmware_folder, variant, board, assignments, roar_file)
    choices = given.for_a_new_board()
    store = choices.files(schema_of(firmware)) if has_settings(firmware) else {}
    inputs = [*firmware.files.values(), *filter(None, [named_runtime(runtime), roar_file])]
    refuse_overlap([output], inputs)
    with replacing(output) as scratch:
        scratch.write_bytes(build_image(load_runtime(runtime), store, firmware))
    variant_note = f", for `{choices.variant}`" if store and choices.variant else ""
    typer.echo(
        f"Wrote {output}, build {firmware.build}{variant_note}. To install it, {ENTER_BOOTSEL}, "
        "and copy the file onto the RPI-RP2 drive. It replaces all files and settings there."
    )
    if choices.changes().get("learn"):
        typer.echo(f"He will not play yet: {TEACH}.")
