"""The wires and solder joints that make Edgar's circuit, with every part straight on the Pico."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from edgar_hardware.circuits.netlist import PICO_HEADER, Netlist, Terminal


class Wire(NamedTuple):
    name: str
    colour: str
    length_cm: int
    own: bool = False  # the cell holder comes with it


_WIRES = (
    Wire("VCC", "red", 10), Wire("AGND", "black", 10), Wire("OUT", "yellow", 10),
    Wire("flame", "orange", 10), Wire("flame GND", "black", 10),
    Wire("piezo", "blue", 8), Wire("piezo GND", "black", 8),
    Wire("switched", "red", 7), Wire("plus", "red", 9, True), Wire("minus", "black", 9, True),
    Wire("ember", "yellow", 10), Wire("audio", "blue", 8), Wire("audio GND", "black", 9),
    Wire("shutdown", "white", 8), Wire("amplifier plus", "red", 5),
    Wire("amplifier GND", "black", 8), Wire("speaker 1", "blue", 7), Wire("speaker 2", "white", 7),
)  # fmt: skip

# An end is a wire's name, or a pin as in "R3.1". The Pico's pins go by number, as in "A1.21".
# In the order of soldering. A circuit uses those ends whose parts it has.
_JOINTS = (
    "U1.VCC, C2.1, VCC", "U1.GND, C2.2, AGND", "U1.OUT, OUT",
    "R1.1, OUT", "A1.31, R1.2, R2.1", "A1.33, R2.2, AGND", "A1.36, VCC",
    "D2.anode, flame", "D2.cathode, D3.cathode, flame GND", "R3.2, flame", "A1.21, R3.1",
    "A1.23, flame GND",
    "BZ1.1, piezo", "BZ1.2, piezo GND", "R4.2, piezo", "A1.24, R4.1, R5.1",
    "A1.28, piezo GND, amplifier GND",
    "S1.1, plus", "S1.2, switched", "D1.anode, switched", "A1.39, D1.cathode, amplifier plus",
    "A1.38, minus",
    "D3.anode, ember", "R8.2, ember", "A1.22, R8.1",
    "R5.2, audio", "A3.A+, R6.1, C3.1, audio", "A3.A-, R6.2, C3.2, audio GND", "A1.18, audio GND",
    "A1.25, R7.1", "R7.2, shutdown", "A3.SD, shutdown",
    "A3.Vin, amplifier plus", "A3.Gnd, amplifier GND",
    "A3.Out+, speaker 1", "A3.Out-, speaker 2", "LS1.1, speaker 1", "LS1.2, speaker 2",
)  # fmt: skip
_PICO = "A1"


class Joint(NamedTuple):
    """All that is soldered together at one spot, in one go."""

    pins: tuple[Terminal, ...]
    wires: tuple[Wire, ...]


@dataclass(frozen=True)
class Soldering:
    netlist: Netlist

    @property
    def wires(self) -> list[Wire]:
        """Those that lead to a part of this circuit, and to none that it lacks."""
        return [wire for wire in _WIRES if all(self._pins(j) for j in _ends() if wire.name in j)]

    @property
    def joints(self) -> list[Joint]:
        wires = self.wires
        joints = (
            Joint(self._pins(ends), tuple(wire for wire in wires if wire.name in ends))
            for ends in _ends()
        )
        return [joint for joint in joints if len(joint.pins) + len(joint.wires) > 1]

    def in_words(self, joint: Joint, say: Callable[[str], str] = str) -> tuple[str, str]:
        """Where the joint is, and what is soldered there. `say` translates each phrase."""
        first, *others = (self._pin_in_words(pin, say) for pin in joint.pins)
        wires = (
            say("the holder's {} wire ({} cm)").format(say(colour), length_cm)
            if own
            else say("wire “{}” ({}, {} cm)").format(say(name), say(colour), length_cm)
            for name, colour, length_cm, own in joint.wires
        )
        return first, "; ".join([*others, *wires])

    def table(self, unless_in: "Soldering | None" = None) -> str:
        """The joints in Markdown, less those that another circuit has too."""
        joints = [j for j in self.joints if not (unless_in and j in unless_in.joints)]
        rows = (f"| {n} | {' | '.join(self.in_words(j))} |" for n, j in enumerate(joints, 1))
        return "\n".join(["| Joint | At | Solder |", "|---|---|---|", *rows])

    def _pins(self, ends: list[str]) -> tuple[Terminal, ...]:
        refs = {part.ref for part in self.netlist.parts}
        pins = (Terminal(*end.split(".")) for end in ends if "." in end)
        return tuple(pin for pin in pins if pin.ref in refs)

    def _pin_in_words(self, terminal: Terminal, say: Callable[[str], str]) -> str:
        ref, pin = terminal
        if ref == _PICO:
            return say("Pico pin {} ({})").format(pin, PICO_HEADER.split()[int(pin) - 1])
        leg = say("leg {}").format(pin) if pin.isdigit() else say(pin)
        return f"{ref} {say(self.netlist[ref].label)}, {leg}"


def _ends() -> list[list[str]]:
    return [joint.split(", ") for joint in _JOINTS]
