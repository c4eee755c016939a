"""`edgar emulate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from edgar_hardware.errors import InputError
from edgar_host.cli.options import BoardName, FirmwareFolder, RoarFile, Runtime, own_clips


def command(
    runtime: Runtime = None,
    blank: Annotated[bool, typer.Option("--blank", help="MicroPython alone.")] = False,
    scenario: Annotated[
        Path | None,
        typer.Option("--scenario", metavar="FILE", help="A hand moves him so, over and over."),
    ] = None,
    firmware: FirmwareFolder = None,
    board: BoardName = None,
    rig: Annotated[
        bool, typer.Option("--rig", help="Serve a test rig, with the dragon on its wires.")
    ] = False,
    cut: Annotated[
        list[str] | None,
        typer.Option(
            "--cut", metavar="WIRE", help="With --rig, leave a wire off: sensor, flame, sound, ..."
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="With --rig, a setting that he has stored."
        ),
    ] = None,
    roar_file: RoarFile = None,
) -> None:
    """Serve an emulated dragon on a pseudo-terminal. The first line is the port."""
    from edgar_hardware.choices import Choices
    from edgar_hardware.firmware import load_firmware
    from edgar_hardware.schemas import schema_of
    from edgar_hardware.settings import parse_assignments
    from edgar_host.testing.emulator.session import emulate, emulate_rig

    if rig and scenario:
        raise InputError("--scenario: the rig moves him; use `edgar run --target rig:PORT`")
    if board and (rig or scenario):
        raise InputError("--board: a scenario has the key `board`, and the rig a Pico; remove it")
    if roar_file and blank and not rig:
        raise InputError("--roar: a blank board has no firmware; give it to `edgar flash`")
    dragon = load_firmware(firmware)
    typed = parse_assignments(assignments or (), schema_of(dragon))
    choices = Choices(typed=typed, own_clips=own_clips(roar_file))
    if rig:
        announce = partial(_announce, "Give `edgar run` `--target rig:{}`")
        emulate_rig(runtime, blank, dragon, cut or (), announce, choices)
    elif cut or assignments:
        raise InputError(f"{'--cut' if cut else '--set'} is for the rig; add --rig")
    else:
        announce = partial(_announce, "Give other commands `--port {}`")
        emulate(runtime, blank, scenario, dragon, board, announce, choices)


def _announce(usage: str, port: str) -> None:
    typer.echo(port)
    typer.echo(f"{usage.format(port)}. Ctrl-C ends the emulation.", err=True)
