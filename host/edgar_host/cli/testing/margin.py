"""`edgar margin`: will these magnets work through this board?"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from edgar_host.cli.options import (
    EXIT_CHECK_FAILED,
    AsJson,
    CaveFile,
    FirmwareFolder,
    Seed,
    Variant,
)

_MOST_PASSES = 1_000_000


def _number(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, show_default="the variant's")


def command(
    variant: Variant = None,
    board: Annotated[
        str | None, typer.Option(metavar="NAME", help="A pico-w has a noisier supply; else pico.")
    ] = None,
    gap_mm: Annotated[
        float | None, _number("MM", "From the disc's top to the Hall element; tried ±1 mm.")
    ] = None,
    diameter_mm: Annotated[float | None, _number("MM", "Of each disc in the plates.")] = None,
    height_mm: Annotated[float | None, _number("MM", "Of each disc in the plates.")] = None,
    remanence_mt: Annotated[
        float | None, _number("MT", "Y30 ferrite has 380, N42 neodymium 1300.")
    ] = None,
    offset_mm: Annotated[
        float | None, _number("MM", "How far off a field's centre a child may be.")
    ] = None,
    tilt_deg: Annotated[
        float, typer.Option(metavar="D", help="He leans up to this far on the rim of his base.")
    ] = 0,
    calibrated: Annotated[
        bool,
        typer.Option("--calibrated", help="Each modelled dragon runs `edgar calibrate` first."),
    ] = False,
    settings_file: Annotated[
        Path | None,
        typer.Option("--settings", metavar="FILE", help="What `edgar settings --json` printed."),
    ] = None,
    cave_file: CaveFile = None,
    firmware_folder: FirmwareFolder = None,
    passes: Annotated[
        int, typer.Option(min=1, max=_MOST_PASSES, metavar="N", help="How many passes.")
    ] = 1000,
    seed: Seed = 0,
    as_json: AsJson = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Map gap against offset (PNG, SVG or PDF).")
    ] = None,
) -> None:
    """Find out how reliably a build would detect, and what to change. The default is `wide`."""
    from edgar_hardware.files.output import refuse_overlap, replacing
    from edgar_hardware.firmware import load_firmware
    from edgar_host.cli.progress import with_progress
    from edgar_sim.cave.file import load_playable_cave
    from edgar_sim.trials.margin.options import make_design, stored_fault
    from edgar_sim.trials.margin.reasons import saturation_warning
    from edgar_sim.trials.margin.report import assess

    design = make_design(
        load_playable_cave(cave_file),
        variant,
        settings_file,
        calibrated,
        board,
        load_firmware(firmware_folder) if firmware_folder else None,
        gap_mm=gap_mm,
        diameter_mm=diameter_mm,
        height_mm=height_mm,
        remanence_mt=remanence_mt,
        offset_mm=offset_mm,
        tilt_deg=tilt_deg,
    )
    if plot:
        from edgar_host.testing.exports.figures import check_plot_name
        from edgar_sim.trials.margin.grid import map_margin

        check_plot_name(plot)
        refuse_overlap([plot], [path for path in (settings_file, cave_file) if path])
        with replacing(plot) as scratch:
            # Only now: a bad name is refused without waiting for matplotlib.
            from edgar_host.testing.exports.margin_plot import write_margin_plot

            write_margin_plot(design, map_margin(design, seed, with_progress), scratch)
    report = assess(design, passes, seed, with_progress)
    if settings_file:
        report = replace(report, stored_fault=stored_fault(design))
    print(json.dumps(report.as_json()) if as_json else report)
    if warning := saturation_warning(design):
        typer.echo(f"edgar: warning: {warning}", err=True)
    if not report.ok:
        raise typer.Exit(EXIT_CHECK_FAILED)
