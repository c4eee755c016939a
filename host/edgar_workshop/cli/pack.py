"""`edgar pack`: all that a maker needs, in one zip."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from edgar_hardware.variants import DEFAULT_VARIANT
from edgar_host.cli.options import RoarFile, Runtime, Variant, own_clips
from edgar_workshop.cli.kit import PaperName


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The zip file to write.")
    ],
    variant_name: Variant = DEFAULT_VARIANT.name,
    language_name: Annotated[
        str, typer.Option("--language", metavar="en|de", help="Of the guide and the cards.")
    ] = "en",
    paper_name: PaperName = "a4",
    runtime: Runtime = None,
    roar_file: RoarFile = None,
) -> None:
    """Write one zip for a maker: UF2, solids, PDFs and a guide."""
    from edgar_hardware.errors import match_name, prefix_errors
    from edgar_hardware.files.output import refuse_overlap, replacing
    from edgar_hardware.variants import variant_named
    from edgar_host.cli.progress import with_progress
    from edgar_host.device.image.runtime import load_runtime, named_runtime
    from edgar_workshop.kit.paper.page import PAPERS
    from edgar_workshop.language import Language

    with prefix_errors("--variant"):
        variant = variant_named(variant_name)
    with prefix_errors("--language"):
        language = Language(match_name("language", language_name, [*map(str, Language)]))
    with prefix_errors("--paper"):
        paper = replace(PAPERS[match_name("paper", paper_name, PAPERS)], language=language)
    refuse_overlap([output], [*filter(None, [named_runtime(runtime), roar_file])])
    clips = own_clips(roar_file)

    with replacing(output) as scratch:
        from edgar_workshop.body.design import Design
        from edgar_workshop.body.figure import Figure
        from edgar_workshop.body.printed import PART_NAMES, printed_parts
        from edgar_workshop.pack.contents import GUIDE, contents, image, zipped

        uf2, design = image(load_runtime(runtime), variant, clips), Design(variant)
        parts = with_progress(printed_parts(design), len(PART_NAMES), "Sculpting")
        files = contents(uf2, Figure.of(design, parts), paper)
        scratch.write_bytes(zipped(with_progress(files, None, "Drawing")))
    typer.echo(f"Wrote {output}, for the variant {variant.name}. Unpack it, and open {GUIDE}.")
