"""The test rig's circuit, alone and wired to a dragon, and the constants that follow from it."""

from edgar_hardware.circuits.dragon import DRAGON, PIN_OHMS
from edgar_hardware.circuits.netlist import GROUND, Netlist, Part, capacitor, resistor
from edgar_hardware.rp2040 import ADC_CODES
from edgar_hardware.supply import REFERENCE_GAIN
from edgar_rig import spec

# Each wire, and the net of the dragon's circuit that it is clipped to.
WIRES = {
    "power": "CELLS",
    "sensor supply": "VCC",
    "sensor": "OUT",
    "flame": "FLAME",
    "sound": "SOUND",
    "test point": "TEST",
    "ground": GROUND,
}

_SENSED = {name: f"{WIRES[name]}_IN" for name in spec.INPUT_NAMES}
_PICO_PINS = {
    "3V3": "RIG_V33",
    "GND": GROUND,
    f"GP{spec.POWER_GPIO}": "POWER_GATE",
    f"GP{spec.FIELD_GPIO}": "PWM",
    **{f"GP{gpio}": net for gpio, net in zip(spec.INPUT_GPIOS, _SENSED.values(), strict=True)},
}

RIG = Netlist((
    Part("A2", "pico", "Raspberry Pi Pico", _PICO_PINS, note="The rig, on USB"),
    Part(
        "Q2", "pmos", "AO3401A", {"gate": "POWER_GATE", "source": "RIG_V33", "drain": "FEED"},
        buy="Logic-level P-MOSFET AO3401A, SOT-23",
        note="Switches the dragon's supply, which is too much for a pin",
    ),
    Part(
        "U2", "buffer", "74LVC1G17",
        {"NC": "NC", "A": "PWM", "GND": GROUND, "Y": "SQUARE", "VCC": "VCC"},
        buy="Buffer 74LVC1G17, SOT-23-5",
        note="Runs on the sensor's supply. Not an HC type, whose input would feed that supply",
    ),
    Part("J1", "connector", "to the dragon", WIRES, buy="Seven wires with clips, up to 20 cm"),
    resistor("R11", 4.7e3, "RIG_V33", "POWER_GATE", "Keeps the dragon off while the rig starts"),
    resistor("R12", 4.7, "FEED", "CELLS", "Limits the inrush"),
    resistor("R13", 1e3, "SQUARE", "SMOOTH"),
    resistor("R14", 2.2e3, "SMOOTH", "OUT"),
    resistor("R15", 1e3, "VCC", GROUND, "Draws what the sensor would"),
    *(
        resistor(f"R{number}", 4.7e3, _SENSED[name], WIRES[name], f"In the {name} wire")
        for number, name in enumerate(spec.INPUT_NAMES, 16)
    ),
    capacitor("C11", 47e-9, "SMOOTH", GROUND),
    capacitor("C12", 22e-9, "OUT", GROUND),
    capacitor("C13", 100e-9, "VCC", GROUND, "Close to U2"),
))  # fmt: skip

# tests/rig/test_circuit.py holds these to ngspice.
_FIRST_OHMS = PIN_OHMS + RIG["R13"].value
_SOURCE_OHMS = _FIRST_OHMS + RIG["R14"].value
_LOADED = DRAGON["R2"].value / (_SOURCE_OHMS + DRAGON["R1"].value + DRAGON["R2"].value)
FULL_DUTY_COUNTS = ADC_CODES * REFERENCE_GAIN * _LOADED  # what his ADC would read
FILTER_DELAY_MS = 1000 * (_FIRST_OHMS * RIG["C11"].value + _SOURCE_OHMS * RIG["C12"].value)
