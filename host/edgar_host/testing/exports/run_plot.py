"""A run as a picture: the route over the cave's field, then the sensor and the pins in time."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure

from edgar_firmware.config import schema
from edgar_hardware.errors import printable
from edgar_hardware.settings import as_values
from edgar_host.testing.exports.figures import plain_text, save_figure
from edgar_host.testing.exports.recording import Recording
from edgar_sim.cave.layout import START
from edgar_sim.physics.field import MagnetField
from edgar_sim.scenario.report import Report
from edgar_sim.scenario.route import legs, points_mm

_MAP_PIXELS = 300
_MOST_POINTS = 4000
_MOST_STEP_LABELS, _MOST_FAILURES = 30, 4
_ROUTE, _FIRE, _SOUND, _PIN, _FAILED = "#14532d", "#e8590c", "#5f3dc4", "#1971c2", "#c2255c"
_LATE = "#f59f00"


def write_plot(recording: Recording, path: Path) -> None:
    with plain_text():
        pins = recording.pin_changes
        heights_in = (2.4, 1, 1, *[0.5] * len(pins))
        lower_in = sum(heights_in) + 1.2
        figure = Figure(figsize=(9, 6 + lower_in), layout="constrained")
        grid = figure.add_gridspec(2, height_ratios=(6, lower_in))
        top, bottom = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
        _draw_cave(top.subplots(), recording)
        panels = bottom.subplots(len(heights_in), sharex=True, height_ratios=heights_in)
        sensor, flame, sound, *lanes = panels
        _draw_sensor(sensor, recording)
        end_ms = max(recording.report.duration_ms, 1)
        duties = [(t_ms, duty * 100) for t_ms, duty in recording.probe.flame_changes]
        _draw_levels(flame, duties, end_ms, _FIRE)
        flame.set(ylabel="flame duty, %", ylim=(0, 105))
        tones = [(t_ms, hz) for t_ms, _, hz in recording.probe.sound_changes]
        _draw_levels(sound, tones, end_ms, _SOUND)
        sounds = [*recording.probe.sound_changes, (end_ms, 0, 0)]
        for (from_ms, duty, hz), (to_ms, _, _) in pairwise(sounds):
            if duty and not hz:  # a clip has no one pitch
                sound.axvspan(from_ms / 1000, to_ms / 1000, color=_SOUND, alpha=0.3, lw=0)
        sound.set(ylabel="sound, Hz", ylim=(0, max([3000, *(hz for _, hz in tones)]) * 1.1))
        for lane, (gpio, changes) in zip(lanes, pins.items(), strict=True):
            _draw_levels(lane, changes, end_ms, _PIN)
            lane.set(ylabel=f"GP{gpio}", ylim=(0, 1.1), yticks=(0, 1))
        panels[-1].set(xlabel="time, s", xlim=(0, end_ms / 1000 * 1.01))
        _mark_steps(panels, recording.report)
        _mark_misses(panels, recording.report)
        _mark_failures(panels, recording.report)
        save_figure(figure, path)


def _draw_cave(axes: Axes, recording: Recording) -> None:
    setup = recording.scenario.setup
    cave, half_mm = setup.cave, setup.cave.size_mm / 2
    field = MagnetField(setup.magnets_mm, setup.build, recording.seed)
    x_mm, y_mm = np.meshgrid(*[np.linspace(-half_mm, half_mm, _MAP_PIXELS)] * 2)
    bz_mt = field.bz_mt(x_mm.ravel(), y_mm.ravel()).reshape(x_mm.shape)
    peak_mt = max(float(np.abs(bz_mt).max()), 10)
    image = axes.imshow(
        bz_mt,
        origin="lower",
        extent=(-half_mm, half_mm, -half_mm, half_mm),
        cmap="RdBu_r",
        norm=SymLogNorm(3, vmin=-peak_mt, vmax=peak_mt),
    )
    ticks = [mt for mt in (-100, -30, -8, -2, 0, 2, 8, 30, 100) if abs(mt) <= peak_mt]
    axes.figure.colorbar(image, label="modelled field at the sensor, mT", ticks=ticks, format="%g")
    for a, b in cave.paths[setup.side]:
        axes.plot(*zip(cave.fields[a].at_mm, cave.fields[b].at_mm, strict=True), c="0.75", lw=1)
    for name, place in cave.fields.items():
        axes.plot(*place.at_mm, "o", ms=4, c="0.45")
        axes.annotate(name, place.at_mm, (13, 11), textcoords="offset points", size=8, ha="center")
    _draw_route(axes, recording)
    axes.set(xlabel="x, mm (solid: pushed, dashed: carried)", ylabel="y, mm")
    axes.set_title(
        f"{printable(recording.scenario.name)} on {printable(recording.report.target)}: {cave.name}"
    )


def _draw_route(axes: Axes, recording: Recording) -> None:
    setup = recording.scenario.setup
    at_mm = setup.cave.fields[START].at_mm
    drawn = set()
    for leg in legs(recording.scenario.steps):
        for to_mm in points_mm(setup, leg.step):
            if (at_mm, to_mm, leg.carried) not in drawn:
                drawn.add((at_mm, to_mm, leg.carried))
                style = {"ls": "--", "lw": 1} if leg.carried else {"lw": 2}
                arrow = {"arrowstyle": "-|>", "color": _ROUTE, **style}
                axes.annotate("", to_mm, at_mm, arrowprops=arrow)
            at_mm = to_mm


def _draw_sensor(axes: Axes, recording: Recording) -> None:
    signal = recording.signal
    # A long run is drawn as the lowest and highest of each stretch, so that no pass is lost.
    starts_ms = np.arange(0, len(signal), len(signal) // _MOST_POINTS + 1)
    if len(signal):
        extremes = [np.minimum.reduceat(signal, starts_ms), np.maximum.reduceat(signal, starts_ms)]
        axes.plot(np.repeat(starts_ms, 2) / 1000, np.ravel(extremes, order="F"), c="0.15", lw=0.8)
    values = as_values(recording.scenario.setup.conditions.all_settings)
    for index, label, style in ((schema.ON_COUNTS, "on", "--"), (schema.OFF_COUNTS, "off", ":")):
        for pole in (1, -1):
            level = values[schema.ZERO_COUNTS] + pole * values[index]
            axes.axhline(level, c=_FIRE, ls=style, lw=0.8, label=f"{label} threshold" * (pole > 0))
    found_s = [e.t_ms / 1000 for e in recording.report.events if e.event == "magnet_found"]
    at_top = axes.get_xaxis_transform()
    axes.plot(found_s, [0.96] * len(found_s), "v", c=_FIRE, transform=at_top, label="magnet_found")
    axes.margins(y=0.12)
    axes.set(ylabel="sensor, ADC counts")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1.13), ncols=3, frameon=False)


def _mark_steps(panels: Sequence[Axes], report: Report) -> None:
    """Steps that begin too close together share a line and a label."""
    groups: list[list[int]] = []
    last_ms = -math.inf
    for number, start_ms in enumerate(report.step_starts_ms, 1):
        if start_ms - last_ms > report.duration_ms / _MOST_STEP_LABELS:
            groups.append([])
            last_ms = start_ms
        groups[-1].append(number)
    starts_s = [report.step_starts_ms[group[0] - 1] / 1000 for group in groups]
    for axes in panels:
        axes.vlines(starts_s, 0, 1, "0.7", lw=0.5, transform=axes.get_xaxis_transform(), zorder=0)
    labels = [f"{group[0]}–{group[-1]}" if group[1:] else str(group[0]) for group in groups]
    top = panels[0].secondary_xaxis("top")
    top.set_xticks(starts_s, labels, size=7)
    panels[0].annotate(
        "step", (0, 1), (-14, 7), "axes fraction", "offset points", ha="right", size=8
    )


def _mark_misses(panels: Sequence[Axes], report: Report) -> None:
    """A band for each missed deadline, and words for the worst of each kind."""
    for axes in panels:
        spans_s = [
            (miss.from_ms / 1000, (miss.to_ms - miss.from_ms) / 1000) for miss in report.misses
        ]
        axes.broken_barh(
            spans_s, (0, 1), color=_LATE, alpha=0.5, lw=1, transform=axes.get_xaxis_transform()
        )
    for what, axes, words in (("gap", panels[0], "no reading for"), ("flame", panels[1], "late:")):
        if misses := [miss for miss in report.misses if miss.what == what]:
            from_ms, to_ms, _, cause = max(misses, key=lambda miss: miss.to_ms - miss.from_ms)
            axes.text(
                from_ms / 1000,
                0.05,
                f"{words} {to_ms - from_ms:.1f} ms" + (f" ({cause})" if cause else ""),
                transform=axes.get_xaxis_transform(),
                ha="left" if from_ms < report.duration_ms / 2 else "right",
                size=8,
                bbox={"facecolor": "white", "edgecolor": _LATE, "pad": 2},
            )


def _mark_failures(panels: Sequence[Axes], report: Report) -> None:
    shown = report.failures[-_MOST_FAILURES:]
    warned = report.failures[: len(report.failed_kinds)]  # these are not at a step's beginning
    for failure in (each for each in shown if each not in warned):
        crash = report.crashed and failure is shown[-1]
        t_ms = report.duration_ms if crash else report.step_starts_ms[failure.step - 1]
        for axes in panels:
            axes.axvline(t_ms / 1000, c=_FAILED, lw=2)
    lines = [
        f"FAILED step {step}: {printable(re.split(':$|;', text, flags=re.M)[0])[:100]}"
        for step, text in shown
    ]
    if earlier := len(report.failures) - len(shown):
        lines.insert(0, f"{earlier} earlier failures, and:")
    if lines:
        panels[0].set_title("\n".join(lines), color=_FAILED, size=10, pad=44)


def _draw_levels(
    axes: Axes, changes: list[tuple[float, float]], end_ms: float, colour: str
) -> None:
    times_ms, levels = np.array([(0, 0), *changes, (end_ms, 0)]).T
    axes.fill_between(times_ms / 1000, levels, step="post", color=colour, lw=0.3)
