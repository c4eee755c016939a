"""The report section and the artifact files of a failed test."""

from contextlib import suppress
from pathlib import Path

from edgar_hardware import limits
from edgar_hardware.errors import DeviceError, InputError
from edgar_hardware.files.output import replacing, writing
from edgar_host.testing.exports.recording import Recording
from edgar_host.testing.exports.terminal import step_lines
from edgar_sim.scenario.file import Scenario
from edgar_sim.scenario.runner import Run

_SHOWN_LINES = 30


def gather(run: Run, test_name: str, folder: Path | None) -> str:
    """The last steps, events and printed lines. With a `folder`, all of the run goes there."""
    known_crash = run.target.probe.crash
    with suppress(DeviceError):  # the test's own error tells of a lost board
        run.target.conclude()
    report = run.report(test_name)
    scenario = Scenario(test_name, run.setup, tuple(run.steps), report.duration_ms)
    lines = [line.plain for line in step_lines(scenario, report)]
    if run.target.probe.crash is not known_crash:
        lines.append(str(run.target.probe.crash))
    title = f"On {report.target}, firmware build {report.firmware_build or 'unknown'}:"
    earlier = "\n".join(lines[:-_SHOWN_LINES])
    hidden = [f"warning, {w}" for _, w in report.warnings if f"warning, {w}" in earlier]
    shown = [title, *hidden, *["      ..."] * (len(lines) > _SHOWN_LINES), *lines[-_SHOWN_LINES:]]
    if folder:
        recording = Recording(scenario, report, run.target.probe, run.seed)
        try:
            _write_files(recording, "\n".join([title, *lines, ""]), folder)
            shown.append(f"The files of this run are in {folder}")
        except InputError as error:
            shown.append(f"No files were left: {error}")
    return "\n".join(shown)


def _write_files(recording: Recording, timeline: str, folder: Path) -> None:
    from edgar_host.testing.exports.run_plot import write_plot  # matplotlib loads slowly
    from edgar_host.testing.exports.waveform import write_vcd

    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "transcript.txt") as scratch:
        serial = recording.probe.transcript()
        scratch.write_text(timeline + (serial and f"\n{serial}\n"), encoding="utf-8")
    if recording.report.duration_ms <= limits.EXPORTED_MS:
        for name, write in (("plot.png", write_plot), ("waveforms.vcd", write_vcd)):
            with replacing(folder / name) as scratch:
                write(recording, scratch)
