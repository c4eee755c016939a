"""`edgar settings`."""

import json
from typing import Annotated

import typer

from edgar_host.cli.options import AsJson, Assignments, BoardName, FirmwareFolder, Port, Variant


def command(
    assignments: Assignments = None,
    reset: Annotated[
        bool,
        typer.Option("--reset", help="Every setting that is not named, pins too, to its default."),
    ] = False,
    variant: Variant = None,
    board: BoardName = None,
    port: Port = None,
    firmware: FirmwareFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show or change what the dragon stores."""
    from edgar_hardware.choices import Choices
    from edgar_hardware.firmware import load_firmware
    from edgar_hardware.schemas import schema_of
    from edgar_hardware.settings import parse_assignments, with_names
    from edgar_host.device.link.client import connect
    from edgar_host.device.settings import apply, check_before_connecting, listing

    schema = schema_of(load_firmware(firmware))
    choices = Choices(variant, board, parse_assignments(assignments or (), schema))
    check_before_connecting(choices.changes(), reset)
    with connect(port) as client:
        settings = apply(client, choices, reset, lambda note: typer.echo(note, err=True), schema)
    typer.echo(json.dumps(with_names(settings)) if as_json else listing(settings, schema))
