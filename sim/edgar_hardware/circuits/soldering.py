"""The wires and solder joints that make Edgar's circuit, with every part straight on the Pico."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from edgar_hardware.circuits.netlist import PICO_HEADER, Netlist, Terminal

PICO = "A1"


class Wire(NamedTuple):
    name: str
    colour: str
    length_cm: int
    own: bool = False  # the cell holder comes with it


_WIRES = (
    Wire("VCC", "red", 10), Wire("AGND", "black", 10), Wire("OUT", "yellow", 10),
    Wire("flame", "orange", 11), Wire("flame GND", "black", 11),
    Wire("piezo", "blue", 8), Wire("piezo GND", "black", 8),
    Wire("switched", "red", 7), Wire("plus", "red", 9, True), Wire("minus", "black", 9, True),
    Wire("audio", "blue", 8), Wire("audio GND", "black", 8), Wire("shutdown", "white", 8),
    Wire("amplifier plus", "red", 5), Wire("amplifier GND", "black", 8),
    Wire("speaker 1", "blue", 7), Wire("speaker 2", "white", 7),
    Wire("ember", "yellow", 11), Wire("ember GND", "black", 11),
)  # fmt: skip

# The steps and their joints, in the order of soldering. A circuit has those whose parts it has.
# An end is a wire's name, or a pin as in "R3.1". The Pico's pins go by number, as in "A1.21".
_STEPS = {
    "sensor": (
        "U1.VCC, C2.1, VCC", "U1.GND, C2.2, AGND", "U1.OUT, OUT", "R1.1, OUT",
        "A1.33, R2.2, AGND", "A1.31, R1.2, R2.1", "A1.36, VCC",
    ),
    "flame": (
        "D2.anode, flame", "D2.cathode, flame GND", "R3.2, flame",
        "A1.21, R3.1", "A1.23, flame GND",
    ),
    "piezo": ("BZ1.1, piezo", "BZ1.2, piezo GND", "R4.2, piezo", "A1.24, R4.1", "A1.28, piezo GND"),
    # Minus goes to the far end: at pin 38, beside VSYS, a bead of solder could short the cells.
    "cells": (
        "S1.1, plus", "S1.2, switched", "D1.anode, switched", "A1.39, D1.cathode", "A1.18, minus",
    ),
    "speaker": (
        "A3.Out+, speaker 1", "A3.Out-, speaker 2", "LS1.1, speaker 1", "LS1.2, speaker 2",
        "A3.A+, R6.1, C3.1, audio", "A3.A-, R6.2, C3.2, audio GND", "A3.SD, shutdown",
        "A3.Vin, amplifier plus", "A3.Gnd, amplifier GND", "R5.2, audio", "R7.2, shutdown",
        "A1.24, R5.1", "A1.25, R7.1", "A1.28, audio GND, amplifier GND", "A1.39, amplifier plus",
    ),
    # It has two wires of its own, since two LEDs that were joined would not pass the neck.
    "ember": (
        "D3.anode, ember", "D3.cathode, ember GND", "R8.2, ember",
        "A1.22, R8.1", "A1.23, ember GND",
    ),
}  # fmt: skip
_WITH_PADS = (PICO, "A3", "LS1")
_SWITCH_LEGS = {"1": "middle leg", "2": "outer leg"}


class Joint(NamedTuple):
    """All that is soldered together at one spot, in one go."""

    letter: str  # within its step; a number would be taken for a pin's
    pins: tuple[Terminal, ...]
    wires: tuple[Wire, ...]

    @property
    def sleeved(self) -> bool:
        """A joint on a pad stays where it is. Any other could be pushed against something."""
        return self.pins[0].ref not in _WITH_PADS


@dataclass(frozen=True)
class Soldering:
    netlist: Netlist

    @property
    def steps(self) -> dict[str, list[Joint]]:
        refs = {part.ref for part in self.netlist.parts}
        every = {name: [*map(_joint, ascii_lowercase, step)] for name, step in _STEPS.items()}
        return {
            name: joints
            for name, joints in every.items()
            if all(pin.ref in refs for joint in joints for pin in joint.pins)
        }

    @property
    def joints(self) -> list[Joint]:
        return [joint for joints in self.steps.values() for joint in joints]

    @property
    def wires(self) -> list[Wire]:
        return list(dict.fromkeys(wire for joint in self.joints for wire in joint.wires))

    def in_words(self, joint: Joint, say: Callable[[str], str] = str) -> Iterator[str]:
        """Each end of the joint; the first tells where it is. `say` translates each phrase."""
        for ref, pin in joint.pins:
            if ref == PICO:
                yield say("Pico pin {} ({})").format(pin, PICO_HEADER.split()[int(pin) - 1])
            elif self.netlist[ref].kind in ("resistor", "capacitor", "piezo", "speaker"):
                yield f"{ref} {say(self.netlist[ref].label)}"  # its two legs are alike
            else:
                leg = _SWITCH_LEGS[pin] if self.netlist[ref].kind == "switch" else pin
                yield f"{ref} {say(self.netlist[ref].label)}, {say(leg)}"
        for _, colour, length_cm, own in joint.wires:
            words = "the holder's {} wire, {} cm" if own else "{} wire, {} cm"
            yield say(words).format(say(colour), length_cm)


def _joint(letter: str, text: str) -> Joint:
    ends = text.split(", ")
    pins = tuple(Terminal(*end.split(".")) for end in ends if "." in end)
    return Joint(letter, pins, tuple(wire for wire in _WIRES if wire.name in ends))
