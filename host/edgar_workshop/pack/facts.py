"""What the guide's text takes from the code: figures, names, and the rows of its tables."""

import math
from collections import Counter

from edgar_hardware.circuits.dragon import EXTRAS, dragon_netlist, with_extras
from edgar_hardware.circuits.netlist import Netlist
from edgar_hardware.circuits.soldering import Soldering
from edgar_hardware.variants import Variant
from edgar_workshop.art.dragon import SKIN, WING
from edgar_workshop.body import legs
from edgar_workshop.body.design import Design
from edgar_workshop.body.pico import FREE_LEG_MM
from edgar_workshop.body.pictures import Words
from edgar_workshop.body.printed import CLEAR, COLOURS, PART_NAMES, filling
from edgar_workshop.guide.glossary import translator
from edgar_workshop.guide.signals import signal_rows
from edgar_workshop.guide.text import blocks
from edgar_workshop.kit.measures import card_name
from edgar_workshop.language import Language
from edgar_workshop.pack.plates import Plates

THIN_SOLE_MM = 0.6

_FILAMENTS = {SKIN: "green", WING: "orange", CLEAR: "clear"}

Rows = list[tuple[str, ...]]


def uf2_name(variant: Variant) -> str:
    return f"edgar-{variant.name}.uf2"


def solderings(variant: Variant) -> dict[str, Soldering]:
    """For each step, the circuit that has it; the plain one if both do."""
    plain = dragon_netlist(variant.sensor)
    both = (Soldering(with_extras(plain)), Soldering(plain))
    return {step: soldering for soldering in both for step in soldering.steps}


def guide_text(plates: Plates, language: Language) -> list[str]:
    """The guide's blocks, with their figures filled in."""
    values = _values(plates, language)
    text = blocks(plates.variant, language)
    return [language.decimals(block.format_map(values)) for block in text]


def _values(plates: Plates, language: Language) -> dict[str, object]:
    variant, bias, say = plates.variant, plates.variant.bias, translator(language)
    discs = {"disc": variant.disc, **({"bias": bias.disc} if bias else {})}
    wires = dict.fromkeys(w for s in solderings(variant).values() for w in s.wires if not w.own)
    used_cm = Counter[str]()
    for wire in wires:
        used_cm[wire.colour] += wire.length_cm
    return {
        **{name: f"{d.diameter_mm:g} × {d.height_mm:g} mm" for name, d in discs.items()},
        "variant": variant.name,
        "uf2": uf2_name(variant),
        "discs": sum(map(len, plates.cave.plates.values())),
        "fields": len(plates.cave.gem_fields),
        "card": card_name(plates.stack.board_mm, language),
        "board_mm": f"{plates.stack.above[-1].thickness_mm:.1f}",
        "size_mm": f"{plates.cave.size_mm:g}",
        "colours": ", ".join(map(say, used_cm)),
        "wire_m": math.ceil(max(used_cm.values()) / 100),
        "sleeve_mm": legs.SLEEVE_MM,
        "free_leg_mm": FREE_LEG_MM,
        "sensor_legs_mm": f"{Design(variant).sensor_legs_mm:g}",
        "bend_mm": legs.SENSOR_BEND_MM,
        **{f"{name}_mm": mm for name, mm in legs.LED_LEGS_MM.items()},
        "piezo_leg_mm": legs.PIEZO_LEG_MM,
        "switch_leg_mm": legs.SWITCH_LEG_MM,
    }


def tables(variant: Variant, language: Language) -> dict[str, Rows]:
    """The first row of each is its head."""
    say = translator(language)
    found = {
        "parts": _parts(dragon_netlist(variant.sensor), say),
        "extra parts": _parts(EXTRAS, say),
        "infill": _infill(say),
        "signals": signal_rows(language),
        **{f"joints {step}": _joints(s, step, say) for step, s in solderings(variant).items()},
    }
    return {
        name: [tuple(map(language.decimals, row)) for row in rows] for name, rows in found.items()
    }


def _parts(circuit: Netlist, say: Words) -> Rows:
    rows = [tuple(map(say, ("Ref", "Part", "Order code", "Notes")))]
    for part in circuit.parts:
        kind = f"{say('Resistor')}, " if part.kind == "resistor" else ""
        rows.append((part.ref, kind + part.in_words(say), part.order, say(part.note)))
    return rows


def _joints(soldering: Soldering, step: str, say: Words) -> Rows:
    rows = [tuple(map(say, ("Joint", "At", "Solder", "Then")))]
    for joint in soldering.steps[step]:
        at, *others = soldering.in_words(joint, say)
        then = f"**{say('sleeve')}**" if joint.sleeved else ""
        rows.append((f"☐ {joint.letter}", at, "; ".join(others), then))
    return rows


def _infill(say: Words) -> Rows:
    rows = [tuple(map(say, ("File", "Part", "Infill", "Perimeters", "Colour")))]
    for name in PART_NAMES:
        (infill, perimeters), colour = filling(name), _FILAMENTS[COLOURS[name]]
        rows.append((f"{name}.stl", say(name), f"{100 * infill:g} %", str(perimeters), say(colour)))
    return rows
