"""One flat picture for each step of soldering: the Pico's back to scale, and the new part."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from edgar_hardware.circuits.netlist import PICO_HEADER, Part, Terminal
from edgar_hardware.circuits.soldering import PICO, Joint, Soldering, Wire
from edgar_sim.cave.layout import Point
from edgar_workshop.art.shapes import (
    LEFT,
    RIGHT,
    Drawing,
    Group,
    Outline,
    Path,
    Shape,
    Text,
    oval,
    rounded_box,
)
from edgar_workshop.body import places, sizes
from edgar_workshop.body.pico import TEST_PADS, Lying, header_pads, lying_parts, pad_of
from edgar_workshop.body.pictures import SLEEVE, Words
from edgar_workshop.body.solids import Spot
from edgar_workshop.body.wires import COLOURS
from edgar_workshop.kit.paper.inks import FAINT, INK, WHITE
from edgar_workshop.kit.paper.items import Box, cut, line
from edgar_workshop.pack.circuit.parts import BLACK, GOLD, leg, resistor_body, sketch

_SIZE_MM = (174, 136)
_SCALE = 2.4
_PICO_Y, _PARTS_Y = 20, -27
_BOARD, _SOLDER, _BADGE = "#bfe3c8", "#dfe1e8", "#fff3a0"

# Where each part stands above the Pico.
_PART_X = {"U1": -12, "D2": 38, "D3": 35, "BZ1": 20, "S1": -20, "BT1": 42, "A3": 10, "LS1": -66}
# A wire that leaves a pin steps this far aside, to pass what lies there, and then leans so far.
_ASIDE_MM = {"33": (-2.6, 0), "39": (-2, 0), "23": (-0.65, -3.4)}

_LABEL_AT = {"R2": (6, -15), "R7": (-12, 0)}  # from its body; the others' are on the right
_BADGE_ON_THE_LEFT = ("R7.2", "S1.2", "LS1.2", "A3.Out+")

Lead = list[Point]  # from a joint outwards; its last stretch gives the wire's direction


def step_drawing(soldering: Soldering, step: str, say: Words = str) -> Drawing:
    """What earlier steps have soldered is pale."""
    netlist, joints, lying = soldering.netlist, soldering.steps[step], lying_parts(soldering)
    earlier = soldering.joints[: soldering.joints.index(joints[0])]
    refs = {pin.ref for joint in joints for pin in joint.pins}
    refs |= {"BT1" for joint in joints for wire in joint.wires if wire.own}

    shapes = [*_pico(say)]
    for ref in dict.fromkeys(
        pin.ref for joint in earlier for pin in joint.pins if pin.ref in lying
    ):
        shapes.append(_pale(Group(tuple(_lying(lying[ref], netlist[ref])))))
    shapes += [_bead(_on_paper(pad_of(j.pins[0]))) for j in earlier if j.pins[0].ref == PICO]

    leads: dict[Terminal, Lead] = {}
    labels: list[Shape] = []
    for ref in sorted(refs & _PART_X.keys()):
        drawn = sketch(netlist, ref, say)
        shapes.append(Group(tuple(drawn.shapes), (_PART_X[ref], _PARTS_Y)))
        for name, (x, y) in drawn.ends.items():
            leads[Terminal(ref, name)] = [(x + _PART_X[ref], y + _PARTS_Y + mm) for mm in (0, 4)]
    for ref in sorted(refs & lying.keys()):
        part = lying[ref]
        shapes += _lying(part, netlist[ref])
        labels += _lying_labels(part, netlist[ref], say)
        for name in netlist[ref].pins.keys() - part.pins.keys():
            start, end = map(_on_paper, part.way_of(name))
            leads[Terminal(ref, name)] = [end, _towards(end, start, -5)]

    for number, (wire, a, b) in enumerate(_wire_ends(joints, leads)):
        outline, middle = _wire_outline(a, b, number)
        shapes += [Path(outline, None, INK, 2), Path(outline, None, COLOURS[wire.colour], 1.5)]
        labels.append(_tag(say(wire.colour), middle))
    for joint in joints:
        labels += _joint(joint, leads)
    return Drawing(*_SIZE_MM, (*shapes, *labels, *_legend(say)))


def _on_paper(spot: Spot) -> Point:
    return (spot[0] - sum(places.PICO_X) / 2) * _SCALE, _PICO_Y - spot[1] * _SCALE


def _towards(start: Point, goal: Point, mm: float) -> Point:
    share = mm / math.dist(start, goal)
    return start[0] + share * (goal[0] - start[0]), start[1] + share * (goal[1] - start[1])


def _pico(say: Words) -> Iterator[Shape]:
    board = Box.around((0, _PICO_Y), sizes.PICO.length_mm * _SCALE, sizes.PICO.width_mm * _SCALE)
    yield cut(Box.around(board.at(0, 0.5), 7, sizes.USB_SOCKET.width_mm * _SCALE).outline, _SOLDER)
    yield cut(board.outline, _BOARD)
    yield Text("USB", (board.left - 5, _PICO_Y), 3.5, RIGHT, bold=True)
    yield Text(say("the Pico's back"), (board.left - 2, board.top + 3), 2.8, RIGHT)
    for pad in (*header_pads(), *TEST_PADS):
        copper = Path(rounded_box(pad.length_mm * _SCALE, pad.width_mm * _SCALE, 1), GOLD)
        yield Group((copper,), _on_paper(pad.at))
    for pin in range(1, 41):
        x, y = _on_paper(places.pico_pad(pin))
        yield Path(oval((x, y), 0.5 * _SCALE), WHITE)
        if pin > 20 or pin in (1, 20):
            yield Text(str(pin), (x, y + (6.4 if pin > 20 else -6.4)), 2.4, colour=FAINT)


def _lying(part: Lying, listed: Part) -> Iterator[Shape]:
    for name in listed.pins:
        yield leg(*map(_on_paper, part.way_of(name)))
    length_mm, width_mm = (mm * _SCALE for mm in part.size_mm)
    body = (
        resistor_body(listed, length_mm, width_mm)
        if listed.kind == "resistor"
        else [
            cut(Box.around((0, 0), width_mm, length_mm).outline, BLACK),
            Path(
                Box.around((0, _band_side(part) * (length_mm / 2 - 2)), width_mm - 0.3, 2).outline,
                WHITE,
            ),
        ]
    )
    near, far = map(_on_paper, part.body)
    yield Group(tuple(body), _towards(near, far, length_mm / 2), turn_deg=part.lean_deg)
    for name in [*part.pins][1:]:  # a long leg has a sleeve of its own
        yield _sleeve([*map(_on_paper, part.way_of(name))][1:-1])


def _band_side(diode: Lying) -> int:
    """1 if its cathode is the end at the Pico's pin."""
    return 1 if "cathode" in diode.pins else -1


