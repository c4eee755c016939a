"""No bare conductor comes near another, even if a sleeve is forgotten or a joint pressed flat."""

from itertools import combinations

import pytest

from edgar_hardware.circuits.dragon import DRAGON, with_extras
from edgar_hardware.circuits.netlist import GROUND, Terminal
from edgar_hardware.circuits.soldering import PICO, Soldering
from edgar_workshop.body import pico
from edgar_workshop.body.bought import bought_parts
from edgar_workshop.body.legs import Leg, legs
from edgar_workshop.body.places import BACK_Z, LYING_Z, PICO_TOP_Z, pico_pad
from edgar_workshop.body.solids import around, box
from tests.support.bodies import design_of, either_sound

APART_MM = 0.5  # the Pico's own pins are 0.9 mm apart
CELLS_APART_MM = 1.5
UNFUSED = {"CELLS", "SWITCHED"}


def conductors(variant, netlist):
    """Name, net and solid. A pad counts up to the holder, which could press anything onto it."""
    design, soldering = design_of(variant), Soldering(netlist)
    for (ref, pin), leg in legs(design, soldering).items():
        yield f"{ref}.{pin}", netlist[ref].pins[pin], leg.metal
    for name, (x, y), length_mm, width_mm in (*pico.header_pads(), *pico.TEST_PADS):
        column = box(around(x, length_mm), around(y, width_mm), (PICO_TOP_Z, BACK_Z))
        yield f"pad {name}", netlist[PICO].pins.get(name, f"pad {name}"), column
    if design.variant.bias:  # it is plated with nickel
        yield "magnet", "magnet", bought_parts(design, soldering)[-1].solid


def too_near(metal):
    found = set()
    for (a, a_net, a_solid), (b, b_net, b_solid) in combinations(metal, 2):
        if a_net == b_net or (a.startswith("pad") and b.startswith("pad")):
            continue
        nets = {a_net, b_net}
        least_mm = CELLS_APART_MM if nets & UNFUSED and nets - UNFUSED - {"VSYS"} else APART_MM
        if a_solid.min_gap(b_solid, least_mm) < least_mm:
            found.add((a, b))
    return found


@pytest.mark.parametrize("variant", ["wide", "steel"])
@either_sound
def test_every_bare_conductor_is_clear_of_the_picos_pads_and_of_the_others(variant, extras):
    assert too_near(conductors(variant, with_extras(DRAGON) if extras else DRAGON)) == set()


def test_a_diode_straight_across_the_board_would_lay_the_cells_plus_over_ground():
    x, _ = pico_pad(39)
    anode = Leg([(x, -2.5, LYING_Z), (x, 0.5, LYING_Z)])
    assert ("D1.anode", "pad GND") in too_near(
        [("D1.anode", "SWITCHED", anode.metal), *conductors("wide", DRAGON)]
    )


def test_each_joint_off_a_pad_has_a_sleeve_in_the_figure_as_in_the_guide():
    soldering = Soldering(with_extras(DRAGON))
    sleeved = {at for at, leg in legs(design_of("wide"), soldering).items() if leg.sleeved}
    assert sleeved == {joint.pins[0] for joint in soldering.joints if joint.sleeved}
    assert Terminal("D1", "anode") in sleeved


def test_nothing_is_soldered_to_the_ground_pin_beside_vsys():
    soldered = {j.pins[0].pin for j in Soldering(with_extras(DRAGON)).joints}
    assert [*pico.header_pads()][38 - 1].name == GROUND
    assert "39" in soldered
    assert "38" not in soldered
