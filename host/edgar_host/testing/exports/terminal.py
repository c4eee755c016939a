"""Format a cave and a run's timeline for the terminal."""

import heapq
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from edgar_hardware.errors import printable
from edgar_sim.cave.layout import Cave
from edgar_sim.harness.findings import Kind, Timing
from edgar_sim.harness.probe import Event, Printed
from edgar_sim.scenario.file import Scenario
from edgar_sim.scenario.report import Report
from edgar_sim.scenario.route import legs
from edgar_sim.scenario.steps import Expectation, describe

_COLUMNS, _ROWS = 61, 16
_LABEL_CHARACTERS = 8
_FIRE = "bold red"
_EVENT_STYLES = {"magnet_found": "bold", "flame_on": _FIRE, "sensor_fault": "yellow"}
_FIGURES = (  # in the order of Timing
    ("the time between readings", "at most {} ms between readings"),
    ("the time to the flame", "at most {} ms from threshold to flame"),
    ("the heap", "{} bytes of heap growth"),
)
_REASONS: dict[Kind, str] = {
    "restart": "the firmware restarted {restarts}",
    "deadline": "a deadline was missed",
    "heap": "the heap fills up",
    "scale": "the log seems to be in another unit",
    "output-dropped": "some output was lost",
    "file-left-out": "a file was left out",
    "build": "the board runs another build",
    "unmeasured": "something could not be measured",
}

_Parts = list[tuple[str, str]]  # text and style


class _Note(NamedTuple):
    t_ms: float
    text: str
    style: str


