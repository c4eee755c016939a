"""The columns of a trace file, and its writer. A board and a simulation both record one."""

import csv
from collections.abc import Iterable, Mapping
from typing import TextIO

from edgar_hardware.settings import format_assignments, with_names

TIME, COUNTS, SETTINGS = "t_ms", "adc", "edgar_settings"
ON_USB = "usb_power"


class TraceWriter:
    """The dragon's settings go into a third column of the first row."""

    def __init__(self, file: TextIO, settings: Mapping[str, int | None], usb_power: bool) -> None:
        self.flush = file.flush
        self._rows = csv.writer(file, lineterminator="\n")
        self._rows.writerow((TIME, COUNTS, SETTINGS))
        self._note = format_assignments(with_names(settings)) + f" {ON_USB}" * usb_power

    def write(self, samples: Iterable[tuple[int, int]]) -> None:
        """Each is (t_ms, counts)."""
        for t_ms, counts in samples:
            self._rows.writerow((t_ms, counts, self._note))
            self._note = ""
