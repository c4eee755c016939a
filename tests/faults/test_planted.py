"""The manual's table of which target catches which fault is true."""

import re

import pytest

from tests.support.forks import fork
from tests.support.planted import BUGS, DOCS, TARGETS, run_the_manuals_tests
from tests.support.tiers import sample

pytestmark = pytest.mark.slow

# How a report shows the fault, and what it then holds. The first that fits is named.
SIGNS = {
    "Self-check": "self-check failed",
    "Deadline": "deadline: ",
    "Heap": "heap: ",
    "Crash": "the firmware crashed|a program that stops",
    "Assertion": "AssertionError",
}


def on(target, *values):
    return pytest.param(*values, target, marks=[pytest.mark.chip] * (target != "model"))


CASES = [on(target, bug) for bug in BUGS for target in TARGETS]
IN_CI = [
    on("model", "The flame is never released"),
    on("chip", "A private `const` is imported"),
    on("PORT", "A print uses `str.zfill`"),
    on("rig:PORT", "The flame is on GP14"),
]


def table():
    page = (DOCS / "targets.md").read_text(encoding="utf-8")
    lines = re.search(r"^\| Fault .*?\n\n", page, re.M | re.S)[0].strip().splitlines()[2:]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return {fault: dict(zip(TARGETS, cells, strict=True)) for fault, *cells in rows}


def test_each_bug_still_fits_the_firmware_and_some_target_catches_it(tmp_path):
    assert list(table()) == list(BUGS)
    for number, (name, bug) in enumerate(BUGS.items()):
        fork(tmp_path / str(number), *bug.changes)
        assert any(table()[name].values())


@pytest.mark.parametrize(("bug", "target"), sample(CASES, *IN_CI))
def test_a_target_catches_what_the_table_says(bug, target, tmp_path, monkeypatch):
    done = run_the_manuals_tests(target, fork(tmp_path / "fork", *BUGS[bug].changes), monkeypatch)
    (tmp_path / "report.txt").write_text(done.stdout)
    signs = [sign for sign, pattern in SIGNS.items() if re.search(pattern, done.stdout)]
    assert (done.returncode, signs[:1]) in ((0, []), (1, [table()[bug][target]])), done.stdout
    assert bool(signs) == bool(table()[bug][target]), done.stdout
    assert not signs or re.search(BUGS[bug].clue, done.stdout), done.stdout


@pytest.mark.soak_only
@pytest.mark.parametrize("target", [on(target) for target in TARGETS])
def test_the_stock_firmware_passes(target, tmp_path, monkeypatch):
    done = run_the_manuals_tests(target, fork(tmp_path / "fork"), monkeypatch)
    assert done.returncode == 0, done.stdout
