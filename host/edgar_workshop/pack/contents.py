"""The files of a pack, and the settings that its dragon starts with."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from edgar_hardware.choices import Choices
from edgar_hardware.circuits.dragon import EXTRA_PINS
from edgar_hardware.settings import parse_assignments
from edgar_hardware.variants import Variant
from edgar_host.device.image.combined import build_image
from edgar_sim.cave.file import load_cave
from edgar_workshop.body import export
from edgar_workshop.body.figure import Figure
from edgar_workshop.body.printed import stand
from edgar_workshop.kit.document import kit_pages, table_cards
from edgar_workshop.kit.paper.page import Paper
from edgar_workshop.kit.paper.pdf import to_pdf
from edgar_workshop.kit.parts.board import board_pages, shop_paper, whole_board_pages
from edgar_workshop.kit.parts.pieces import card_pages
from edgar_workshop.language import Language
from edgar_workshop.pack.die import die
from edgar_workshop.pack.facts import THIN_SOLE_MM, uf2_name
from edgar_workshop.pack.guide import guide_pdf
from edgar_workshop.pack.plates import Plates
from edgar_workshop.pack.sounds import signal_files

GUIDE = "START-HERE.pdf"


def image(runtime: bytes, variant: Variant, own_clips: Mapping[str, bytes] | None = None) -> bytes:
    """One UF2 serves with and without the optional step: its pins are otherwise left open."""
    typed = parse_assignments(["voice=clips"]) | EXTRA_PINS
    return build_image(runtime, Choices(variant.name, None, typed, own_clips or {}).files())


def contents(uf2: bytes, figure: Figure, paper: Paper) -> Iterator[tuple[str, bytes]]:
    """By path in the zip."""
    design, cave = figure.design, load_cave()
    plates = Plates(cave, design.variant)
    yield GUIDE, guide_pdf(figure, plates, paper)
    yield uf2_name(design.variant), uf2
    for name, content in export.files(design, figure.printed).items():
        yield f"figure/{name}", content
    if design.variant.bias:
        for part in stand(replace(design, sole_mm=THIN_SOLE_MM)):
            yield f"figure/thin-{part.name}.stl", export.stl(part.lying)
    for name, solid in (*plates.pieces(), ("die", die())):
        yield f"table/{name}.stl", export.stl(solid)
    for name, content in signal_files(paper.language):
        yield f"sounds/{name}", content
    shop, english = shop_paper(cave, paper.language), replace(paper, language=Language.ENGLISH)
    documents = {
        "board": (board_pages(cave, paper, plates.stack), paper),
        "board-copy-shop": (whole_board_pages(cave, shop, plates.stack), shop),
        "cards": ([*card_pages(cave, paper), *table_cards(cave, paper, design.variant)], paper),
        "all-of-card": (kit_pages(cave, english, design.variant), english),
    }
    for name, (pages, sheet) in documents.items():
        yield f"paper/{name}.pdf", to_pdf(cave.name, [*pages], sheet)


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Without dates, so that the same files give the same bytes."""
    with ZipFile(content := BytesIO(), "w") as package:
        for path, data in files:
            entry = ZipInfo(path)
            entry.external_attr = 0o644 << 16
            package.writestr(entry, data, ZIP_DEFLATED)
    return content.getvalue()
