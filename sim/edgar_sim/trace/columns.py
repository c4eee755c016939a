"""Read numeric CSV columns with any delimiter and decimal mark. Refuse ambiguous ones."""

import csv
import io
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from edgar_hardware import limits
from edgar_hardware.errors import InputError, quoted
from edgar_sim.physics.field import Floats

PADDING = ' \t"'

_ROWS_AT_ONCE = 500
_CHARACTERS_AT_ONCE = 1 << 16
_LONGEST_CELL = 64
_PLAIN_INTEGERS = re.compile(r"(?:[0-9]{1,15}+\0)*+")
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# By decimal mark: a number, with an exponent or with its thousands set apart.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
        rf"|[1-9]\d{{0,2}}([{grouping} ']\d{{3}})+([{mark}]\d*)?)",
        re.ASCII,
    )
    for mark, grouping in (".,", ",.")
}


class Cells:
    """Kept in compressed batches: a string for each of millions of cells would fill the memory."""

    def __init__(self) -> None:
        self._batches: list[bytes] = []

    def add(self, cells: Iterable[str]) -> None:
        self._batches.append(zlib.compress("\0".join(cells).encode(), 1))

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(batch.split("\0") for batch in self.joined())

    def joined(self) -> Iterator[str]:
        return (zlib.decompress(batch).decode() for batch in self._batches)


class Column(NamedTuple):
    """One cell for each row that is not empty, and the line on which that row ends."""

    name: str
    cells: Cells
    lines: Sequence[int]

    def refusal(self, row: int, problem: str) -> InputError:
        return InputError(f"line {self.lines[row]}: {self.name}: {problem}")


class _Layout(NamedTuple):
    delimiter: str
    width: int
    last_is_spare: bool  # then a decimal comma may push a number into it

    def is_plain(self, rows: list[list[str]]) -> bool:
        """A quick test that `tidied` has nothing to do, as in a recording of ours."""
        firsts = map(itemgetter(0), rows)
        return set(map(len, rows)) == {self.width} and all(map(str.isdigit, firsts))

    def tidied(
        self, rows: list[list[str]], line: int, last_line: int, lines: "array[int]"
    ) -> Iterator[list[str]]:
        """The rows below `line` that are not empty, at full width. Their lines go to `lines`."""
        blank, width = f"{PADDING}{self.delimiter}\n\v\f", self.width
        for row in rows:
            joined = "".join(row)
            first_line, line = line + 1, line + 1 + joined.count("\n")
            if line > first_line and (line >= last_line or _holds_rows(row, self.delimiter)):
                raise InputError(
                    f"line {first_line}: a quote swallows the rows after it; remove it"
                )
            if not joined.strip(blank):
                continue
            if len(row) > width and (
                "".join(row[width:]).strip(blank)
                or (self.last_is_spare and row[width - 1][:1].isdigit())
            ):
                raise InputError(
                    f"line {first_line}: {len(row)} values under {width} column names; if these "
                    "are decimal commas, part the columns with semicolons"
                )
            lines.append(line)
            yield row + [""] * (width - len(row))


def read_columns(
    text: str, header_line: int, delimiter: str, width: int, places: dict[str, int]
) -> dict[str, Column]:
    """The columns at `places`, from below a header that has `width` names."""
    start = 0
    for _ in range(header_line):
        start = text.find("\n", start) + 1 or len(text)
    line_ends = text.count("\n", start)
    if text.count(delimiter, start) + line_ends + 2 > limits.TRACE_CELLS:
        raise InputError(f"more than the limit of {limits.TRACE_CELLS} cells; split or shorten it")
    last_line = header_line + line_ends + 2  # an empty one, unless a quote is left open
    reader = csv.reader(
        chain.from_iterable(_lines(text, start)), delimiter=delimiter, skipinitialspace=True
    )
    layout = _Layout(delimiter, width, delimiter == "," and width - 1 not in places.values())
    lines, line = array("I"), header_line
    columns = {name: Column(name, Cells(), lines) for name in places}
    old_limit = csv.field_size_limit(limits.TRACE_BYTES)
    try:
        while rows := list(islice(reader, _ROWS_AT_ONCE)):
            above, line = line, header_line + reader.line_num
            if line - above == len(rows) and layout.is_plain(rows):
                lines.extend(range(above + 1, line + 1))
            else:
                rows = list(layout.tidied(rows, above, last_line, lines))
            for name, place in places.items() if rows else ():
                columns[name].cells.add(map(itemgetter(place), rows))
    finally:
        csv.field_size_limit(old_limit)
    if not lines:
        raise InputError("there is a header but no samples; record it again")
    return columns


