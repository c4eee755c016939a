"""The build guide's pictures, lists and figures are those of the code."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from docs.images.redraw.diagrams import RECOMMENDED, diagrams
from docs.images.redraw.wiring import wiring_svg
from edgar_hardware.circuits.dragon import DRAGON, EXTRAS, dragon_netlist, with_extras
from edgar_hardware.circuits.soldering import Soldering
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_hardware.variants import VARIANTS
from edgar_workshop.kit.measures import paper_tip_deg
from edgar_workshop.stack import Stack

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "build/README.md").read_text("utf-8")
REDRAW = "stale: run `python -m docs.images.redraw docs/images`"


def meaning(svg):
    """Nets and lettering, which stay the same when schemdraw draws a little differently."""
    root = ElementTree.fromstring(svg)
    lettering = ("".join(text.itertext()).strip() for text in root.findall(".//{*}text"))
    return root.findtext("{*}desc").splitlines(), sorted(lettering)


def test_the_diagrams_in_the_docs_are_current():
    drawn = diagrams()
    stored = {name: (DOCS / "images" / name).read_text("utf-8") for name in drawn}
    for name in ("wiring.svg", "extras.svg", "rig.svg"):
        assert meaning(stored.pop(name)) == meaning(drawn.pop(name)), REDRAW
    assert stored == drawn, REDRAW


def test_the_diagram_follows_the_netlist():
    moved = dragon_netlist(settings={**DEFAULT_SETTINGS, "flame_pin": 15})
    nets, lettering = meaning(wiring_svg(moved))
    assert "FLAME: A1.GP15, R3.1" in nets
    assert {"GP15", "20"} <= set(lettering)
    assert "GP16" not in lettering


def test_a_wire_through_another_nets_pin_is_refused():
    with pytest.raises(ValueError, match="runs through"):
        wiring_svg(DRAGON.rewired("D2", "cathode", "FLAME"))


def test_the_guide_has_the_netlists_parts_and_joints():
    assert DRAGON.parts_table() in GUIDE
    assert Soldering(DRAGON).table() in GUIDE
    extras = (DOCS / "build/speaker.md").read_text("utf-8")
    assert EXTRAS.parts_table() in extras
    assert Soldering(with_extras(DRAGON)).table(unless_in=Soldering(DRAGON)) in extras


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_layers_add_up_to_the_variants_gap(variant):
    assert Stack.of(variant).gap_mm == variant.gap_mm


def test_the_guide_has_the_layers_and_the_paper_figures_tipping_angle():
    for layer in Stack.of(RECOMMENDED).gap_layers:
        assert f"| {layer.name} | {layer.thickness_mm:.1f} |" in GUIDE
    assert f"| {paper_tip_deg():.0f}° |" in (DOCS / "build/printing.md").read_text("utf-8")
    assert paper_tip_deg() > 30
