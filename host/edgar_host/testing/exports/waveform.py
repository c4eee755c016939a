"""A run as a value change dump, for GTKWave or PulseView."""

import heapq
from collections.abc import Iterator
from pathlib import Path

from vcd import VCDWriter

from edgar_host.testing.exports.recording import Recording

# name: kind, bits. PulseView shows the wires; GTKWave shows the numbers too. These are
# reals, because libsigrok 0.5 skips those, and stops reading at a vector.
_SIGNALS = {
    "power": ("wire", 1),
    "magnet": ("wire", 1),
    "flame": ("wire", 1),
    "sound": ("wire", 1),
    "late_reading": ("wire", 1),
    "late_flame": ("wire", 1),
    "adc": ("real", 64),
    "flame_duty": ("real", 64),
    "sound_hz": ("real", 64),
}

_Change = tuple[float, str, float]


def write_vcd(recording: Recording, path: Path) -> None:
    samples = ((t_ms, "adc", counts) for t_ms, counts in enumerate(recording.signal.data))
    others = sorted(_changes(recording), key=_time_ms)
    with path.open("w", encoding="ascii", newline="\n") as file:
        writer = VCDWriter(file, timescale="1 us", date="")
        signals = dict(_SIGNALS)
        for gpio in recording.pin_changes:
            signals |= {f"gp{gpio}": ("wire", 1), f"gp{gpio}_duty": ("real", 64)}
        variables = {
            name: writer.register_var("edgar", name, kind, size=bits, init=0)
            for name, (kind, bits) in signals.items()
        }
        for t_ms, name, value in heapq.merge(samples, others, key=_time_ms):
            writer.change(variables[name], round(t_ms * 1000), value)
        writer.close(round(recording.report.duration_ms * 1000))


def _time_ms(change: _Change) -> float:
    return change[0]


def _changes(recording: Recording) -> Iterator[_Change]:
    for t_ms, on in recording.power_changes:
        yield t_ms, "power", int(on)
        if not on:
            yield t_ms, "magnet", 0
    for event in recording.report.events:
        if event.event.startswith("magnet_"):
            yield event.t_ms, "magnet", int(event.event == "magnet_found")
    for from_ms, to_ms, what, _ in recording.report.misses:
        wire = "late_reading" if what == "gap" else "late_flame"
        yield from_ms, wire, 1
        yield min(to_ms, recording.report.duration_ms), wire, 0
    for changed_ms, duty in recording.probe.flame_changes:
        yield changed_ms, "flame", int(duty > 0)
        yield changed_ms, "flame_duty", duty
    for changed_ms, duty, hz in recording.probe.sound_changes:
        yield changed_ms, "sound", int(duty > 0)
        yield changed_ms, "sound_hz", hz
    for gpio, changes in recording.pin_changes.items():
        for changed_ms, duty in changes:
            yield changed_ms, f"gp{gpio}", int(duty > 0)
            yield changed_ms, f"gp{gpio}_duty", duty