def _lines(text: str, start: int) -> Iterator[io.StringIO]:
    """The text from `start` and two line ends more, in pieces of whole lines."""
    while end := text.find("\n", start + _CHARACTERS_AT_ONCE) + 1:
        yield io.StringIO(text[start:end])
        start = end
    yield io.StringIO(text[start:] + "\n\n")


def parse_numbers(column: Column, delimiter: str, whole: bool = False) -> Floats:
    """Parse a column's cells. `whole` means that integers are expected."""
    numbers, row = np.empty(len(column.lines)), 0
    for joined in column.cells.joined():
        if not _PLAIN_INTEGERS.fullmatch(joined + "\0"):  # as we record them
            return np.fromiter(_typed_numbers(column, delimiter, whole), float, len(numbers))
        batch = np.fromstring(joined.replace("\0", " "), np.int64, sep=" ")
        numbers[row : row + len(batch)] = batch
        row += len(batch)
    return numbers


def _typed_numbers(column: Column, delimiter: str, whole: bool) -> Iterator[float]:
    mark = _decimal_mark(column, delimiter, whole)
    plain = str.maketrans(mark, ".", ".,' ".replace(mark, ""))
    for row, cell in _trimmed(column):
        if not _NUMBER[mark].fullmatch(cell):
            raise column.refusal(
                row,
                f"{quoted(cell)} is not a plain number with {mark!r} as its decimal mark; "
                "correct it",
            )
        yield float(cell.translate(plain))


def _trimmed(column: Column) -> Iterator[tuple[int, str]]:
    for row, padded in enumerate(column.cells):
        if len(cell := padded.strip(PADDING)) > _LONGEST_CELL:
            raise column.refusal(row, f"{quoted(cell)} is too long a number; correct it")
        yield row, cell


def _holds_rows(row: list[str], delimiter: str) -> bool:
    return any("\n" in cell and cell.count(delimiter) > 1 for cell in row)


def _decimal_mark(column: Column, delimiter: str, whole: bool) -> str:
    ambiguous_row, ambiguous = 0, ""
    for row, cell in _trimmed(column):
        at = max(cell.rfind("."), cell.rfind(","))
        if at < 0:
            continue
        if cell.count(cell[at]) > 1:  # as in 1.234.567
            return "," if cell[at] == "." else "."
        if not _COULD_BE_THOUSANDS.fullmatch(cell):
            return cell[at]
        if not ambiguous:
            ambiguous_row, ambiguous = row, cell
    if not ambiguous:
        return "."
    mark = "." if "." in ambiguous else ","
    # With the file's own decimal mark on every row, it is a fixed format and no grouping. Among
    # whole numbers, 2.000 may still be two thousand.
    is_native = (delimiter, mark) in ((",", "."), (";", ","))
    if is_native and not whole and all(mark in cell or cell == "0" for _, cell in _trimmed(column)):
        return mark
    remedy = "as whole counts, not volts" if whole else "with fewer than three decimals"
    raise column.refusal(
        ambiguous_row,
        f"{quoted(ambiguous)} is ambiguous, since {mark!r} may be a decimal mark or a thousands "
        f"separator; save it without thousands separators and {remedy}",
    )
