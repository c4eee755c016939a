"""What `edgar kit` says, and what it refuses."""

from dataclasses import replace

import pytest

from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_sim.cave.file import BUILT_IN_CAVE
from edgar_workshop.kit.document import kit_pages, kit_warnings
from edgar_workshop.kit.paper.page import PAPERS
from edgar_workshop.kit.paper.pdf import to_pdf
from tests.support.cli import edgar
from tests.support.kits import BUILT_IN, USUAL, printout, run_kit
from tests.support.printed import words

# Whichever test comes first waits for a whole kit, so one worker takes them all.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kit")]


def test_names_are_printed_as_they_are_or_else_reported():
    kit, (_, result) = printout("other", "letter"), run_kit("other", "letter")
    assert "Пещера<b>&amp;(Ω)?????" + "W" * 50 in words(kit.pdf.pages[0])
    assert any("plate1:ήλιος" in words(sheet) for sheet in kit.sheets("Plate 1"))
    (warning,) = result.stderr.splitlines()
    assert "warning: cave.toml: the kit cannot print every letter of 'Пещера" in warning


def test_a_magnet_that_cannot_be_sealed_in_is_reported():
    cave = replace(BUILT_IN, plates={"sun": ((0, 140),), "moon": ((56, 0), (-60, 0))})
    first, second = kit_warnings(cave, DEFAULT_VARIANT)
    assert "[0, 140] of plate 'sun' is 4 mm from the edge" in first
    assert "[-60, 0] of plate 'moon' is 12 mm from the edge" in second


def test_another_process_gives_the_same_bytes():
    written, result = run_kit(*USUAL)
    pages = kit_pages(BUILT_IN, PAPERS["a4"], DEFAULT_VARIANT)
    assert written == to_pdf(BUILT_IN.name, pages, PAPERS["a4"])
    assert f"{len(pages)} pages of A4" in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "old.pdf", "--paper", "a3"], "--paper: unknown paper 'a3'"),
        (["-o", "old.pdf", "--cave", "unplayable.toml"], "not playable"),
        (["-o", "old.pdf", "--variant", "wyde"], "--variant: unknown variant 'wyde'"),
        (["-o", "missing/kit.pdf"], "cannot write it"),
        (["-o", "cave.toml", "--cave", "cave.toml"], "already uses that file"),
    ],
)
def test_bad_input_is_refused_and_harms_no_file(tmp_path, arguments, message):
    cave = BUILT_IN_CAVE.read_text("utf-8")
    files = {
        "old.pdf": "an earlier kit",
        "cave.toml": cave,
        "unplayable.toml": cave.replace("size_mm = 288", "size_mm = 300"),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert message in edgar("kit", *arguments, exits=2, cwd=tmp_path).stderr
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == files
