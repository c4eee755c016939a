"""Options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgar_hardware.boards import BOARDS
from edgar_hardware.variants import VARIANTS

if TYPE_CHECKING:
    from edgar_hardware.clips.own_roar import Roar

EXIT_CHECK_FAILED = 1

CaveFile = Annotated[
    Path | None, typer.Option("--cave", metavar="FILE", help="A cave file; else the built-in cave.")
]
Seed = Annotated[
    int,
    typer.Option(min=0, max=2**63 - 1, metavar="N", help="The same seed gives the same result."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on a notice too.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Port = Annotated[
    str | None,
    typer.Option(
        "--port", metavar="PORT", help="A serial port or pyserial URL; else found by USB id."
    ),
]
FirmwareFolder = Annotated[
    Path | None,
    typer.Option(
        "--firmware",
        metavar="DIR",
        help="A folder with a main.py; else the installed firmware.",
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Argument(metavar="[KEY=VALUE]...", help="All are stored, or none. As in volume=40."),
]
RoarFile = Annotated[
    Path | None,
    typer.Option(
        "--roar",
        metavar="FILE",
        help="Your own roar, of up to 10 s: WAV, FLAC, Ogg or MP3. It implies voice=clips. "
        "`stock` brings back the built-in one.",
    ),
]
Rig = Annotated[
    bool, typer.Option("--rig", help="The test rig's firmware instead of the dragon's.")
]
Runtime = Annotated[
    Path | None,
    typer.Option(
        "--runtime",
        metavar="UF2",
        help="A MicroPython UF2; else $EDGAR_RUNTIME, else the official release is downloaded.",
    ),
]
Variant = Annotated[
    str | None,
    typer.Option(
        "--variant", metavar="NAME", help=f"Sensor, plates and thresholds: {', '.join(VARIANTS)}."
    ),
]
BoardName = Annotated[
    str | None,
    typer.Option("--board", metavar="NAME", help=f"Store this board's pins: {', '.join(BOARDS)}."),
]


def given_roar(file: Path | None) -> "Roar | None":
    if file is None:
        return None
    from edgar_hardware.clips.own_roar import read_roar  # only now: its libraries are slow to load

    roar = read_roar(file)
    if roar.note:
        typer.echo(roar.note, err=True)
    return roar


def own_clips(roar_file: Path | None) -> Mapping[str, bytes]:
    return roar.files if (roar := given_roar(roar_file)) else {}
