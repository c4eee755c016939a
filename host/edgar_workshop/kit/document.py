"""Put the whole kit together."""

from dataclasses import replace

from edgar_hardware.variants import Variant
from edgar_sim.cave.layout import Cave
from edgar_workshop.art.gems import colour_warnings
from edgar_workshop.kit.paper.fonts import STAND_IN, can_print
from edgar_workshop.kit.paper.page import Page, Paper
from edgar_workshop.kit.parts.board import board_pages
from edgar_workshop.kit.parts.figure import body_page, tower_page
from edgar_workshop.kit.parts.layers import (
    cover_pages,
    cramped_magnets,
    plate_pages,
    tray_pages,
)
from edgar_workshop.kit.parts.overview import Part, overview_page
from edgar_workshop.kit.parts.pieces import card_pages, die_page
from edgar_workshop.kit.parts.rules import rules_page
from edgar_workshop.kit.parts.signals import signals_page
from edgar_workshop.language import Language
from edgar_workshop.stack import Stack


def kit_pages(cave: Cave, paper: Paper, variant: Variant) -> list[Page]:
    german = replace(paper, language=Language.GERMAN)
    paper_figure = [
        Part("Edgar's base and tower", "paper, paper figure only", [tower_page(paper)]),
        Part("Edgar's body", "thin card, paper figure only", [body_page(paper)]),
    ]
    parts = [
        Part("Board, light and dark side", "paper", [*board_pages(cave, paper, Stack.of(variant))]),
        Part("Plates, with the discs", "paper", [*plate_pages(cave, paper, variant)]),
        Part("Covers for the plates", "paper", [*cover_pages(cave, paper, variant)]),
        Part("Tray", "paper", tray_pages(cave, paper, variant)),
        *([] if variant.bias else paper_figure),  # card would not shut a magnet in
        Part("Die", "thin card", [die_page(paper)]),
        Part("Rules and signals", "thin card", table_cards(cave, paper, variant)),
        Part(
            "Regeln und Signale",
            "thin card, for German readers",
            table_cards(cave, german, variant),
        ),
        Part("Cards", "thin card, double-sided", [*card_pages(cave, paper)]),
    ]
    overview = overview_page(cave, paper, variant, parts)
    return [overview, *(page for part in parts for page in part.pages)]


def table_cards(cave: Cave, paper: Paper, variant: Variant) -> list[Page]:
    return [rules_page(cave, paper, variant), signals_page(paper)]


def kit_warnings(cave: Cave, variant: Variant) -> list[str]:
    """Warnings about what will not print as the cave's author meant it."""
    lettering = [
        f"the kit cannot print every letter of {name!r}, and shows {STAND_IN} for those; "
        "names in Latin, Greek or Cyrillic letters print in full"
        for name in (cave.name, *cave.plates)
        if not can_print(name)
    ]
    return [*cramped_magnets(cave, variant), *lettering, *colour_warnings(cave.colours)]
