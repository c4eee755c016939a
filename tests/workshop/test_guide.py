"""The build guide's pictures, lists and figures are those of the code."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from docs.images.redraw.diagrams import diagrams
from docs.images.redraw.guide import guide_markdown
from edgar_hardware.circuits.dragon import DRAGON, dragon_netlist, with_extras
from edgar_hardware.circuits.netlist import resistor
from edgar_hardware.circuits.soldering import Soldering
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_hardware.variants import DEFAULT_VARIANT, VARIANTS
from edgar_workshop.art.svg import to_svg
from edgar_workshop.kit.measures import paper_tip_deg
from edgar_workshop.pack.circuit.steps import step_drawing
from edgar_workshop.pack.circuit.wiring import wiring
from edgar_workshop.stack import Stack

DOCS = Path(__file__).parents[2] / "docs"
PRINTING = (DOCS / "build/printing.md").read_text("utf-8")
REDRAW = "stale: run `python -m docs.images.redraw docs/images`"


def meaning(svg):
    """Nets and lettering, which stay the same when schemdraw draws a little differently."""
    root = ElementTree.fromstring(svg)
    lettering = ("".join(text.itertext()).strip() for text in root.findall(".//{*}text"))
    return root.findtext("{*}desc").splitlines(), sorted(lettering)


def test_the_diagrams_in_the_docs_are_current():
    drawn = dict(diagrams())
    stored = {name: (DOCS / "images" / name).read_text("utf-8") for name in drawn}
    for name in ("wiring.svg", "extras.svg", "rig.svg"):
        assert meaning(stored.pop(name)) == meaning(drawn.pop(name)), REDRAW
    assert stored == drawn, REDRAW


def test_the_diagram_follows_the_netlist():
    moved = dragon_netlist(settings={**DEFAULT_SETTINGS, "flame_pin": 15})
    nets, lettering = meaning(wiring(moved).svg())
    assert "FLAME: A1.GP15, R3.1" in nets
    assert {"GP15", "20"} <= set(lettering)
    assert "GP16" not in lettering


def test_a_wire_through_another_nets_pin_is_refused():
    with pytest.raises(ValueError, match="runs through"):
        wiring(DRAGON.rewired("D2", "cathode", "FLAME")).svg()


def test_the_manuals_guide_is_the_packs():
    assert (DOCS / "build/README.md").read_text("utf-8") == guide_markdown(), REDRAW


def lettering_of(soldering, step):
    root = ElementTree.fromstring(to_svg(step_drawing(soldering, step)))
    return [text.text for text in root.findall(".//{*}text")]


@pytest.mark.parametrize("netlist", [DRAGON, with_extras(DRAGON)], ids=["plain", "extras"])
def test_each_steps_picture_names_its_joints_parts_pins_and_wires(netlist):
    soldering = Soldering(netlist)
    for step, joints in soldering.steps.items():
        lettering = lettering_of(soldering, step)
        wires = {wire for joint in joints for wire in joint.wires}
        for wire in wires:
            assert lettering.count(wire.colour) == sum(w.colour == wire.colour for w in wires)
        for joint in joints:
            assert lettering.count(joint.letter) == 1
            for ref, pin in joint.pins:
                start = f"{pin}  " if ref == "A1" else ref
                assert any(words.startswith(start) for words in lettering), (step, ref)


def test_the_pictures_show_polarity_and_follow_the_netlist():
    assert "D1: band towards pin 39" in lettering_of(Soldering(DRAGON), "cells")
    assert {"+ anode", "− cathode"} <= {*lettering_of(Soldering(DRAGON), "flame")}
    dimmer = Soldering(DRAGON.with_part(resistor("R3", 330, "FLAME", "LED")))
    assert "R3 330 Ω" in lettering_of(dimmer, "flame")


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_layers_add_up_to_the_variants_gap(variant):
    assert Stack.of(variant).gap_mm == variant.gap_mm


def test_the_manual_has_the_layers_and_the_paper_figures_tipping_angle():
    for layer in Stack.of(DEFAULT_VARIANT).gap_layers:
        assert f"| {layer.name} | {layer.thickness_mm:.1f} |" in PRINTING
    assert f"| {paper_tip_deg():.0f}° |" in PRINTING
    assert paper_tip_deg() > 30
