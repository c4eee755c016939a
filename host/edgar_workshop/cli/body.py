"""`edgar body`: the figure, for a filament printer."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_host.cli.options import AsJson, Variant
from edgar_workshop.stack import SOLE_MM

CLEARANCE_RANGE_MM = (0.05, 0.4)
SOLE_RANGE_MM = (0.4, 2)


def command(
    folder: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="The folder to write; made if need be."),
    ],
    variant_name: Variant = None,
    clearance_mm: Annotated[
        float,
        typer.Option(metavar="MM", help="Play on each side of a fit; more if parts jam."),
    ] = 0.2,
    sole_mm: Annotated[
        float,
        typer.Option(metavar="MM", help="The plastic under the sensor; thinner brings it nearer."),
    ] = SOLE_MM,
    as_json: AsJson = False,
) -> None:
    """Write the figure as STL and 3MF files for a 3D printer."""
    from edgar_hardware.errors import InputError, prefix_errors
    from edgar_hardware.files.output import replacing, writing
    from edgar_hardware.variants import variant_named
    from edgar_host.cli.progress import with_progress

    with prefix_errors("--variant"):
        variant = variant_named(variant_name or DEFAULT_VARIANT.name)
    least, most = CLEARANCE_RANGE_MM
    if not least <= clearance_mm <= most:
        raise InputError(
            f"--clearance-mm: {clearance_mm:g} is out of range; use {least} to {most}, "
            "since more would make walls too thin and less would not go together"
        )
    least, most = SOLE_RANGE_MM
    if not least <= sole_mm <= most:
        raise InputError(
            f"--sole-mm: {sole_mm:g} is out of range; use {least} to {most}, "
            "since less is not two layers; for a wider gap, add card to the board"
        )

    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is a file; name a folder to write into")
        folder.mkdir(parents=True, exist_ok=True)

    from edgar_workshop.body import export
    from edgar_workshop.body.design import Design
    from edgar_workshop.body.figure import Figure
    from edgar_workshop.body.printed import HOLLOW, PART_NAMES, printed_parts

    design = Design(variant, clearance_mm, sole_mm)
    with ExitStack() as stack:
        scratch = {
            name: stack.enter_context(replacing(folder / name)) for name in export.FILE_NAMES
        }
        parts = with_progress(printed_parts(design), len(PART_NAMES), "Sculpting")
        figure = Figure.of(design, parts)
        summary = figure.summary()
        for name, content in export.files(design, figure.printed).items():
            scratch[name].write_bytes(content)
    if as_json:
        typer.echo(json.dumps({**summary, "variant": variant.name, "files": export.FILE_NAMES}))
        return
    typer.echo(
        f"Wrote {len(PART_NAMES)} STL files and {export.ALL_PARTS} to {folder}.\n"
        f"Print {export.FIT_TEST} first, and try your parts in it. Then print the others as they "
        f"lie, without supports: all solid but {', '.join(HOLLOW)}, and the flame clear.\n"
        "Estimated, with cells: {mass_g:.0f} g, {height_mm:.0f} mm high, "
        "tips at {tip_deg:.0f} degrees; the gap is {gap_mm:g} mm.".format(**summary)
    )
