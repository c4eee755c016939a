"""The manual's table of which target catches which fault is what `edgar check` says."""

import re
from pathlib import Path

import pytest

from edgar_hardware.errors import DeviceError
from tests.support.checks import checked
from tests.support.forks import fork
from tests.support.planted import BUGS, TARGETS, opened
from tests.support.tiers import sample

pytestmark = pytest.mark.slow

PAGE = Path(__file__).parents[2] / "docs/test/check.md"
CELLS = {"failed": "Caught", "passed": "Missed", "skipped": ""}


def on(target, *values):
    return pytest.param(*values, target, marks=[pytest.mark.chip] * (target != "model"))


CASES = [on(target, bug) for bug in BUGS for target in TARGETS]
IN_CI = [
    *(on("model", bug) for bug in BUGS),
    on("chip", "The LED's driver computes 64 floats"),
    on("PORT", "One reading is believed"),
    on("rig:PORT", "The flame is on GP14"),
]


def table():
    page = PAGE.read_text(encoding="utf-8")
    lines = re.search(r"^\| Fault .*?(\n\n|\Z)", page, re.M | re.S)[0].strip().splitlines()[2:]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return {fault: dict(zip(["check", *TARGETS], cells, strict=True)) for fault, *cells in rows}


def outcome(check, target, firmware):
    """The table's cell, and the message behind it."""
    with opened(target, firmware) as name:
        try:
            results = list(checked(firmware, check, target=name))
        except DeviceError as error:
            if "self-check failed" not in str(error):
                raise
            return "Self-check", str(error)
    result = next((each for each in results if each.verdict == "failed"), results[-1])
    return CELLS[result.verdict], result.message


def test_the_table_has_each_bug_with_its_check_and_some_target_catches_it():
    rows = table()
    assert [(name, row["check"]) for name, row in rows.items()] == [
        (name, f"`{bug.check}`") for name, bug in BUGS.items()
    ]
    assert all("Caught" in row.values() for row in rows.values())


@pytest.mark.parametrize(("bug", "target"), sample(CASES, *IN_CI))
def test_a_target_catches_what_the_table_says(bug, target, tmp_path):
    check, changes, clue = BUGS[bug]
    cell, message = outcome(check, target, fork(tmp_path / "fork", *changes))
    assert cell == table()[bug][target], message
    assert cell in ("", "Missed") or re.search(clue, message), message
