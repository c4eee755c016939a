"""Find the rows of numbers in a log, and read some of its columns."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from edgar_hardware import limits
from edgar_hardware.errors import InputError, quoted

_DELIMITERS = ";\t|, "  # commas and spaces last, since a number may hold them too
_PADDING = ' \t"()[]'
_MOST_TEXT_LINES = 100  # before the first row, and after the last
_LONGEST_LINE = 10_000
_LABELLED = re.compile(r"[^\W\d]\w*[:=]([-+\d.,]+)")  # as in adc:2048, for Arduino's plotter
_COLUMN_NUMBER = re.compile(r"[0-9]{1,6}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d*)?", re.ASCII)
_GROUPED_BY_MARK = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d*", re.ASCII)


def number(cell: str) -> float | None:
    """A point or a comma is the decimal mark. If both are there, the first groups thousands."""
    cell = cell.strip(_PADDING)
    if not cell[-1:].isdigit() and not cell.endswith((".", ",")):  # Python would take nan and inf
        return None
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        if labelled := _LABELLED.fullmatch(cell):
            return number(labelled[1])
        if grouped := _GROUPED_BY_MARK.fullmatch(cell):
            return number(cell.replace(grouped[1], ""))
        return number(re.sub("[ ']", "", cell)) if _GROUPED.fullmatch(cell) else None


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str]  # in lower case; empty if all columns are chosen by number
    first_line: int  # of the rows, from 1
    places: list[int]  # of the chosen columns, from 0
    width: int


@dataclass(frozen=True)
class Table:
    lines: "array[int]"  # where each row stands
    columns: list["array[float]"]
    notes: dict[str, int]  # the different texts of one more column, with the first line of each


class Log:
    def __init__(self, text: str) -> None:
        if max(map(text.count, _DELIMITERS[:-1])) + text.count("\n") + 2 > limits.TRACE_CELLS:
            raise InputError(f"more than the limit of {limits.TRACE_CELLS} cells; shorten it")
        self._text = text
        self._top = [line[:_LONGEST_LINE] for line in islice(self._lines(), 2 * _MOST_TEXT_LINES)]
        # Most lines at the top are rows, so the commonest pattern of numbers is that of a row.
        patterns = [_pattern(line) for line in self._top]
        commonest = Counter(filter(None, reversed(patterns))).most_common(1)
        if not commonest:
            raise InputError("no row of numbers comes at its top; record it again")
        self._delimiter, self.numeric_places = commonest[0][0]
        self._example_line = patterns.index(commonest[0][0]) + 1

    def example(self) -> str:
        """A row, with the number of each cell."""
        cells = _split(self._top[self._example_line - 1], self._delimiter)
        shown = ", ".join(f"{at}: {quoted(cell)}" for at, cell in enumerate(cells[:8], 1))
        return f"Line {self._example_line} has the columns {shown}"

    def find(self, columns: Sequence[str]) -> Layout | None:
        """Where these columns are. Each is a name, or a number from 1."""
        names = [column.casefold() for column in columns if not _COLUMN_NUMBER.fullmatch(column)]
        found = self._header(names) if names else (self._delimiter, [], self._example_line - 1)
        if found is None:
            return None
        delimiter, header, lines_above = found
        places = [
            header.index(column) if column in names else int(column) - 1
            for column in map(str.casefold, columns)
        ]
        first_line = 0
        for line, text in enumerate(self._top[lines_above:], lines_above + 1):
            cells = _split(text, delimiter)
            numbers = [0 <= at < len(cells) and number(cells[at]) is not None for at in places]
            if any(numbers):
                first_line = first_line or line  # if it is damaged, `read` says so
            if all(numbers):
                return Layout(delimiter, header, first_line, places, max(len(cells), len(header)))
        return None

    def read(self, layout: Layout, note_place: int | None) -> Table:
        table = Table(array("I"), [array("d") for _ in layout.places], {})
        unread: list[InputError] = []  # harmless if no row follows: text may end a log
        for line, row in self._rows(layout):
            values = [number(row[at]) for at in layout.places]
            if None not in values:
                if unread:
                    raise unread[0]
                table.lines.append(line)
                for column, value in zip(table.columns, values, strict=False):
                    column.append(value or 0)
                if note_place is not None and row[note_place]:
                    table.notes.setdefault(row[note_place].strip(_PADDING), line)
            elif "".join(row).strip(_PADDING + _DELIMITERS):
                cell = row[layout.places[values.index(None)]]
                unread.append(
                    InputError(
                        f"line {line}: {quoted(cell)} is not a plain number; correct or delete "
                        "this line, and save numbers without thousands separators"
                    )
                )
                if len(unread) > _MOST_TEXT_LINES:
                    raise unread[0]
        return table

    def _header(self, names: list[str]) -> tuple[str, list[str], int] | None:
        for delimiter in _DELIMITERS:
            for line, text in enumerate(self._top, 1):
                header = [cell.casefold() for cell in _split(text, delimiter)]
                if set(names) <= set(header):
                    for name in names:
                        if header.count(name) > 1:
                            raise InputError(f"line {line}: two columns are named {name}; keep one")
                    return delimiter, header, line
        return None

    def _rows(self, layout: Layout) -> Iterator[tuple[int, list[str]]]:
        """Each with its line, and at least as wide as the layout."""
        above, width = layout.first_line - 1, layout.width
        lines = islice(self._lines(), above, None)
        reader = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True)
        line = above + 1
        try:
            for row in reader:
                next_line = above + reader.line_num + 1
                if next_line > line + 1 and _holds_rows(row, layout.delimiter):
                    raise csv.Error
                if len(row) > width and _is_shifted(row, layout):
                    raise InputError(
                        f"line {line}: {len(row)} values in {width} columns; if these are decimal "
                        "commas, part the columns with semicolons"
                    )
                yield line, row + [""] * (width - len(row))
                line = next_line
        except csv.Error:
            raise InputError(
                f"line {line}: a quote swallows the rows after it, or a cell is endless; correct it"
            ) from None

    def _lines(self) -> Iterator[str]:
        """One at a time, since a list of millions would fill the memory."""
        return (line[0] for line in re.finditer(r".*\n|.+", self._text))


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip(_PADDING) for cell in cells]


def _pattern(line: str) -> tuple[str, tuple[int, ...]] | None:
    """The line's delimiter, and the places of its numbers. None if it has no number."""
    used = [delimiter for delimiter in _DELIMITERS if delimiter in line.strip()]
    for delimiter in [*used, ";"]:
        cells = _split(line, delimiter)
        if places := tuple(at for at, cell in enumerate(cells) if number(cell) is not None):
            return delimiter, places
    return None


def _holds_rows(row: list[str], delimiter: str) -> bool:
    """Whether a quoted cell of several lines has a line in it that looks like a row."""
    inner_lines = (line for cell in row for line in cell.split("\n")[1:] if delimiter in line)
    return any(number(cell) is not None for line in inner_lines for cell in line.split(delimiter))


def _is_shifted(row: list[str], layout: Layout) -> bool:
    """Whether a decimal comma may have made two cells of one number."""
    from_chosen = row[max(layout.places) : max(layout.places) + 2]
    return layout.delimiter == "," and all(number(cell) is not None for cell in from_chosen)
