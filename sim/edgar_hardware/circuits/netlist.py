"""Parts, and the nets that join their pins."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

GROUND = "GND"

Kind = Literal[
    "pico", "hall", "pmos", "schottky", "led", "piezo", "resistor", "capacitor", "switch",
    "battery", "buffer", "connector", "amplifier", "speaker",
]  # fmt: skip

# From pin 1 to pin 40.
PICO_HEADER = (
    "GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15 "
    "GP16 GP17 GND GP18 GP19 GP20 GP21 GND GP22 RUN GP26 GP27 AGND GP28 ADC_VREF 3V3 3V3_EN GND "
    "VSYS VBUS"
)
_PREFIXES = ((1e6, "M"), (1e3, "k"), (1, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n"), (1e-12, "p"))


class Terminal(NamedTuple):
    ref: str
    pin: str

    def __str__(self) -> str:
        return f"{self.ref}.{self.pin}"


@dataclass(frozen=True)
class Part:
    ref: str
    kind: Kind
    label: str  # short, for drawings
    pins: Mapping[str, str]  # the net of each pin; where there are two, anode or plus is first
    value: float = 0  # in ohms, farads or volts
    buy: str = ""  # for the parts list, where the label does not say enough
    note: str = ""
    order: str = ""  # the maker's part number, where any other would not do as well
    pitch_mm: float = 0  # between its legs
    least_mcd: int = 0  # an LED's brightness at 20 mA

    @property
    def description(self) -> str:
        return self.in_words() + (f" ({self.order})" if self.order else "")

    def in_words(self, say: Callable[[str], str] = str) -> str:
        """What to buy. `say` translates each phrase."""
        figures = {"{} mcd or more": self.least_mcd, "legs {:g} mm apart": self.pitch_mm}
        details = (say(phrase).format(figure) for phrase, figure in figures.items() if figure)
        return ", ".join([say(self.buy or self.label), *details])


def resistor(ref: str, ohms: float, a: str, b: str, note: str = "") -> Part:
    return Part(ref, "resistor", _prefixed(ohms, "Ω"), {"1": a, "2": b}, ohms, note=note)


def capacitor(ref: str, farads: float, a: str, b: str, note: str = "") -> Part:
    label = _prefixed(farads, "F")
    pins = {"1": a, "2": b}
    return Part(ref, "capacitor", label, pins, farads, f"{label} ceramic", note, pitch_mm=2.54)


def pico_pin_number(name: str) -> int:
    """Of the several GND pins this is the last, beside VSYS."""
    return {pin: number for number, pin in enumerate(PICO_HEADER.split(), 1)}[name]


@dataclass(frozen=True)
class Netlist:
    parts: tuple[Part, ...]

    def __getitem__(self, ref: str) -> Part:
        return {part.ref: part for part in self.parts}[ref]

    def nets(self) -> dict[str, set[Terminal]]:
        nets: dict[str, set[Terminal]] = {}
        for part in self.parts:
            for pin, net in part.pins.items():
                nets.setdefault(net, set()).add(Terminal(part.ref, pin))
        return nets

    def without(self, *refs: str) -> "Netlist":
        return Netlist(tuple(part for part in self.parts if part.ref not in refs))

    def with_part(self, part: Part) -> "Netlist":
        """It takes the place of the part with the same reference, if there is one."""
        return Netlist((*self.without(part.ref).parts, part))

    def rewired(self, ref: str, pin: str, net: str) -> "Netlist":
        return self.with_part(replace(self[ref], pins={**self[ref].pins, pin: net}))

    def parts_table(self) -> str:
        """The parts list, in Markdown."""
        rows = [(part.ref, part.description, part.note) for part in self.parts]
        lines = (f"| {' | '.join(row)} |".replace("|  |", "| |") for row in rows)
        return "\n".join(["| Ref | Part | Notes |", "|---|---|---|", *lines])


def _prefixed(value: float, unit: str) -> str:
    scale, prefix = next(pair for pair in _PREFIXES if value >= pair[0])
    return f"{value / scale:g} {prefix}{unit}"
