"""Draw a netlist with schemdraw. The caller places parts; wires follow."""

# Many of schemdraw's symbols have no annotations.
# mypy: allow-untyped-calls

from collections.abc import Callable
from io import BytesIO
from itertools import pairwise
from statistics import multimode
from xml.sax.saxutils import escape

import schemdraw
from matplotlib.figure import Figure
from PIL import Image
from schemdraw import elements
from schemdraw.types import Halign

from edgar_hardware.circuits.netlist import GROUND, Netlist, Terminal, pico_pin_number

Point = tuple[float, float]

SMALL = 10
_SYMBOLS: dict[str, Callable[[], elements.Element2Term]] = {
    "resistor": elements.ResistorIEC,
    "capacitor": elements.Capacitor,
    "schottky": elements.Schottky,
    "led": lambda: elements.LED(flip=True),
    "piezo": elements.Crystal,
    "speaker": elements.ResistorIEC,
    "switch": elements.Switch,
    "battery": elements.Battery,
}


class Schematic:
    """A net becomes one level wire at the height of most of its pins, and an upright to the rest.

    A pin on `GROUND` gets a ground symbol instead.
    """

    def __init__(self, netlist: Netlist, say: Callable[[str], str] = str) -> None:
        self._netlist, self._say = netlist, say
        self._drawing = schemdraw.Drawing(canvas="svg", show=False)
        self._drawing.config(fontsize=12, font="sans-serif", lw=1.6, bgcolor="white", margin=0.5)
        self._at: dict[Terminal, Point] = {}

    def text(self, words: str, at: Point, align: Halign = "center", size: float = 12) -> None:
        label = elements.Label().right().at(at)
        self._drawing.add(
            label.label(words, "center", 0, halign=align, valign="center", fontsize=size)
        )

    def part(self, ref: str, first: Point, second: Point) -> None:
        """A part with two pins."""
        part = self._netlist[ref]
        self._drawing.add(_SYMBOLS[part.kind]().endpoints(first, second))
        x, y = (first[0] + second[0]) / 2, (first[1] + second[1]) / 2
        if first[0] == second[0]:
            self.text(f"{ref} {self._say(part.label)}", (x + 0.55, y), "left")
        else:
            self.text(f"{ref} {self._say(part.label)}", (x, y + 0.95))
        for pin, at in zip(part.pins, (first, second), strict=True):
            self._at[Terminal(ref, pin)] = at

    def mosfet(self, ref: str, gate: Point) -> None:
        symbol = self._drawing.add(elements.PMos().right().anchor("gate").at(gate))
        for pin in self._netlist[ref].pins:
            x, y = (round(value, 6) for value in symbol.absanchors[pin])
            self._at[Terminal(ref, pin)] = x, y
            beside = (x - 0.2, y + 0.3) if pin == "gate" else (x + 0.2, y)
            self.text(pin[0].upper(), beside, "left", SMALL)
        self.text(f"{ref} {self._netlist[ref].label}", (gate[0] + 1.6, gate[1]), "left")

    def box(
        self,
        ref: str,
        low: Point,
        high: Point,
        left: dict[str, float],
        right: dict[str, float],
        ground_pins: str = "",
    ) -> None:
        """`left` and `right` give the height of each pin, by its net or else its name.

        `ground_pins` names those of a Pico's GND pins that are used.
        """
        part = self._netlist[ref]
        self._drawing.add(elements.Rect(low, high).right().at((0, 0)).fill("#eef6f0").zorder(0))
        self.text(f"{ref} {self._say(part.label)}", ((low[0] + high[0]) / 2, high[1] + 0.5))
        for place, (pin, net) in enumerate(part.pins.items(), 1):
            key = net if net in left | right else pin
            x, y, out = (low[0], left[key], -1) if key in left else (high[0], right[key], 1)
            number = str(pico_pin_number(pin) if part.kind == "pico" else place)
            if pin == GROUND and ground_pins:
                self.text(ground_pins, (x + 0.15 * out, y + 0.25), "right", SMALL)
                number = ""
            self.text(pin, (x - 0.25 * out, y), "right" if out > 0 else "left")
            if number and part.kind != "amplifier":  # whose pads have only names
                self.text(number, (x + 0.45 * out, y + 0.25), size=SMALL)
            self._drawing.add(elements.Line().endpoints((x, y), (x + out, y)))
            self._at[Terminal(ref, pin)] = x + out, y

    def image(self) -> Image.Image:
        self._wire_up()
        (left, bottom, right, top), inch = self._drawing.get_bbox(), 0.4
        figure = Figure(figsize=(inch * (right - left + 3), inch * (top - bottom + 2)), dpi=170)
        axes = figure.add_axes((0, 0, 1, 1))
        self._drawing.draw(show=False, canvas=axes)
        axes.set(xlim=(left - 1, right + 2), ylim=(bottom - 1, top + 1))
        axes.set_axis_off()
        figure.savefig(file := BytesIO(), format="png")
        return Image.open(file).convert("RGB")

    def svg(self) -> str:
        """Its <desc> lists the nets, for those who cannot see the picture."""
        self._wire_up()
        nets = self._netlist.nets()
        schemdraw.svgconfig.text = "text"  # not outlines, whatever else is installed
        svg = self._drawing.get_imagedata("svg").decode()
        listed = (f"{net}: {', '.join(sorted(map(str, nets[net])))}" for net in sorted(nets))
        description = escape("\n".join(listed))
        return svg.replace(">", f"><desc>{description}</desc>", 1) + "\n"

    def _wire_up(self) -> None:
        for net, terminals in self._netlist.nets().items():
            points = sorted(self._at[terminal] for terminal in terminals)
            if net == GROUND:
                for point in points:
                    self._drawing.add(elements.Ground().right().at(point))
            else:
                self._join(net, points)

    def _join(self, net: str, points: list[Point]) -> None:
        level = max(multimode(y for _, y in points))
        feet = sorted({(x, level) for x, _ in points})
        uprights = [((x, level), (x, y)) for x, y in points if y != level]
        for a, b in (*pairwise(feet), *uprights):
            for terminal, (x, y) in self._at.items():
                on_it = a[0] <= x <= b[0] and min(a[1], b[1]) <= y <= max(a[1], b[1])
                if on_it and (x, y) not in points:
                    raise ValueError(f"the wire of {net} runs through {terminal}; move a part")
            self._drawing.add(elements.Line().endpoints(a, b))
        for foot in feet:
            pins = sum(x == foot[0] for x, _ in points)
            if pins + (foot != feet[0]) + (foot != feet[-1]) > 2:
                self._drawing.add(elements.Dot().at(foot))
