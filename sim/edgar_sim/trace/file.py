"""Read trace files."""

import csv
import re
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import indexOf
from pathlib import Path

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
from edgar_sim.trace.columns import PADDING, Column, parse_numbers, read_columns

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_LONGEST_HEADER = 10_000
_LATEST_MS = 1e13  # a Unix time in milliseconds still fits
_ROW_OF_NUMBERS = re.compile(r'[\s"]*[-+.]?\d.*[,;\t|][\s"]*[-+.]?\d')
_HOLDS_A_NUMBER = re.compile(r'[,;\t|][\s"]*[-+.]?\d[\d.eE+-]*[\s"]*([,;\t|]|$)')  # as units do
_SCOPE_HEADER = re.compile(r"\bstart\W+increment\b", re.I)


@dataclass(frozen=True)
class Trace:
    name: str
    times_ms: Floats
    counts: Counts
    conditions: Conditions


def load_trace(path: Path, firmware: Firmware | None = None) -> Trace:
    conditions = Conditions(firmware=firmware or load_firmware())
    text = read_text(path, limits.TRACE_BYTES)
    with prefix_errors(path):
        header_line, delimiter, header = _find_header(text)
        names = [name for name in (TIME, COUNTS, SETTINGS) if name in header]
        places = {name: header.index(name) for name in names}
        columns = read_columns(text, header_line, delimiter, len(header), places)
        del text  # a long trace is large
        times_ms = parse_numbers(columns[TIME], delimiter)
        counts = parse_numbers(columns[COUNTS], delimiter, whole=True)
        _check_values(times_ms, counts, columns)
        if SETTINGS in columns:
            conditions = _as_recorded(columns[SETTINGS], conditions)
    return Trace(path.name, times_ms, _as_counts(counts), conditions)


def _find_header(text: str) -> tuple[int, str, list[str]]:
    top = text[: _HEADER_WITHIN_LINES * _LONGEST_HEADER].split("\n")[:_HEADER_WITHIN_LINES]
    for number, line in enumerate(top, 1):
        for delimiter in _DELIMITERS:
            row = csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True)
            cells = [cell.strip(PADDING).casefold() for cell in next(row)]
            if TIME in cells and COUNTS in cells:
                for name in (TIME, COUNTS, SETTINGS):
                    if cells.count(name) > 1:
                        raise InputError(f"line {number}: two columns are named {name}; keep one")
                return number, delimiter, cells
    raise InputError(
        f"no header with the columns {TIME} and {COUNTS} above the samples; {_header_remedy(top)}. "
        f"{TIME} holds milliseconds, and {COUNTS} 12-bit counts: multiply seconds by 1000 and "
        f"volts by {ADC_CODES / SUPPLY_V:.0f}, divide 16-bit counts by 16, and round the counts"
    )


def _header_remedy(top: list[str]) -> str:
    above = takewhile(lambda line: not _ROW_OF_NUMBERS.match(line), top)
    headers = [line for line in above if re.search(r"[^\W\d]", line)]
    if not headers:
        return f"put the line {TIME},{COUNTS} first"
    if _SCOPE_HEADER.search(headers[0]):
        return (
            f"it has no time column, only a start and an increment, so add the column {TIME}, with "
            f"the row's number times the increment, and name the sensor's column {COUNTS}"
        )
    line = next((line for line in reversed(headers) if not _HOLDS_A_NUMBER.search(line)), None)
    line = (line or headers[-1])[:_LONGEST_HEADER]
    delimiter = max(_DELIMITERS, key=line.count)
    names = [quoted(name.strip(PADDING)) for name in next(csv.reader([line], delimiter=delimiter))]
    found = ", ".join(names[:8]) + ", ..." * (len(names) > 8)
    return f"its columns are {found}, so rename those of the time and of the sensor"


def _as_counts(numbers: Floats) -> Counts:
    with np.errstate(invalid="ignore"):  # those out of range are refused
        return numbers.astype(np.uint16)


def _counts_remedy(counts: Floats) -> str:
    if counts.min() >= -0.5 and counts.max() <= 5.5:
        return f"these look like volts, so multiply them by {ADC_CODES / SUPPLY_V:.0f} and round"
    if ADC_CODES <= np.median(counts[:: len(counts) // 1000 + 1]) < 1 << 16:
        return "these look like 16-bit counts, so divide them by 16 and round down"
    return "use whole numbers from 0 to 4095 (read_u16() >> 4)"


def _check_values(times_ms: Floats, counts: Floats, columns: dict[str, Column]) -> None:
    def refuse(wrong: NDArray[np.bool_], name: str, values: Floats, problem: str) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise columns[name].refusal(row, f"{values[row]:.15g} {problem}")

    refuse(
        (counts < 0) | (counts >= ADC_CODES) | (counts != _as_counts(counts)),
        COUNTS,
        counts,
        f"is no 12-bit count; {_counts_remedy(counts)}",
    )
    refuse(
        (times_ms < 0) | (times_ms > _LATEST_MS),
        TIME,
        times_ms,
        "is no possible time; count milliseconds from 0",
    )
    refuse(
        np.concatenate([[False], times_ms[1:] < times_ms[:-1]]),
        TIME,
        times_ms,
        "is earlier than the row before: time runs backwards; sort the rows by time",
    )
    refuse(
        times_ms > times_ms[0] + limits.SIMULATED_MS,
        TIME,
        times_ms,
        f"lies past the limit of {limits.SIMULATED_MS // 3_600_000} hours; shorten the trace",
    )


def _as_recorded(column: Column, plain: Conditions) -> Conditions:
    first_rows: dict[str, int] = {}
    for cell in dict.fromkeys(column.cells):  # a note that was filled down the column is read once
        note = cell.strip(PADDING).casefold()
        if note and note not in first_rows:
            row = indexOf(column.cells, cell)
            if first_rows:
                raise column.refusal(
                    row,
                    f"{quoted(note)} differs from line {column.lines[min(first_rows.values())]}; "
                    "a trace has one set of settings, so split the file",
                )
            first_rows[note] = row
    if not first_rows:
        raise InputError(
            f"the column {SETTINGS} is empty, so the dragon's settings are lost; copy them back "
            "from the first recorded row, or delete the column to use the defaults"
        )
    ((note, row),) = first_rows.items()
    words = note.split()
    with prefix_errors(f"line {column.lines[row]}: {SETTINGS}"):
        changed = parse_assignments((word for word in words if word != ON_USB), plain.schema)
        return replace(
            plain, settings=check_settings(changed, schema=plain.schema), usb_power=ON_USB in words
        )
