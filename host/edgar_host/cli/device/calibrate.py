"""`edgar calibrate`."""

from typing import Annotated

import typer

from edgar_hardware.errors import InputError
from edgar_host.cli.options import EXIT_CHECK_FAILED, Port

_ATTENDED_S = 40
_UNATTENDED_S = 10
_LONGEST_S = 120


def command(
    port: Port = None,
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help=f"Give up after so long by the dragon's clock; else {_ATTENDED_S} in a "
            f"terminal and {_UNATTENDED_S} without one.",
        ),
    ] = None,
) -> None:
    """Measure zero, noise and signal through the board, and store thresholds."""
    if seconds is not None and not 1 <= seconds <= _LONGEST_S:
        raise InputError(f"--seconds: {seconds:g} is out of range; use 1 to {_LONGEST_S}")

    from edgar_hardware.calibration import Refusal
    from edgar_hardware.variants import variant_of
    from edgar_host.device.diagnostics.calibrate import calibrate, instructions
    from edgar_host.device.diagnostics.prompter import TerminalPrompter
    from edgar_host.device.link.client import connect

    with connect(port) as client:
        variant = variant_of(client.settings())
        typer.echo(instructions(variant))
        attended = TerminalPrompter().ask("Press Enter, and begin.") is not None
        seconds = seconds or (_ATTENDED_S if attended else _UNATTENDED_S)
        typer.echo(f"Listening for up to {seconds:g} s.")
        try:
            calibrate(client, seconds * 1000, typer.echo)
        except Refusal as refusal:
            typer.echo(f"edgar: nothing was stored: {refusal}", err=True)
            raise typer.Exit(EXIT_CHECK_FAILED) from None
