"""What the guide's text takes from the code: figures, names, and the rows of its tables."""

from collections.abc import Mapping

from edgar_hardware.circuits.dragon import EXTRAS, dragon_netlist, with_extras
from edgar_hardware.circuits.netlist import Netlist
from edgar_hardware.circuits.soldering import Soldering
from edgar_hardware.variants import Variant
from edgar_workshop.art.dragon import SKIN, WING
from edgar_workshop.body.printed import CLEAR, Printed
from edgar_workshop.kit.measures import card_name
from edgar_workshop.language import Language
from edgar_workshop.pack.glossary import translator
from edgar_workshop.pack.plates import Plates

VOLUME = 40  # percent; the safety notes' figure
THIN_SOLE_MM = 0.6

_COLOURS = {SKIN: "green", WING: "orange", CLEAR: "clear"}

Rows = list[tuple[str, ...]]


def uf2_name(variant: Variant) -> str:
    return f"edgar-{variant.name}.uf2"


def values(plates: Plates, language: Language) -> dict[str, object]:
    variant, bias = plates.variant, plates.variant.bias
    discs = {"disc": variant.disc, **({"bias": bias.disc} if bias else {})}
    return {
        **{name: f"{d.diameter_mm:g} × {d.height_mm:g} mm" for name, d in discs.items()},
        "variant": variant.name,
        "uf2": uf2_name(variant),
        "volume": VOLUME,
        "discs": sum(map(len, plates.cave.plates.values())),
        "fields": len(plates.cave.gem_fields),
        "joints": len(Soldering(dragon_netlist(variant.sensor)).joints),
        "card": card_name(plates.stack.board_mm, language),
        "board_mm": f"{plates.stack.above[-1].thickness_mm:.1f}",
        "gap_mm": f"{plates.stack.gap_mm:g}",
        "size_mm": f"{plates.cave.size_mm:g}",
    }


def tables(variant: Variant, printed: list[Printed], language: Language) -> Mapping[str, Rows]:
    """The first row of each is its head."""
    say, netlist = translator(language), dragon_netlist(variant.sensor)
    plain = Soldering(netlist)

    def head(*names: str) -> Rows:
        return [tuple(map(say, names))]

    def parts(circuit: Netlist) -> Rows:
        rows = head("Ref", "Part", "Order code", "Notes")
        for part in circuit.parts:
            kind = f"{say('Resistor')}, " if part.kind == "resistor" else ""
            note = "" if "paper figure" in part.note else part.note
            rows.append((part.ref, kind + part.in_words(say), part.order, say(note)))
        return rows

    def joints(soldering: Soldering, done: Soldering | None = None) -> Rows:
        new = [joint for joint in soldering.joints if not (done and joint in done.joints)]
        rows = [(f"☐ {n}", *soldering.in_words(joint, say)) for n, joint in enumerate(new, 1)]
        return head("Joint", "At", "Solder") + rows

    settings: Rows = [
        (
            f"{p.name}.stl",
            say(p.name),
            f"{100 * p.infill:g} %",
            str(p.perimeters),
            say(_COLOURS[p.colour]),
        )
        for p in printed
    ]
    return {
        "parts": parts(netlist),
        "joints": joints(plain),
        "extra parts": parts(EXTRAS),
        "extra joints": joints(Soldering(with_extras(netlist)), plain),
        "infill": head("File", "Part", "Infill", "Perimeters", "Colour") + settings,
    }
