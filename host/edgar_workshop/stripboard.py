"""Edgar's circuit on stripboard. The netlist says what is joined; this says where."""

from collections.abc import Mapping
from dataclasses import dataclass

from edgar_hardware.circuits.dragon import DRAGON
from edgar_hardware.circuits.netlist import Netlist, Terminal, pico_pin_number

PITCH_MM = 2.54

Hole = str  # the strip's letter and the hole's number, as in "c4": small, unlike a part's name


@dataclass(frozen=True)
class Layout:
    """Seen from the parts' side, the strips run down the page, with hole a1 at the top left."""

    strips: str
    holes: int  # in each strip
    cuts: tuple[Hole, ...]  # between that hole and the next
    links: tuple[tuple[Hole, Hole], ...]  # insulated
    parts: Mapping[str, tuple[Hole, ...]]  # in the order of the part's pins
    wires: Mapping[Terminal, Hole | Terminal]  # from the pins of parts that are off the board

    def place(self, hole: Hole) -> tuple[int, int]:
        """A hole's column and row, from 0."""
        return self.strips.index(hole[0]), int(hole[1:]) - 1

    def wire_list(self, netlist: Netlist) -> list[tuple[str, str]]:
        """Both ends of each wire, in words."""
        ends = (
            (end if isinstance(end, str) else _in_words(netlist, end), _in_words(netlist, start))
            for start, end in self.wires.items()
        )
        return sorted(ends)


def _in_words(netlist: Netlist, terminal: Terminal) -> str:
    part = netlist[terminal.ref]
    if part.kind == "pico":
        return f"Pico {terminal.pin} (pin {pico_pin_number(terminal.pin)})"
    pin = f"leg {terminal.pin}" if terminal.pin.isdigit() else terminal.pin
    return f"{part.ref} {part.label}, {pin}"


def _pico(net: str) -> Terminal:
    return next(terminal for terminal in DRAGON.nets()[net] if terminal.ref == "A1")


LAYOUT = Layout(
    strips="abcdefghijk",
    holes=6,
    cuts=("a3", "b3", "g2", "h3"),
    links=(("a6", "b6"), ("g3", "k3")),
    parts={
        "R3": ("a1", "d1"),
        "R4": ("b2", "e2"),
        "D1": ("c3", "f3"),
        "R1": ("g1", "j1"),
        "R2": ("j6", "g6"),
        "C1": ("j2", "k2"),
        "C2": ("i5", "k5"),
        "Q1": ("h4", "h3", "i3"),  # on the copper side, astride the cut
    },
    wires={
        _pico("FLAME"): "a2",
        _pico("SOUND"): "b3",
        _pico("GND"): "a4",
        _pico("VSYS"): "f5",
        _pico("AGND"): "g5",
        _pico("V33"): "h2",
        _pico("GATE"): "h5",
        _pico("ADC"): "j4",
        Terminal("BT1", "minus"): "a5",
        Terminal("BT1", "plus"): Terminal("S1", "1"),
        Terminal("S1", "2"): "c5",
        Terminal("D2", "anode"): "d5",
        Terminal("D2", "cathode"): "b4",
        Terminal("BZ1", "1"): "e5",
        Terminal("BZ1", "2"): "b5",
        Terminal("U1", "VCC"): "i2",
        Terminal("U1", "GND"): "k4",
        Terminal("U1", "OUT"): "g2",
    },
)
