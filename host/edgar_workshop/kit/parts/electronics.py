"""The page for the workbench: solder layout, wires and parts."""

from edgar_hardware.circuits.dragon import dragon_netlist
from edgar_hardware.variants import Variant
from edgar_workshop.kit.diagrams.solder import solder_picture
from edgar_workshop.kit.paper.items import LEFT, Item, Placed, Text
from edgar_workshop.kit.paper.page import Page, Paper, notes
from edgar_workshop.stripboard import LAYOUT

_ENLARGED = 2.8
_ROW_MM = 4.8


def solder_page(variant: Variant, paper: Paper) -> Page:
    netlist = dragon_netlist(variant.sensor)
    advice = (
        f"Cut a piece of stripboard with {len(LAYOUT.strips)} strips of {LAYOUT.holes} holes, and "
        "hold it against the small pictures. Cut the strips at the red marks with a knife, and "
        "check each cut with a meter.",
        "Solder Q1 on the copper side. Then, from the parts' side, the insulated green links, the "
        "parts, all lying flat, and the blue wires. Nothing may stand over 3 mm above the board, "
        "nor a joint over 1 mm below it.",
    )
    area = paper.body
    items: list[Item] = [*notes(paper, advice)]
    for copper_side, name in ((False, "Parts' side"), (True, "Copper side")):
        x, picture = (
            area.at(0.25 + copper_side / 2, 0)[0],
            solder_picture(LAYOUT, netlist, copper_side),
        )
        items += [
            Text(f"{name}, at true size and enlarged", (x, area.top + 2), 3.2, bold=True),
            Placed(picture, (x, area.top + 20)),
            Placed(picture, (x, area.top + 62), _ENLARGED),
        ]
    lists = {
        "Wires": LAYOUT.wire_list(netlist),
        "Parts": [(part.ref, part.buy or part.label) for part in netlist.parts],
    }
    if variant.bias:
        disc = variant.bias.disc
        size = f"{disc.diameter_mm:g}×{disc.height_mm:g} mm"
        lists["Parts"].append(("", f"N42 neodymium disc of {size}, for the figure"))
    for (heading, rows), x, indent_mm in zip(lists.items(), (0, 92), (32, 10), strict=True):
        left, top = area.left + x, area.top + 96
        items.append(Text(heading, (left, top), 3.8, LEFT, bold=True))
        for number, (first, second) in enumerate(rows, 1):
            y = top + 1 + number * _ROW_MM
            items += [Text(first, (left, y), 3, LEFT), Text(second, (left + indent_mm, y), 3, LEFT)]
    return Page("Solder layout", items)