def draw_cave(
    cave: Cave, side: str, burning: Collection[str], travelled: Collection[tuple[str, str]] = ()
) -> Text:
    """Burning fields stand between asterisks, so that they show without colour too."""
    reach_mm = max((abs(mm) for field in cave.fields.values() for mm in field.at_mm), default=1)
    places = {
        name: (
            round((field.at_mm[0] / (reach_mm or 1) + 1) / 2 * (_COLUMNS - 1)) + _LABEL_CHARACTERS,
            round((1 - field.at_mm[1] / (reach_mm or 1)) / 2 * (_ROWS - 1)),
        )
        for name, field in cave.fields.items()
    }
    canvas = [[(" ", "")] * (_COLUMNS + 2 * _LABEL_CHARACTERS) for _ in range(_ROWS)]
    for paths, mark in ((cave.paths[side], ("·", "dim")), (travelled, ("•", "yellow"))):
        for a, b in paths:
            (from_x, from_y), (to_x, to_y) = sorted((places[a], places[b]))
            count = max(abs(to_y - from_y), (to_x - from_x) // 2 if to_y == from_y else 0, 1)
            for share in (index / count for index in range(count + 1)):
                row, column = from_y + share * (to_y - from_y), from_x + share * (to_x - from_x)
                canvas[round(row)][round(column)] = mark
    for name, (column, row) in places.items():
        edge = "*" if name in burning else " "
        label = edge + name[:_LABEL_CHARACTERS] + edge
        for at, character in enumerate(label, column - len(label) // 2):
            canvas[row][at] = (character, _FIRE if name in burning else "")
    lines = [Text.assemble(*line[_LABEL_CHARACTERS // 2 - 1 :]) for line in canvas]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def format_cave(cave: Cave, problems: list[str]) -> Text:
    text = Text()
    for side in cave.paths:
        text.append(f"{cave.name}, {side} side\n\n", "bold")
        text.append(draw_cave(cave, side, ())).append("\n\n")
    patterns = {str(each): " ".join(sorted(cave.burning(each))) for each in cave.arrangements()}
    width = max(map(len, patterns))
    text.append(f"{'Arrangement':{width}}  Burning fields\n", "bold")
    for arrangement, burning in patterns.items():
        text.append(f"{arrangement:{width}}  {burning}\n")
    if problems:
        return text.append("\nNot playable:\n", _FIRE).append("- " + "\n- ".join(problems))
    different = len(set(patterns.values()))
    text.append("\nPlayable", "bold green")
    return text.append(f": {len(patterns)} arrangements, {different} different patterns.")


def format_run(scenario: Scenario, report: Report) -> Text:
    setup = scenario.setup
    slid = [
        pair for leg in legs(scenario.steps) if not leg.carried for pair in pairwise(leg.fields)
    ]
    text = Text.assemble(
        (f"{printable(scenario.name)} on {report.target}", "bold"),
        f": {setup.cave.name}, {setup.side} side, {setup.arrangement or 'free magnets'}\n\n",
        draw_cave(setup.cave, setup.side, setup.burning, set(slid)),
        ("\n\n  *X* lies over a magnet, • is where Edgar is pushed\n\n", "dim"),
    )
    for line in step_lines(scenario, report):
        text.append(line).append("\n")
    found = sum(event.event == "magnet_found" for event in report.events)
    return text.append("\n").append(_verdict(report, found))


def step_lines(scenario: Scenario, report: Report) -> Iterator[Text]:
    """Each step that began, followed by the events and prints that fell into it."""
    printed = defaultdict(list)
    sends = (Printed(t_ms, f"{line} gets {data!r}"[:200]) for t_ms, line, data in report.sends)
    said = heapq.merge(_whole_lines(report.printed), sends, key=lambda line: line.t_ms)
    notes = heapq.merge(
        (_Note(t_ms, f"| {text.expandtabs()}", "") for t_ms, text in said),
        (_Note(t_ms, f"warning, {warning}", "yellow") for t_ms, warning in report.warnings),
        key=lambda note: note.t_ms,
    )
    for note in notes:
        printed[report.step_at(note.t_ms)].append(note)
    failed = {failure.step for failure in report.failures}
    for number, start_ms in enumerate(report.step_starts_ms, 1):
        step = scenario.steps[number - 1]
        text = Text(f"{start_ms:9d} ms  step {number}: {describe(step)}")
        if number in failed or isinstance(step, Expectation):
            text.append(*(("  FAILED", _FIRE) if number in failed else ("  ok", "green")))
        yield text
        for parts in _timeline(report.events_by_step[number - 1], printed[number]):
            yield Text.assemble(*parts)


def stream_replay(events: Iterable[Event], report: Callable[[], Report]) -> None:
    """Print each event as it comes, then the verdict."""
    console, found = Console(soft_wrap=True), 0
    for parts in _timeline(events):
        found += sum(text == "magnet_found" for text, _ in parts)
        if console.is_terminal:
            console.print(Text.assemble(*parts))
        else:  # many times faster
            print("".join(text for text, _ in parts))
    show(_verdict(report(), found))


def tell_warnings(report: Report, told: set[str] | None = None) -> None:
    """On stderr, where they show beside --json too. Those in `told` are not repeated."""
    told = set() if told is None else told
    for _, (_, message) in report.warnings:
        if message not in told:
            print(f"Warning: {printable(message)}.", file=sys.stderr)
        told.add(message)


def _timeline(events: Iterable[Event], notes: Iterable[_Note] = ()) -> Iterator[_Parts]:
    """A line for each millisecond that has events, and one for each note."""
    happened = (
        (t_ms, [part for event in group for part in _styled(event.event)][1:])
        for t_ms, group in groupby(events, key=lambda event: int(event.t_ms))
    )
    said = ((int(t_ms), [(printable(text), style)]) for t_ms, text, style in notes)
    for t_ms, parts in heapq.merge(happened, said, key=lambda line: line[0]):
        yield [(f"{t_ms:9d} ms      ", "dim"), *parts]


def _styled(event: str) -> _Parts:
    return [(", ", ""), (event, _EVENT_STYLES.get(event, "cyan"))]


def _whole_lines(printed: Iterable[Printed]) -> Iterator[Printed]:
    """Join printed fragments into lines, each stamped with the time of its first character."""
    began_ms, unfinished = 0.0, ""
    for t_ms, text in printed:
        began_ms = began_ms if unfinished else t_ms
        *lines, unfinished = (unfinished + text).split("\n")
        for line in lines:
            yield Printed(began_ms, line)
            began_ms = t_ms
    if unfinished:
        yield Printed(began_ms, unfinished)


def _verdict(report: Report, found: int) -> Text:
    text = Text()
    if report.input == "injected":
        text.append("The input was injected over serial: sensor, wiring and ADC were not tested.\n")
    if report.energy:
        least_h, most_h = (round(hours) for hours in report.energy.battery_hours_range)
        hours = f"{least_h} to {most_h}" if least_h < most_h else f"about {most_h}"
        text.append(
            f"Estimated power: {report.energy.mean_mw:.0f} mW, which two AAA cells give for "
            f"{hours} h.\n"
        )
    text.append(_figures(report.timing))
    for failure in report.failures:
        message = failure.message.partition(":\n")[0]  # the timeline shows a crash's traceback
        text.append(f"{printable(report.scenario)}: step {failure.step}: {message}\n", _FIRE)
    length_s = (report.duration_ms - report.step_starts_ms[0]) / 1000
    summary = [f"{_counted(found, 'magnet')} found", f"{length_s:.1f} s simulated"]
    if others := len(report.warnings) - len(report.failed_kinds):
        summary.append(_counted(others, "warning"))
    if report.ok:
        checks = [_counted(report.checks, "check")] if report.checks else []
        text.append("Passed", "bold green").append(f": {', '.join(checks + summary)}")
    else:
        text.append("FAILED", _FIRE).append(f": {', '.join(_reasons(report))}; ")
        text.append(", ".join(summary))
    return text.append("\n")


def _figures(timing: Timing) -> str:
    measured, unmeasured = [], []
    for figure, (subject, wording) in zip(timing, _FIGURES, strict=True):
        if figure is None:
            unmeasured.append(subject)
        else:
            measured.append(wording.format(figure))
    lines = {"Measured": measured, "Not measured": unmeasured}
    return "".join(f"{label}: {', '.join(parts)}.\n" for label, parts in lines.items() if parts)


def _reasons(report: Report) -> Iterator[str]:
    if failed_checks := len(report.failures) - len(report.failed_kinds) - report.crashed:
        yield f"{failed_checks} of {_counted(report.checks, 'check')} did not hold"
    if report.crashed:
        yield "the firmware crashed"
    for kind in dict.fromkeys(report.failed_kinds):
        yield _REASONS[kind].format(restarts=_counted(report.restarts, "time"))


def _counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


def show(text: Text) -> None:
    Console(soft_wrap=True).print(text)
