"""The joints join what the netlist joins, and are few."""

from collections import Counter

import networkx
import pytest

from edgar_hardware.circuits.dragon import DRAGON, with_extras
from edgar_hardware.circuits.netlist import PICO_HEADER, Terminal
from edgar_hardware.circuits.soldering import Joint, Soldering

both = pytest.mark.parametrize("netlist", [DRAGON, with_extras(DRAGON)], ids=["plain", "extras"])


def traced_nets(joints):
    """Follow solder and wire, knowing only the Pico's header and the holder's two leads."""
    metal = networkx.Graph([(Terminal("BT1", lead), lead) for lead in ("plus", "minus")])
    for _, pins, wires in joints:
        named = (
            Terminal(ref, PICO_HEADER.split()[int(pin) - 1] if ref == "A1" else pin)
            for ref, pin in pins
        )
        networkx.add_path(metal, [*named, *(wire.name for wire in wires)])
    islands = networkx.connected_components(metal)
    return {frozenset(end for end in island if isinstance(end, Terminal)) for island in islands}


@both
def test_the_joints_make_the_netlists_connections_and_no_others(netlist):
    joints, nets = Soldering(netlist).joints, set(map(frozenset, netlist.nets().values()))
    assert traced_nets(joints) == nets
    for left_out in joints:
        assert traced_nets(joint for joint in joints if joint != left_out) != nets
    bridge = Joint("z", (Terminal("A1", "31"), Terminal("A1", "33")), ())
    assert traced_nets([*joints, bridge]) != nets


@both
def test_no_leg_is_soldered_twice_and_no_wire_has_a_loose_end(netlist):
    soldering = Soldering(netlist)
    uses = Counter(pin for joint in soldering.joints for pin in joint.pins)
    # The optional steps add a wire to two of the Pico's pins.
    assert {str(pin) for pin, times in uses.items() if times > 1} <= {"A1.23", "A1.39"}
    ends = Counter(wire for joint in soldering.joints for wire in joint.wires)
    assert ends == {wire: 1 if wire.own else 2 for wire in soldering.wires}


def test_he_takes_at_most_24_joints():
    assert len(Soldering(DRAGON).joints) <= 24
