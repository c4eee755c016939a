"""Edgar's circuit, and the constants that the model takes from it."""

from collections.abc import Mapping

from edgar_hardware.circuits.netlist import GROUND, Netlist, Part, capacitor, resistor
from edgar_hardware.rp2040 import SUPPLY_V
from edgar_hardware.sensors import DRV5055A2, Sensor
from edgar_hardware.settings import DEFAULT_SETTINGS

PIN_OHMS = 30  # of a GPIO that drives high or low; estimated
LED_FORWARD_V = 1.9  # a typical red LED at 10 mA
EXTRA_PINS = {"amplifier_pin": 19, "ember_pin": 17}  # GP17 shares the flame's PWM slice


def dragon_netlist(
    sensor: Sensor = DRV5055A2, settings: Mapping[str, int | None] = DEFAULT_SETTINGS
) -> Netlist:
    pico_pins = {
        "VSYS": "VSYS",
        "GND": GROUND,
        "3V3": "VCC",
        "AGND": "AGND",
        f"GP{settings['sensor_pin']}": "ADC",
        f"GP{settings['flame_pin']}": "FLAME",
        f"GP{settings['sound_pin']}": "SOUND",
    }
    parts = (
        Part(
            "A1", "pico", "Raspberry Pi Pico", pico_pins,
            buy="Raspberry Pi Pico, without headers", order="Raspberry Pi SC0915",
            note="Not a Pico 2. A Pico W serves the variants wide, reference and ss49e, but not "
            "steel. It gives no green light, and its fit in the figure is not checked",
        ),
        Part(
            "U1", "hall", sensor.name, {"VCC": "VCC", "GND": "AGND", "OUT": "OUT"},
            buy=f"Linear Hall sensor {sensor.name}, flat TO-92", order=sensor.order, pitch_mm=1.27,
            note="A Hall switch is too slow, and a reed contact has a dead spot",
        ),
        Part(
            "D1", "schottky", "1N5817", {"anode": "SWITCHED", "cathode": "VSYS"},
            buy="Schottky diode, DO-41", order="1N5817",
            note="Keeps USB from charging the cells",
        ),
        Part(
            "D2", "led", "red LED", {"anode": "LED", "cathode": GROUND},
            buy="Clear red LED, 5 mm", order="Cree C503B-RCN-CW0Z0AA1", pitch_mm=2.54,
            least_mcd=3000,
        ),
        Part(
            "BZ1", "piezo", "piezo", {"1": "PIEZO", "2": GROUND}, 20e-9,
            buy="Passive piezo, 12 mm", order="TDK PS1240P02BT", pitch_mm=5,
            note="Not an active buzzer, and not a magnetic one, which would upset the sensor",
        ),
        resistor("R1", 2.2e3, "OUT", "ADC", "With R2, it cancels the 0.9 % that a Pico reads high"),
        resistor("R2", 220e3, "ADC", "AGND", "Makes a loose sensor wire read 0 V"),
        resistor("R3", 150, "FLAME", "LED"),
        resistor("R4", 470, "SOUND", "PIEZO"),
        capacitor("C2", 100e-9, "VCC", "AGND", "At the sensor's legs, as its data sheet asks"),
        Part(
            "S1", "switch", "switch", {"1": "CELLS", "2": "SWITCHED"},
            buy="Slide switch with a 4 mm handle", order="SS12D00G4", pitch_mm=2.5,
        ),
        Part(
            "BT1", "battery", "2×AAA", {"plus": "CELLS", "minus": GROUND}, 3,
            buy="Open 2×AAA holder with wires, and two alkaline cells", order="Keystone 2469",
        ),
    )  # fmt: skip
    return Netlist(parts)


_AMPLIFIER_PINS = {
    "A+": "AUDIO", "A-": GROUND, "SD": "SD", "Vin": "VSYS", "Gnd": GROUND,
    "Out+": "COIL1", "Out-": "COIL2",
}  # fmt: skip
EXTRAS = Netlist((
    Part(
        "A3", "amplifier", "PAM8302A", _AMPLIFIER_PINS,
        buy="PAM8302A amplifier module", order="Adafruit 2130",
        note="Leave off its header and terminal block, and turn its trimmer to the loudest",
    ),
    Part(
        "LS1", "speaker", "speaker", {"1": "COIL1", "2": "COIL2"}, 8,
        buy="Speaker, 20 mm, 8 Ω, 0.25 W or more", note="Neither side of it may touch GND",
    ),
    Part(
        "D3", "led", "amber LED", {"anode": "AMBER", "cathode": GROUND},
        buy="Clear amber LED, 3 mm", order="Kingbright WP710A10SYCK", pitch_mm=2.54, least_mcd=1000,
    ),
    resistor("R5", 10e3, "SOUND", "AUDIO", "With R6, it keeps the amplifier from clipping"),
    resistor("R6", 680, "AUDIO", GROUND),
    resistor("R7", 470, "ENABLE", "SD", "Protects SD, since the cells give less than 3.3 V"),
    resistor("R8", 150, "EMBER", "AMBER"),
    capacitor("C3", 39e-9, "AUDIO", GROUND, "Takes out the PWM's carrier"),
))  # fmt: skip


def with_extras(plain: Netlist) -> Netlist:
    """The optional step: a speaker in the piezo's place, and a second LED."""
    wired = plain.rewired("A1", f"GP{EXTRA_PINS['amplifier_pin']}", "ENABLE")
    wired = wired.rewired("A1", f"GP{EXTRA_PINS['ember_pin']}", "EMBER")
    return Netlist((*wired.without("R4", "BZ1").parts, *EXTRAS.parts))


DRAGON = dragon_netlist()

# tests/hardware/test_circuit.py holds these to ngspice.
FLAME_MA = 1000 * (SUPPLY_V - LED_FORWARD_V) / (DRAGON["R3"].value + PIN_OHMS)
PIEZO_FARADS = DRAGON["BZ1"].value