def _lying_labels(part: Lying, listed: Part, say: Words) -> Iterator[Shape]:
    near, far = map(_on_paper, part.body)
    x, y = _towards(near, far, math.dist(near, far) / 2)
    if listed.kind == "schottky":
        pin = part.pins["cathode"]
        yield _tag(f"{part.ref}: {say('band towards pin {}').format(pin)}", (x + 3, y - 7), True)
    else:
        right, down = _LABEL_AT.get(part.ref, (13, 0))
        yield _tag(f"{part.ref} {listed.label}", (x + right, y + down), bold=True)


def _wire_ends(
    joints: Sequence[Joint], leads: dict[Terminal, Lead]
) -> Iterator[tuple[Wire, Lead, Lead]]:
    ends: dict[Wire, list[Lead]] = {}
    for joint in joints:
        at = joint.pins[0]
        for number, wire in enumerate(joint.wires):
            ends.setdefault(wire, []).append(_from_pin(at, number) if at.ref == PICO else leads[at])
            if wire.own:
                ends[wire].insert(0, leads[Terminal("BT1", wire.name)])
    return ((wire, a, b) for wire, (a, b) in ends.items())


def _from_pin(pin: Terminal, number: int) -> Lead:
    x, y = pad_of(pin)
    if y > 0:
        return [_on_paper((x, y + mm)) for mm in (0, 2)]
    aside, lean = _ASIDE_MM.get(pin.pin, (-1.4 * number, 0))
    return [*map(_on_paper, ((x, y), (x + aside, y + 1.8), (x + aside + lean, y + 11)))]


