"""`edgar run`."""

import json
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgar_hardware import limits
from edgar_hardware.errors import InputError
from edgar_host.cli.options import (
    EXIT_CHECK_FAILED,
    AsJson,
    CaveFile,
    FirmwareFolder,
    RoarFile,
    Runtime,
    Seed,
    Strict,
    given_roar,
)

if TYPE_CHECKING:
    from edgar_host.testing.exports.recording import Recording

# option: module in edgar_host.testing.exports, function
_EXPORTS = {
    "--record": ("recording", "write_trace"),  # first: only it can still be refused
    "--plot": ("run_plot", "write_plot"),
    "--wav": ("wav", "write_wav"),
    "--vcd": ("waveform", "write_vcd"),
}


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SCENARIO", help="Scenario files; with none, a tour."),
    ] = None,
    target: Annotated[
        str,
        typer.Option(
            "--target",
            metavar="TARGET",
            help="model, chip (an emulated RP2040), usb, a serial port or pyserial URL, "
            "or rig:PORT (through a second Pico).",
        ),
    ] = "model",
    cave_file: CaveFile = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw route and signals (.png, .svg, .pdf).")
    ] = None,
    wav: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the sound.")] = None,
    vcd: Annotated[Path | None, typer.Option(metavar="FILE", help="Write waveforms.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a trace for `edgar replay`.")
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write JUnit XML, a test case a scenario.")
    ] = None,
    firmware_folder: FirmwareFolder = None,
    runtime: Runtime = None,
    flash_cache: Annotated[
        bool, typer.Option("--flash-cache", help="On chip, charge flash-cache misses too.")
    ] = False,
    strict: Strict = False,
    roar_file: RoarFile = None,
) -> None:
    """Run scenarios against the firmware."""
    from edgar_hardware.choices import Choices
    from edgar_hardware.files.output import refuse_overlap, replacing
    from edgar_hardware.firmware import load_firmware
    from edgar_host.testing.exports.figures import check_plot_name
    from edgar_host.testing.exports.junit import junit_file
    from edgar_host.testing.exports.recording import Recording
    from edgar_host.testing.exports.terminal import format_run, show, tell_warnings
    from edgar_host.testing.targets.kinds import choose_target
    from edgar_sim.cave.file import load_cave, load_playable_cave
    from edgar_sim.harness.probe import Probe
    from edgar_sim.scenario.file import load_scenario
    from edgar_sim.scenario.runner import run_on
    from edgar_sim.scenario.support import check_scenario
    from edgar_sim.scenario.tour import tour

    firmware = load_firmware(firmware_folder)
    cave = load_cave(cave_file) if files else load_playable_cave(cave_file)
    scenarios = [load_scenario(file, cave, firmware) for file in files or ()]
    roar = given_roar(roar_file)
    scenarios = scenarios or [tour(cave, firmware, roar.duration_ms if roar else 0)]
    if roar:
        scenarios = [scenario.storing(Choices(own_clips=roar.files)) for scenario in scenarios]
    if strict:
        scenarios = [replace(scenario, setup=scenario.setup.strict()) for scenario in scenarios]
    choice = choose_target(target, runtime, flash_cache)
    for scenario in scenarios:
        check_scenario(choice.profile, scenario)
    wanted = zip(_EXPORTS, (record, plot, wav, vcd), strict=True)
    exports = {option: path for option, path in wanted if path}
    _check_exportable(list(exports), [scenario.duration_ms for scenario in scenarios])
    inputs = [*(files or ()), *firmware.files.values(), *filter(None, (cave_file, runtime))]
    inputs += filter(None, [roar_file])
    refuse_overlap([*exports.values(), *filter(None, [junit])], inputs)
    if plot:
        check_plot_name(plot)

    all_ok, crashes, told = True, [], set[str]()
    names = [str(file) for file in files] if files else [scenarios[0].name]
    with ExitStack() as stack:
        cases = stack.enter_context(junit_file(junit, choice.profile.name, names))
        outputs = stack.enter_context(ExitStack())
        scratch = {name: outputs.enter_context(replacing(path)) for name, path in exports.items()}
        profile, make_target = stack.enter_context(choice.connect())
        for scenario in scenarios:
            probe = Probe(record=bool(exports))
            report = run_on(make_target(probe, scenario.setup.conditions), scenario, seed, profile)
            cases.add(scenario, report)
            for option, path in exports.items():
                _export(option, Recording(scenario, report, probe, seed), path, scratch[option])
            outputs.close()  # now, so that `| head` does not cost the files
            if as_json:
                print(json.dumps(report.as_json()), flush=True)
            else:
                show(format_run(scenario, report))
            tell_warnings(report, told)
            all_ok &= report.ok
            crashes += [probe.crash] if probe.crash else []
    if crashes:
        raise crashes[0]
    if not all_ok:
        raise typer.Exit(EXIT_CHECK_FAILED)


def _export(option: str, recording: "Recording", path: Path, scratch: Path) -> None:
    from edgar_hardware.files.output import writing

    module, function = _EXPORTS[option]
    with writing(path):
        getattr(import_module(f"edgar_host.testing.exports.{module}"), function)(recording, scratch)


def _check_exportable(options: list[str], durations_ms: list[float]) -> None:
    if options and len(durations_ms) > 1:
        raise InputError(f"{options[0]} takes one scenario, not {len(durations_ms)}; name just one")
    if options and durations_ms[0] > limits.EXPORTED_MS:
        raise InputError(
            f"{options[0]}: the run is longer than the limit for exports, "
            f"{limits.EXPORTED_MS // 3_600_000} hours; shorten it"
        )
