"""`edgar pack`, and its guide against the manual and the zip."""

import re
from io import BytesIO
from itertools import pairwise
from zipfile import ZipFile

import pdfplumber
import pytest

from edgar_hardware.circuits.dragon import DRAGON
from edgar_hardware.variants import VARIANTS
from edgar_sim.cave.file import load_cave
from edgar_workshop.body.figure import STEPS
from edgar_workshop.cli import pack
from edgar_workshop.guide.glossary import translator
from edgar_workshop.guide.signals import SIGNALS
from edgar_workshop.language import Language
from edgar_workshop.pack import facts
from edgar_workshop.pack.pictures import LESSON
from edgar_workshop.pack.plates import Plates
from tests.support.bodies import exported
from tests.support.cli import edgar
from tests.support.printed import MM_PER_POINT, Printout, words
from tests.support.runtime import runtime_path
from tests.support.tiers import sample

CAVE = load_cave()
PACKS = [(variant, language) for variant in ("wide", "steel") for language in ("en", "de")]


def text_of(variant, language="en"):
    return facts.guide_text(Plates(CAVE, VARIANTS[variant]), Language(language))


@pytest.mark.slow
@pytest.mark.chip
@pytest.mark.xdist_group("body")
@pytest.mark.parametrize(("variant", "language"), sample(PACKS, ("wide", "de")))
def test_the_zip_holds_all_that_its_guide_names(tmp_path, monkeypatch, variant, language):
    parts, body_files = exported(variant, 0.2)
    monkeypatch.setattr("edgar_workshop.body.printed.printed_parts", lambda design: parts)
    monkeypatch.setattr("edgar_workshop.body.render._OVERSAMPLING", 1)
    pack.command(tmp_path / "pack.zip", variant, language, runtime=runtime_path())
    with ZipFile(tmp_path / "pack.zip") as package:
        files = {name: package.read(name) for name in package.namelist()}
    assert [name for name in files if name.endswith(".uf2")] == [f"edgar-{variant}.uf2"]
    assert all(files[f"figure/{name}"] == content for name, content in body_files.items())
    assert sum(name.startswith("sounds/") for name in files) == len(SIGNALS)
    named = re.findall(r"`([\w/-]+\.\w+)`", " ".join(text_of(variant, language)))
    assert [name for name in named if not {name, f"table/{name}"} & files.keys()] == []

    pages = pdfplumber.open(BytesIO(files["START-HERE.pdf"])).pages
    printed = "".join(map(words, pages))
    assert all(part.order.replace(" ", "") in printed for part in DRAGON.without("U1").parts)
    assert VARIANTS[variant].sensor.order.replace(" ", "") in printed
    assert {"en": "Picopin39(VSYS)", "de": "Pico-Pin39(VSYS)"}[language] in printed
    assert not re.search(r"[{}`\0]|\*\*|!\[", printed)
    assert sum(len(page.images) for page in pages) > len(STEPS)
    for page in pages:
        assert all(15 < o["x0"] * MM_PER_POINT < o["x1"] * MM_PER_POINT < 195 for o in page.chars)
    lesson = [block for block in text_of(variant, language) if re.match(r"\d\. ", block)][-4:]
    starts = [re.sub(r"[\s*]", "", step)[2:20] for step in lesson]
    assert any(all(start in words(page) for start in starts) for page in pages)  # on one page
    last = {"en": "Edgar's signals", "de": "Edgars Signale"}[language]
    assert Printout(files["paper/cards.pdf"]).titles[-1] == last


@pytest.mark.parametrize("variant", VARIANTS)
def test_both_languages_have_the_same_blocks_files_and_figures(variant):
    def skeleton(block):
        figures = re.findall(r"`.*?`|\]\(.*\)|\*\*|\d+(?:[.,]\d+)?", block)
        mark = re.match(r"#+|- |\|.*|", block)[0]
        return mark, sorted(figure.replace(",", ".") for figure in figures)

    for english, german in zip(text_of(variant), text_of(variant, "de"), strict=True):
        assert skeleton(english) == skeleton(german), english
        assert "edgar " not in english  # no command
    assert "Draht" in facts.tables(VARIANTS[variant], Language.GERMAN)["joints sensor"][1][2]
    assert translator(Language.GERMAN)("magnet") == "Magnet"


def test_a_name_that_the_glossary_lacks_is_not_left_in_english():
    with pytest.raises(KeyError, match="tail light"):
        translator(Language.GERMAN)("tail light")


@pytest.mark.parametrize("variant", ["wide", "steel"])
def test_the_guide_tries_each_part_and_checks_for_a_short_before_cells_print_or_glue(variant):
    text = text_of(variant)

    def first(words):
        return next(n for n, block in enumerate(text) if words in block)

    tables = [first(f"|joints {step}|") for step in ("sensor", "flame", "piezo", "cells")]
    later = [first(words) for words in ("multimeter to", "put the cells in,", "fit-test.stl")]
    assert tables + later == sorted(tables + later)
    for start, end in pairwise([*tables, later[-1]]):
        assert any(block.startswith("**What must happen:**") for block in text[start:end])


def test_the_guide_for_steel_begins_with_the_trial():
    text = text_of("steel")
    assert "try before any glue" in " ".join(text[: text.index("## Safety")])
    assert "neodymium" not in " ".join(text_of("wide"))


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_guide_says_truly_whether_he_plays_untaught(variant):
    text = " ".join(text_of(variant))
    assert ("He already plays" in text) != VARIANTS[variant].needs_calibration
    assert not re.search(r"\[\w+\] ", text)


def test_the_drawn_lesson_follows_the_paths_and_meets_a_magnet_in_every_arrangement():
    assert LESSON[:-1] in CAVE.walks("light", "start", len(LESSON) - 2)
    assert all(CAVE.burning(arrangement) & set(LESSON) for arrangement in CAVE.arrangements())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "old.zip", "--language", "fr"], "--language: unknown language 'fr'"),
        (["-o", "old.zip", "--runtime", "absent.uf2"], "cannot use it as the runtime"),
        (["-o", "old.zip", "--runtime", "old.zip"], "already uses that file"),
        (["-o", "missing/pack.zip"], "cannot write it"),
    ],
)
def test_bad_input_is_refused_and_harms_no_file(tmp_path, arguments, message):
    (tmp_path / "old.zip").write_text("earlier")
    assert message in edgar("pack", *arguments, exits=2, cwd=tmp_path).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