def _wire_outline(a: Lead, b: Lead, number: int) -> tuple[Outline, Point]:
    """Also where its colour is named: at a height of its own, clear of its neighbours' names."""
    reach_mm = min(math.dist(a[-1], b[-1]) / 2.5, 16)
    handles = [_towards(lead[-1], lead[-2], -reach_mm) for lead in (a, b)]
    outline: Outline = (*line(*a), ("C", (*handles, b[-1])), *line(*b[::-1])[1:])
    t = (0.2, 0.45, 0.32)[number % 3]
    weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    x, y = weights @ [a[-1], *handles, b[-1]]
    return outline, (x, y)


def _joint(joint: Joint, leads: dict[Terminal, Lead]) -> Iterator[Shape]:
    at = joint.pins[0]
    if at.ref == PICO:
        x, y = _on_paper(pad_of(at))
        name = f"{at.pin}  {PICO_HEADER.split()[int(at.pin) - 1]}"
        yield _bead((x, y))
        if y > _PICO_Y:
            yield Group((_tag(name, (0, 0), True, 16),), (x, y + 12.6), turn_deg=-90)
            yield _badge(joint.letter, (x, y + 23.6))
        else:
            yield _tag(name, (x + 9.8, y - 6.8), True, 16)
            yield _badge(joint.letter, (x + 21, y - 6.8))
        return
    end, out = leads[at]
    if joint.sleeved:
        yield _sleeve([_towards(end, out, -5.5), _towards(end, out, 3.5)])
    x, y = _towards(end, out, -2 if joint.sleeved else 0)
    yield _bead((x, y))
    if abs(end[0] - out[0]) > 4:  # it lies level
        yield _badge(joint.letter, (x + 15, y + 1.5))
    else:
        yield _badge(
            joint.letter,
            (x + (-5 if str(at) in _BADGE_ON_THE_LEFT else 5), y + 3 * (not joint.sleeved)),
        )


def _bead(at: Point) -> Path:
    return Path(oval(at, 1.6), _SOLDER, INK, 0.3)


def _sleeve(way: Sequence[Point]) -> Path:
    return Path(line(*way), None, SLEEVE, 4, opacity=0.6)


def _badge(letter: str, at: Point) -> Group:
    return Group((cut(oval((0, 0), 2.6), _BADGE), Text(letter, (0, -0.2), 3.4, bold=True)), at)


def _tag(words: str, at: Point, bold: bool = False, width_mm: float = 0) -> Group:
    width_mm = width_mm or (1.8 if bold else 1.6) * len(words) + 2
    ground = Path(rounded_box(width_mm, 4.4, 1.2), WHITE, FAINT, 0.2)
    return Group((ground, Text(words, (0, 0), 2.8, bold=bold, widest_mm=width_mm - 1)), at)


def _pale(shape: Shape) -> Shape:
    if isinstance(shape, Group):
        return replace(shape, shapes=tuple(map(_pale, shape.shapes)))
    return replace(shape, opacity=0.22) if isinstance(shape, Path) else shape


def _legend(say: Words) -> Iterator[Shape]:
    marks = {
        "sleeve": _sleeve([(-1.5, 0), (1.5, 0)]),
        "solder": _bead((0, 0)),
        "bare pad": Path(rounded_box(3.6, 3.6, 1), GOLD),
    }
    for row, (name, mark) in enumerate(marks.items()):
        yield Group((mark, Text(say(name), (4.5, 0), 2.6, LEFT, widest_mm=16)), (66, 50 + 6 * row))
