"""Read a trace of ours, or any other log of the sensor."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgar_hardware import limits
from edgar_hardware.errors import InputError, prefix_errors, quoted
from edgar_hardware.files.text import read_text
from edgar_hardware.firmware import Firmware, load_firmware
from edgar_hardware.rp2040 import ADC_CODES, SUPPLY_V
from edgar_hardware.settings import check_settings, parse_assignments
from edgar_hardware.trace import COUNTS, ON_USB, SETTINGS, TIME
from edgar_sim.harness.target import Conditions
from edgar_sim.physics.field import Floats
from edgar_sim.physics.sensor import Counts
from edgar_sim.scenario.setup import as_built
from edgar_sim.trace.table import Layout, Log, Table

MS_PER_UNIT = {"us": 0.001, "ms": 1.0, "s": 1000.0}
COUNTS_PER_UNIT = {
    "counts": 1.0,
    "u10": 4.0,
    "u16": 1 / 16,
    "mV": ADC_CODES / SUPPLY_V / 1000,
    "V": ADC_CODES / SUPPLY_V,
}

_LATEST_MS = 1e13  # a Unix time in milliseconds still fits
_BEYOND_THE_RAILS_V = 0.3  # a scope may read a little more than the ADC can


class Choice(NamedTuple):
    """A column, and its unit if the user has stated one."""

    column: str
    unit: str | None = None


@dataclass(frozen=True)
class Trace:
    name: str
    times_ms: Floats
    counts: Counts
    conditions: Conditions
    time: Choice
    signal: Choice
    is_recording: bool  # by `edgar`, so its units are beyond doubt


def load_trace(
    path: Path,
    firmware: Firmware | None = None,
    time: str | None = None,
    signal: str | None = None,
    rate_hz: float | None = None,
) -> Trace:
    """`time` and `signal` are COLUMN[:UNIT]. `rate_hz` takes the place of `time`."""
    if rate_hz is not None and (time is not None or not 0.001 <= rate_hz <= 1e9):
        raise InputError("--rate-hz takes the place of --time, and is a number from 0.001 to 1e9")
    conditions = as_built(firmware or load_firmware()).conditions
    if conditions.hall_switch:
        raise InputError(
            "a log holds an analog sensor's readings, and this dragon has a hall_switch"
        )
    time_choice = Choice("", "ms") if rate_hz else _choice(time or TIME, MS_PER_UNIT)
    text = read_text(path, limits.TRACE_BYTES)
    with prefix_errors(path):
        log = Log(text)
        signal_choice = _choice(signal or _default_signal(log, rate_hz), COUNTS_PER_UNIT)
        columns = [signal_choice.column] if rate_hz else [signal_choice.column, time_choice.column]
        layout = _find(log, columns)
        is_recording = SETTINGS in layout.header
        table = log.read(layout, layout.header.index(SETTINGS) if is_recording else None)
        del text, log  # a long trace is large
        counts = _counts(table, signal_choice)
        times_ms = _times_ms(table, time_choice, rate_hz)
        if is_recording:
            conditions = _as_recorded(table.notes, conditions)
    return Trace(path.name, times_ms, counts, conditions, time_choice, signal_choice, is_recording)


def _choice(option: str, units: Collection[str]) -> Choice:
    column, _, suffix = option.rpartition(":")
    for unit in units:
        if column and suffix.strip().casefold() == unit.casefold():
            return Choice(column.strip(), unit)
    return Choice(option.strip())


def _default_signal(log: Log, rate_hz: float | None) -> str:
    """A log without times often has just one column of numbers."""
    if rate_hz and len(log.numeric_places) == 1 and not log.find([COUNTS]):
        return str(log.numeric_places[0] + 1)
    return COUNTS


def _find(log: Log, columns: list[str]) -> Layout:
    layout = log.find(columns)
    if layout is None or len(set(layout.places)) < len(columns):
        raise InputError(
            f"found no rows of numbers under {' and '.join(map(quoted, reversed(columns)))}. "
            f"{log.example()}. Choose the columns by name or number: "
            f"--time COLUMN:UNIT ({', '.join(MS_PER_UNIT)}), or --rate-hz N if there are no times, "
            f"and --signal COLUMN:UNIT ({', '.join(COUNTS_PER_UNIT)})"
        )
    return layout


def _refuse(table: Table, wrong: NDArray[np.bool_], values: Floats, problem: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(f"line {table.lines[row]}: {values[row]:.15g} {problem}")


def _counts(table: Table, signal: Choice) -> Counts:
    unit = signal.unit or "counts"
    values, factor = np.frombuffer(table.columns[0]), COUNTS_PER_UNIT[unit]
    is_voltage = unit.endswith("V")
    beyond = _BEYOND_THE_RAILS_V * COUNTS_PER_UNIT["V"] if is_voltage else 0
    wrong = (values < -beyond / factor) | (values >= (ADC_CODES + beyond) / factor)
    if not is_voltage:
        wrong |= values != np.floor(values)
    _refuse(
        table,
        wrong,
        values,
        f"is no reading of the ADC in {unit}; state the unit with --signal {signal.column}:UNIT "
        f"({', '.join(COUNTS_PER_UNIT)}), and save numbers without thousands separators",
    )
    values *= factor  # in place, since a long trace is large
    values += 0.5 if is_voltage else 0
    return values.clip(0, ADC_CODES - 1, out=values).astype(np.uint16)


def _times_ms(table: Table, time: Choice, rate_hz: float | None) -> Floats:
    if rate_hz:
        times_ms = np.arange(len(table.lines), dtype=np.float64) * 1000 / rate_hz
    else:
        times_ms = np.frombuffer(table.columns[1])
        times_ms *= MS_PER_UNIT[time.unit or "ms"]
    check_unit = "check the unit of --time, or --rate-hz"
    impossible = (times_ms < -_LATEST_MS) | (times_ms > _LATEST_MS)
    _refuse(table, impossible, times_ms, f"ms is no possible time; {check_unit}")
    _refuse(
        table,
        np.concatenate([[False], times_ms[1:] < times_ms[:-1]]),
        times_ms,
        "ms is earlier than the row before; sort the rows by time, and save numbers without "
        "thousands separators",
    )
    _refuse(
        table,
        times_ms > times_ms[0] + limits.SIMULATED_MS,
        times_ms,
        f"ms lies past the limit of {limits.SIMULATED_MS // 3_600_000} hours; shorten the log, "
        f"or {check_unit}",
    )
    return times_ms


def _as_recorded(notes: dict[str, int], plain: Conditions) -> Conditions:
    lines = {note.casefold(): line for note, line in notes.items() if note}
    if not lines:
        raise InputError(
            f"the column {SETTINGS} is empty, so the dragon's settings are lost; copy them back "
            "from the first recorded row, or delete the column to use the defaults"
        )
    (note, line), *others = lines.items()
    if others:
        raise InputError(
            f"line {others[0][1]}: {SETTINGS}: {quoted(others[0][0])} differs from line {line}; "
            "a trace has one set of settings, so split the file"
        )
    words = note.split()
    with prefix_errors(f"line {line}: {SETTINGS}"):
        changed = parse_assignments((word for word in words if word != ON_USB), plain.schema)
        if plain.firmware.is_edgar:
            changed = check_settings(changed, schema=plain.schema)
        wired = {
            key: plain.settings[key]
            for key in plain.schema.pin_keys
            if key in plain.changed_settings
        }
        return replace(plain, settings=changed | wired, usb_power=ON_USB in words)
