"""The page for the workbench: solder joints and parts."""

from edgar_hardware.circuits.dragon import dragon_netlist
from edgar_hardware.circuits.soldering import Soldering
from edgar_hardware.variants import Variant
from edgar_workshop.kit.paper.items import LEFT, Item, Text
from edgar_workshop.kit.paper.page import Page, Paper, notes

_ROW_MM = 5


def solder_page(variant: Variant, paper: Paper) -> Page:
    soldering = Soldering(dragon_netlist(variant.sensor))
    advice = (
        "Solder from the Pico's bare back, and lay resistors and diode flat on it. Each row is one "
        "joint: bring all its ends together first. Sleeve every joint that is not on the Pico.",
        "With U1's marked face towards you and its legs down, they are VCC, GND and OUT from the "
        "left. D1's band marks its cathode, and D2's long leg is its anode. S1's leg 1 is the "
        "middle one. The paper figure takes a diffused LED, and a holder with a screwed lid.",
    )
    lists = {
        "Joints": [soldering.in_words(joint) for joint in soldering.joints],
        "Parts": [(part.ref, part.description) for part in soldering.netlist.parts],
    }
    if variant.bias:
        disc = variant.bias.disc
        size = f"{disc.diameter_mm:g}×{disc.height_mm:g} mm"
        lists["Parts"].append(("", f"N42 neodymium disc of {size}, for the figure"))
    left, y = paper.body.at(0, 0)
    items: list[Item] = [*notes(paper, advice)]
    for (heading, rows), indent_mm in zip(lists.items(), (52, 12), strict=True):
        items.append(Text(heading, (left, y), 3.8, LEFT, bold=True))
        for first, second in rows:
            y += _ROW_MM
            items += [Text(first, (left, y), 3, LEFT), Text(second, (left + indent_mm, y), 3, LEFT)]
        y += 2 * _ROW_MM
    return Page("Solder joints", items)
