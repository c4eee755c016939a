"""`edgar check`."""

import json
import textwrap
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgar_hardware.errors import match_name, printable
from edgar_host.cli.options import EXIT_CHECK_FAILED, FirmwareFolder, Runtime, Variant

if TYPE_CHECKING:
    from edgar_host.testing.check.suite import Result

_COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow"}


def command(
    firmware_folder: FirmwareFolder = None,
    target: Annotated[
        str,
        typer.Option(
            "--target", metavar="TARGET", help="model, chip, usb, a serial port, or rig:PORT."
        ),
    ] = "model",
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK", help="Only `start` and this check. Repeat it for more."),
    ] = None,
    variant: Variant = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only one JSON object.")] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write JUnit XML, a test case a check.")
    ] = None,
    runtime: Runtime = None,
) -> None:
    """Say whether a firmware is a right dragon for the game. It needs no test of yours."""
    from edgar_hardware.files.output import refuse_overlap
    from edgar_hardware.firmware import load_firmware
    from edgar_hardware.variants import variant_named
    from edgar_host.cli.progress import with_progress
    from edgar_host.testing.check.bench import Bench
    from edgar_host.testing.check.suite import CHECKS, run_checks
    from edgar_host.testing.exports.junit import junit_file
    from edgar_host.testing.targets.kinds import choose_target
    from edgar_sim.scenario.setup import as_built
    from edgar_sim.scenario.support import check_setup

    firmware, choice = load_firmware(firmware_folder), choose_target(target, runtime)
    keys = {"variant": variant_named(variant).name} if variant else {}
    check_setup(choice.profile, as_built(firmware))
    names = [check.name for check in CHECKS]
    wanted = ["start", *(match_name("check", name, names) for name in only)] if only else names
    checks = [check for check in CHECKS if check.name in wanted]
    inputs = [*firmware.files.values(), *filter(None, (firmware.build_file, runtime))]
    refuse_overlap([junit] if junit else [], inputs)

    results = []
    with (
        junit_file(junit, choice.profile.name, [check.name for check in checks]) as cases,
        choice.connect() as connection,
    ):
        bench = Bench(connection, firmware, keys)
        for result in with_progress(run_checks(bench, checks), len(checks), "Checking"):
            results.append(result)
            cases.add_check(result.verdict, result.message)
            if not as_json:
                _print_row(result)
    failed = [result for result in results if result.verdict == "failed"]
    if as_json:
        rows = [{"name": r.name, "verdict": r.verdict, "message": r.message} for r in results]
        print(json.dumps({"ok": not failed, "checks": rows}))
    else:
        _print_end(results, failed, choice.profile.name)
    if failed:
        raise typer.Exit(EXIT_CHECK_FAILED)


def _print_row(result: "Result") -> None:
    verdict = typer.style(f"{result.verdict:8}", fg=_COLOURS[result.verdict])
    first, *traceback = result.summary.splitlines()
    typer.echo(f"{verdict} {result.name:14} {printable(' '.join([first, *traceback[-1:]]))}")


def _print_end(results: list["Result"], failed: list["Result"], target: str) -> None:
    """The first failure in full, since the others may only follow from it."""
    for result in failed:
        typer.secho(f"\n{result.name}", bold=True)
        keys, _, steps = result.scenario.partition("steps = [")
        brief = f"{result.advice}\n{keys}steps = [{' '.join(steps.split())}"
        text = result.message if result is failed[0] else brief
        typer.echo(textwrap.indent("\n".join(map(printable, text.splitlines())), "  "))
    counts = Counter(result.verdict for result in results)
    if failed:
        names = ", ".join(each.name for each in failed)
        begin = f"; begin with {failed[0].name}" if failed[1:] else ""
        line = f"FAILED on {target}: {names}{begin} ({counts['passed']} passed"
        typer.secho(f"\n{line}, {counts['skipped']} skipped)", bold=True)
    else:
        checks = f"{counts['passed']} check{'s' * (counts['passed'] != 1)}"
        typer.secho(f"\nPassed: {checks} on {target}, {counts['skipped']} skipped", bold=True)
