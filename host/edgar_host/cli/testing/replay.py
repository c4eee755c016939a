"""`edgar replay`."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgar_host.cli.options import EXIT_CHECK_FAILED, AsJson, FirmwareFolder, Strict

if TYPE_CHECKING:
    from edgar_sim.harness.probe import Event
    from edgar_sim.scenario.report import Report


def command(
    file: Annotated[Path, typer.Argument(metavar="LOG", help="A trace, or any log of numbers.")],
    time: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN:UNIT",
            help="A name, or a number from 1; the unit is us, ms or s. Else t_ms:ms.",
        ),
    ] = None,
    signal: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN:UNIT",
            help="The sensor's column; the unit is counts, u10, u16, mV or V. Else adc:counts.",
        ),
    ] = None,
    rate_hz: Annotated[
        float | None, typer.Option(metavar="N", help="Rows a second, in place of --time.")
    ] = None,
    as_json: AsJson = False,
    firmware: FirmwareFolder = None,
    strict: Strict = False,
) -> None:
    """Feed a log of the sensor to the firmware."""
    from edgar_hardware.firmware import load_firmware
    from edgar_host.testing.exports.terminal import stream_replay, tell_warnings
    from edgar_sim.trace.file import load_trace
    from edgar_sim.trace.replay import Replay

    replay = Replay(load_trace(file, load_firmware(firmware), time, signal, rate_hz), strict)
    (_stream_json if as_json else stream_replay)(replay.events(), replay.report)
    tell_warnings(replay.report())
    if not replay.report().ok:
        raise typer.Exit(EXIT_CHECK_FAILED)


def _stream_json(events: Iterable["Event"], report: Callable[[], "Report"]) -> None:
    """Print the report as JSON, streaming the events: a long noisy trace has millions."""
    print('{"events": [', end="")
    for number, (t_ms, event) in enumerate(events):
        print(", " * (number > 0) + json.dumps({"t_ms": t_ms, "step": 1, "event": event}), end="")
    rest = {key: value for key, value in report().as_json().items() if key != "events"}
    print("], " + json.dumps(rest).removeprefix("{"))
