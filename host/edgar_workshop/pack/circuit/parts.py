"""Flat pictures of the parts that hang on wires, much enlarged, with their legs downwards."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from edgar_hardware.circuits.netlist import Netlist, Part
from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import LEFT, RIGHT, Group, Path, Shape, Text, oval, traced
from edgar_workshop.body.legs import SENSOR_LEGS
from edgar_workshop.body.pictures import CERAMIC, Words
from edgar_workshop.kit.paper.inks import INK, WHITE
from edgar_workshop.kit.paper.items import Box, cut, line

METAL, GOLD, BLACK = "#9a9ca8", "#e8c45a", "#2b2a33"

_BAND_COLOURS = (
    "#17161c", "#7a4420", "#e0202c", "#ff8a1f", "#ffd21f",
    "#22a045", "#2b57d0", "#8a3fc4", "#8d8f9b", "#ffffff",
)  # fmt: skip


class Sketch(NamedTuple):
    shapes: list[Shape]
    ends: Mapping[str, Point]  # of each leg or pad; its wire leaves downwards


def sketch(netlist: Netlist, ref: str, say: Words) -> Sketch:
    """The origin is below its middle, where its legs end."""
    return _SKETCHES[netlist[ref].kind](netlist, netlist[ref], say)


def leg(*points: Point) -> Path:
    return Path(line(*points), None, METAL, 1.1)


def resistor_body(part: Part, length_mm: float, width_mm: float) -> list[Shape]:
    """Upright around the origin, with the rings that give its value."""
    digits = f"{part.value:.0f}"
    rings = [_BAND_COLOURS[n] for n in (int(digits[0]), int(digits[1]), len(digits) - 2)]
    spots = ((0, (n * 0.17 - 0.32) * length_mm) for n in (0, 1, 2, 3.7))
    return [
        cut(Box.around((0, 0), width_mm, length_mm).outline, "#e6c79c"),
        *(
            Path(Box.around(at, width_mm, length_mm / 11).outline, colour)
            for at, colour in zip(spots, (*rings, "#c9a227"), strict=True)
        ),
    ]


def _caption(
    part: Part, notes: Iterable[str], at: Point, say: Words, align: float = LEFT
) -> list[Shape]:
    x, y = at
    lines = (Text(say(note), (x, y + 4.4 * n), 3, align) for n, note in enumerate(notes, 1))
    return [Text(f"{part.ref} {say(part.label)}", at, 3.5, align, bold=True), *lines]


def _sensor(netlist: Netlist, part: Part, say: Words) -> Sketch:
    ends = {name: (x, 0.0) for name, x in zip(SENSOR_LEGS, (-20, 0, 20), strict=True)}
    c2 = netlist["C2"]
    c2_xs = [x for name, (x, _) in ends.items() if part.pins[name] in c2.pins.values()]
    shapes: list[Shape] = [
        *(leg((-9 + (x + 9) / 3, -16), (x - (x + 9) / 9, -8), (x - (x + 9) / 9, 0)) for x in c2_xs),
        cut(oval((-9, -17), 4.4, 3.6), CERAMIC),
        *(leg((x / 3.4, -28), (x, -20 if x else -28), (x, 0)) for x, _ in ends.values()),
        cut(Box.around((0, -33), 17, 13).outline, BLACK),
        Text(part.ref, (0, -33), 4, colour=WHITE),
        *(Text(name, (x - 2.8, -3), 3, RIGHT, bold=True) for name, (x, _) in ends.items()),
        *_caption(part, ["marked face towards you"], (13, -36), say),
        *_caption(c2, ["behind the legs"], (-22, -18), say, RIGHT),
        Path(line((-21, -17), (-12, -17)), None, INK, 0.2),
    ]
    return Sketch(shapes, ends)


def _led(netlist: Netlist, part: Part, say: Words) -> Sketch:
    ends = {"cathode": (-6.0, -5.0), "anode": (6.0, 0.0)}
    tint = "#ff7a68" if "red" in part.label else "#ffc247"
    dome = "M -8 -20 L -8 -31 C -8 -42 8 -42 8 -31 L 8 -22.5 L 10 -22.5 L 10 -20 Z"
    shapes: list[Shape] = [
        *(leg((x, -20), (x, y)) for x, y in ends.values()),
        cut(traced(dome), tint),
        *_caption(part, [], (13, -34), say),
        Text(f"+ {say('anode')}", (13, -20), 3, LEFT, bold=True),
        Text(say("long leg"), (13, -15.6), 3, LEFT),
        Text(f"− {say('cathode')}", (-12, -20), 3, RIGHT, bold=True),
        Text(say("short leg, flat side of the rim"), (-12, -15.6), 3, RIGHT),
    ]
    return Sketch(shapes, ends)


def _piezo(netlist: Netlist, part: Part, say: Words) -> Sketch:
    ends = {"2": (-7.0, 0.0), "1": (7.0, 0.0)}
    shapes: list[Shape] = [
        *(leg((x, -20), (x, 0)) for x, _ in ends.values()),
        cut(oval((0, -25), 14), BLACK),
        cut(oval((0, -25), 2), METAL),
        *_caption(part, ["either way round"], (18, -27), say),
    ]
    return Sketch(shapes, ends)


def _switch(netlist: Netlist, part: Part, say: Words) -> Sketch:
    ends = {"2": (-10.0, 0.0), "1": (0.0, 0.0)}
    shapes: list[Shape] = [
        *(leg((x, -14), (x, 0)) for x, _ in ends.values()),
        leg((10, -14), (10, -12)),
        cut(Box.around((5, -28), 5, 10).outline, BLACK),
        cut(Box.around((0, -19), 30, 11).outline, "#d4d6de"),
        Text(part.ref, (0, -19), 3.5, bold=True),
        Text(f"← {say('on')}", (-4, -30), 3.2, RIGHT, bold=True),
        Text(f"{say('off')} →", (10, -30), 3.2, LEFT, bold=True),
        Text(say("cut off"), (12.5, -10.5), 3, LEFT),
    ]
    return Sketch(shapes, ends)


def _holder(netlist: Netlist, part: Part, say: Words) -> Sketch:
    shapes: list[Shape] = [
        cut(Box.around((0, -19), 26, 38).outline, BLACK),
        *(cut(Box.around((x, -19), 9.5, 33).outline, "#5c5a6b") for x in (-6, 6)),
        Text("+", (-6, -6), 5, bold=True, colour=WHITE),
        Text("−", (6, -6), 5, bold=True, colour=WHITE),
        *_caption(part, ["no cells yet"], (15, -32), say),
    ]
    return Sketch(shapes, {"plus": (-6, 0), "minus": (6, 0)})


def _amplifier(netlist: Netlist, part: Part, say: Words) -> Sketch:
    inputs = [name for name in [*part.pins][::-1] if not name.startswith("Out")]
    ends = {name: (14.0 * n - 28, -3.0) for n, name in enumerate(inputs)}
    ends |= {"Out+": (-42, -30), "Out-": (-31, -30)}
    shapes: list[Shape] = [cut(Box(-53, -38, 91, 38).outline, "#2b57b0")]
    for ref, y in (("R6", -13.0), ("C3", -21.0)):  # both join A+ and A-
        shapes.append(leg(ends["A-"], (14, y), (28, y), ends["A+"]))
        shapes.append(Text(f"{ref} {netlist[ref].label}", (11, y), 3, RIGHT, colour=WHITE))
    shapes += [
        Group(tuple(resistor_body(netlist["R6"], 10, 4)), (21, -13), turn_deg=-90),
        cut(oval((21, -21), 4, 3), CERAMIC),
        Text(f"{part.ref} {part.label}", (35, -33), 3.5, RIGHT, bold=True, colour=WHITE),
    ]
    for name, (x, y) in ends.items():
        beside = Text(name, (x - 1.5, y - 4.4), 2.8, RIGHT, bold=True, colour=WHITE)
        shapes += [cut(oval((x, y), 2), GOLD), beside]
    return Sketch(shapes, ends)


def _speaker(netlist: Netlist, part: Part, say: Words) -> Sketch:
    ends = {"2": (-6.0, -9.0), "1": (6.0, -9.0)}
    shapes: list[Shape] = [
        cut(oval((0, -21), 16), BLACK),
        cut(oval((0, -23), 9), METAL),
        Text(part.ref, (0, -23), 3.5, bold=True),
        *(cut(Box.around(at, 4, 4).outline, GOLD) for at in ends.values()),
    ]
    return Sketch(shapes, ends)


_SKETCHES: dict[str, Callable[[Netlist, Part, Words], Sketch]] = {
    "hall": _sensor, "led": _led, "piezo": _piezo, "switch": _switch, "battery": _holder,
    "amplifier": _amplifier, "speaker": _speaker,
}  # fmt: skip
