"""`edgar body`, and the figures that the manual quotes from it."""

import json
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from edgar_host.cli.app import build_app
from edgar_workshop.body import sizes
from edgar_workshop.body.figure import STEPS
from edgar_workshop.body.pictures import step_pictures
from edgar_workshop.body.printed import PART_NAMES
from tests.released.frozen import assert_keeps_keys, frozen
from tests.support.bodies import exported, figure
from tests.support.cli import edgar

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]

MANUAL = Path(__file__).parents[3] / "docs/build/printing.md"


def test_the_manual_has_the_sizes_and_todays_estimates():
    manual, summary = MANUAL.read_text("utf-8"), figure().summary()
    assert sizes.sizes_table() in manual
    assert f"| Mass with cells | {summary['mass_g']:.0f} g |" in manual
    assert f"| {summary['tip_deg']:.0f}° |" in manual


def test_each_step_has_a_picture_in_the_readers_words_and_shows_the_wires():
    pictures = dict(islice(step_pictures(figure(), "Teil {}".format), 2))
    assert list(pictures) == list(STEPS)[:2]
    _, bare = next(step_pictures(replace(figure(), wires=[])))
    left, right = np.hsplit(np.asarray(pictures["sensor"]) != np.asarray(bare), 2)
    assert (left.any(), right.any()) == (True, True)


def test_the_command_writes_these_files_and_the_figures(tmp_path):
    folder = tmp_path / "new/folder"
    arguments = ["body", "-o", str(folder), "--variant", "Steel", "--sole-mm", "0.4", "--json"]
    # In this process, which has sculpted him already.
    said = json.loads(CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout)
    assert_keeps_keys(frozen("c97c18b", "outputs")["body -o body"], said)
    written = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert sorted(written) == sorted(said["files"])
    _, files = exported("steel", 0.2, 0.4)
    assert all(written[f"{name}.stl"] == files[f"{name}.stl"] for name in PART_NAMES)
    expected = figure(("steel", 0.2, 0.4)).summary()
    assert {key: said[key] for key in expected} == pytest.approx(expected, rel=0.005)
    assert {"mass_g", "height_mm", "tip_deg", "gap_mm"} <= set(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "new", "--variant", "wyde"], "--variant: unknown variant 'wyde'; did you mean"),
        (["-o", "new", "--clearance-mm", "nan"], "use 0.05 to 0.4"),
        (["-o", "new", "--sole-mm", "0.2"], "--sole-mm: 0.2 is out of range; use 0.4 to 2"),
        (["-o", "base.stl"], "this is a file"),
        (["-o", "."], "head.stl: this is a folder"),
    ],
)
def test_bad_input_is_refused_and_harms_no_file(tmp_path, arguments, message):
    (tmp_path / "base.stl").write_text("earlier")
    (tmp_path / "head.stl").mkdir()
    (said,) = edgar("body", *arguments, exits=2, cwd=tmp_path).stderr.splitlines()
    assert message in said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["base.stl", "head.stl"]
    assert (tmp_path / "base.stl").read_text() == "earlier"
