"""The stripboard joins what the netlist joins, and can be soldered and fitted."""

import math
import re
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path

import networkx
import pytest

from edgar_hardware.circuits.dragon import DRAGON
from edgar_hardware.circuits.netlist import Terminal
from edgar_workshop.body.sizes import STRIPBOARD
from edgar_workshop.stripboard import LAYOUT, PITCH_MM


def extracted_nets(layout):
    """Follow copper, links and wires, knowing nothing of the netlist but the parts' pin names."""
    metal = networkx.Graph(layout.links)
    for strip in layout.strips:
        holes = [f"{strip}{number}" for number in range(1, layout.holes + 1)]
        metal.add_edges_from(pair for pair in pairwise(holes) if pair[0] not in layout.cuts)
    metal.add_edges_from(layout.wires.items())
    for ref, holes in layout.parts.items():
        pins = (Terminal(ref, pin) for pin in DRAGON[ref].pins)
        metal.add_edges_from(zip(pins, holes, strict=True))
    islands = networkx.connected_components(metal)
    return [net for island in islands if (net := {n for n in island if isinstance(n, Terminal)})]


def faults(layout):
    net_of = {terminal: name for name, net in DRAGON.nets().items() for terminal in net}
    found = extracted_nets(layout)
    joined = (sorted({net_of[terminal] for terminal in net}) for net in found)
    shorts = [f"short: {' and '.join(names)}" for names in joined if len(names) > 1]
    broken = (name for name, net in DRAGON.nets().items() if not any(net <= it for it in found))
    return shorts + [f"open: {name}" for name in broken]


def without(items, item):
    return tuple(other for other in items if other != item)


def test_the_layout_makes_the_netlists_connections_and_no_others():
    assert faults(LAYOUT) == []


def test_a_solder_bridge_is_a_short():
    bridged = replace(LAYOUT, links=(*LAYOUT.links, ("j5", "k5")))
    assert faults(bridged) == ["short: ADC and AGND"]


@pytest.mark.parametrize("cut", LAYOUT.cuts)
def test_a_forgotten_cut_is_a_short(cut):
    (fault,) = faults(replace(LAYOUT, cuts=without(LAYOUT.cuts, cut)))
    assert fault.startswith("short")


@pytest.mark.parametrize(("link", "net"), list(zip(LAYOUT.links, ("GND", "AGND"), strict=True)))
def test_a_missing_link_is_an_open_net(link, net):
    assert faults(replace(LAYOUT, links=without(LAYOUT.links, link))) == [f"open: {net}"]


def test_the_guides_bridge_in_place_of_q1_powers_the_sensor():
    guide = (Path(__file__).parents[3] / "docs/build/README.md").read_text("utf-8")
    bridge = re.search(r"without Q1, bridge (\w\d) to (\w\d)", guide).groups()
    assert bridge == LAYOUT.parts["Q1"][1:]  # its source and drain, whose holes are then free
    assert faults(replace(LAYOUT, links=(*LAYOUT.links, bridge))) == ["short: V33 and VCC"]


def test_a_reversed_diode_is_found():
    assert faults(replace(LAYOUT, parts={**LAYOUT.parts, "D1": LAYOUT.parts["D1"][::-1]}))


def test_no_hole_is_used_twice_or_lies_under_a_part():
    lying = [*LAYOUT.links, *(holes for ref, holes in LAYOUT.parts.items() if ref != "Q1")]
    lying += [(end, end) for end in LAYOUT.wires.values() if isinstance(end, str)]
    covered = []
    for ends in lying:
        (left, row), (right, other_row) = sorted(map(LAYOUT.place, ends))
        assert row == other_row < LAYOUT.holes
        covered.append({(x, row) for x in range(left, right + 1)})
    assert all(a.isdisjoint(b) for a, b in combinations(covered, 2))


def test_resistors_and_the_diode_have_room_to_lie_flat():
    for ref, holes in LAYOUT.parts.items():
        if DRAGON[ref].kind in ("resistor", "schottky"):
            assert math.dist(*map(LAYOUT.place, holes)) * PITCH_MM > 7.5


def test_the_mosfet_is_not_drawn_mirrored():
    """Seen on its marking, a SOT-23 runs gate, source, drain anticlockwise."""
    # From the copper side left and right are swapped; and rows count downwards.
    gate, source, drain = (complex(-x, -y) for x, y in map(LAYOUT.place, LAYOUT.parts["Q1"]))
    assert ((drain - gate) / (source - gate)).imag > 0


def test_the_body_has_room_for_this_board():
    assert (len(LAYOUT.strips) * PITCH_MM, LAYOUT.holes * PITCH_MM) == pytest.approx(
        (STRIPBOARD.length_mm, STRIPBOARD.width_mm)
    )
