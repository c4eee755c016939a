"""Run a netlist in ngspice. The device models are approximations, fitted to data sheet figures."""

import math
import re
import subprocess
import tempfile
from pathlib import Path

from edgar_hardware.circuits.dragon import LED_FORWARD_V, PIN_OHMS
from edgar_hardware.circuits.netlist import GROUND
from edgar_hardware.sensors import DRV5055A2
from tests.support.tiers import program

# {0} and {1} are the nets of the first two pins. A Pico's pins are driven by the test bench.
_ELEMENTS = {
    "resistor": "R{ref} {0} {1} {value}",
    "capacitor": "C{ref} {0} {1} {value}",
    "piezo": "C{ref} {0} {1} {value}",
    "switch": "R{ref} {0} {1} 0.05",
    "schottky": "D{ref} {0} {1} schottky",
    "led": "D{ref} {0} {1} led",
    "pmos": "M{ref} {drain} {gate} {source} {source} pmos",
    "battery": "V{ref} {ref}_inside {1} {value}\nR{ref} {ref}_inside {0} 0.4",
    "hall": "R{ref} {VCC} {GND} {{sensor_ohms}}\nE{ref} {OUT} {GND} {VCC} {GND} 0.5",
    "buffer": "B{ref} {ref}_y {GND} V=v({VCC}) * min(max(v({A}) - 1.15, 0), 1)\n"
    "R{ref} {ref}_y {Y} 30\nC{ref} {A} {GND} 5p",
    "connector": "",
    # Adafruit's module, its trimmer at the loudest: 24 dB from inputs of 10 kΩ. It never clips.
    "amplifier": "R{ref}_trim {0} {1} 10k\nR{ref}_pull {SD} {Vin} 10k\nD{ref} {SD} {Vin} clamp\n"
    "C{ref}_p {0} {ref}_p 1u\nR{ref}_p {ref}_p {ref}_m 20.2k\nC{ref}_m {ref}_m {1} 1u\n"
    "R{ref}_dc {ref}_m 0 1G\nE{ref} {5} {6} {ref}_p {ref}_m 15.7\nR{ref}_out {6} 0 1",
    "speaker": "R{ref} {0} {1} {value}",
}
_THERMAL_V = 0.02585


def gpio(net, volts):
    """A bench line: a pin that drives this net. Its current is i(V<net>), negative outwards."""
    return f"V{net} {net}_driver 0 {volts}\nR{net}_pin {net}_driver {net} {PIN_OHMS}"


def simulate(netlist, bench, analysis="op", *, led_v=LED_FORWARD_V, celsius=25, **measures):
    """Each measure's value: an expression after `op`, or else what follows `meas tran NAME`.

    `bench` is a list of further SPICE lines. Nodes are named after their nets.
    """
    ask = (
        "let {0} = {1}\nprint {0}" if analysis == "op" else f"meas {analysis.split()[0]} {{}} {{}}"
    )
    led_amps = 0.01 / math.exp((led_v - 0.05) / (2 * _THERMAL_V))
    deck = [
        "edgar",
        f".temp {celsius}",
        f".param sensor_ohms={3300 / DRV5055A2.supply_ma}",
        ".model schottky D(IS=31.7u N=1.37 RS=0.051 EG=0.69 XTI=2 CJO=190p)",
        f".model led D(IS={led_amps} N=2 RS=5)",
        ".model clamp D",
        ".model pmos PMOS(LEVEL=1 VTO=-0.9 KP=8 CGSO=5u CGDO=0.6u)",
        ".model contact SW(VT=0.5 RON=0.01 ROFF=1e12)",
        *map(_element, netlist.parts),
        *bench,
        ".control",
        analysis,
        *(ask.format(name, what) for name, what in measures.items()),
        "quit",
        ".endc",
        ".end\n",
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "deck.cir").write_text("\n".join(deck))
        command = [program("ngspice"), "--batch", "--no-spiceinit", "deck.cir"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    # ngspice exits 0 when a measurement fails.
    found = dict(re.findall(r"^(\w+)\s*=\s*([-+.\de]+)", done.stdout, re.MULTILINE))
    missing = [name for name in measures if name.lower() not in found]
    failed = done.returncode or missing or re.search("error", done.stderr, re.IGNORECASE)
    assert not failed, f"ngspice did not measure {missing}:\n{done.stdout}{done.stderr}"
    return {name: float(found[name.lower()]) for name in measures}


def _element(part):
    nodes = {pin: "0" if net == GROUND else net for pin, net in part.pins.items()}
    if part.kind == "pico":  # its grounds are joined, and its 3V3 is the bench's V33
        grounds = (node for pin, node in nodes.items() if pin.endswith("GND") and node != "0")
        rail = [f"R{part.ref}_rail V33 VCC 1m"] if nodes["3V3"] == "VCC" else []
        return "\n".join([*rail, *(f"R{part.ref}_{node} {node} 0 1m" for node in grounds)])
    return _ELEMENTS[part.kind].format(*nodes.values(), ref=part.ref, value=part.value, **nodes)
