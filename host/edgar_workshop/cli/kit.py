"""`edgar kit`: the game as a PDF to print."""

from pathlib import Path
from typing import Annotated

import typer

from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_host.cli.options import CaveFile, Variant

PaperName = Annotated[
    str, typer.Option("--paper", metavar="a4|letter", help="The paper in your printer.")
]


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The PDF file to write.")
    ],
    cave_file: CaveFile = None,
    paper_name: PaperName = "a4",
    variant_name: Variant = None,
    copy_shop: Annotated[
        bool, typer.Option("--copy-shop", help="Only the board, each side on one large page.")
    ] = False,
) -> None:
    """Write boards, plates, cards and die as a PDF to print."""
    from edgar_hardware.errors import match_name, prefix_errors
    from edgar_hardware.files.output import refuse_overlap, replacing
    from edgar_hardware.variants import variant_named
    from edgar_sim.cave.file import load_playable_cave
    from edgar_workshop.kit.document import kit_pages, kit_warnings
    from edgar_workshop.kit.paper.page import PAPERS
    from edgar_workshop.kit.paper.pdf import to_pdf
    from edgar_workshop.kit.parts.board import shop_paper, whole_board_pages
    from edgar_workshop.stack import Stack

    with prefix_errors("--paper"):
        paper = PAPERS[match_name("paper", paper_name, PAPERS)]
    with prefix_errors("--variant"):
        variant = variant_named(variant_name or DEFAULT_VARIANT.name)
    cave = load_playable_cave(cave_file)
    refuse_overlap([output], [cave_file] if cave_file else [])
    with replacing(output) as scratch:
        if copy_shop:
            paper = shop_paper(cave)
            pages = [*whole_board_pages(cave, paper, Stack.of(variant))]
        else:
            pages = kit_pages(cave, paper, variant)
        scratch.write_bytes(to_pdf(cave.name, pages, paper))
    for warning in kit_warnings(cave, variant):
        typer.echo(f"edgar: warning: {cave_file}: {warning}", err=True)
    typer.echo(
        f"Wrote {output}: {len(pages)} pages of {paper.name}. "
        "Print page 1 first, at actual size, and measure its rulers."
    )
