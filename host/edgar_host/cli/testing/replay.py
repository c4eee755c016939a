"""`edgar replay`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from edgar_host.cli.options import AsJson, FirmwareFolder

if TYPE_CHECKING:
    from edgar_sim.harness.probe import Event
    from edgar_sim.scenario.report import Report


def command(
    file: Annotated[Path, typer.Argument(metavar="TRACE", help="A CSV file of t_ms and adc.")],
    as_json: AsJson = False,
    firmware: FirmwareFolder = None,
) -> None:
    """Feed a recorded trace to the firmware."""
    from edgar_hardware.firmware import load_firmware
    from edgar_host.testing.exports.terminal import stream_replay
    from edgar_sim.trace.file import load_trace
    from edgar_sim.trace.replay import replay_events, report_without_events

    trace = load_trace(file, load_firmware(firmware))
    events = replay_events(trace, lambda warning: typer.echo(f"Warning: {warning}.", err=True))
    (_stream_json if as_json else stream_replay)(report_without_events(trace), events)


def _stream_json(report: "Report", events: Iterable["Event"]) -> None:
    """Print the report as JSON, streaming the events: a long noisy trace has millions."""
    head, opening, tail = json.dumps(report.as_json()).partition('"events": [')
    print(head + opening, end="")
    for number, (t_ms, event) in enumerate(events):
        print(", " * (number > 0) + json.dumps({"t_ms": t_ms, "step": 1, "event": event}), end="")
    print(tail)
