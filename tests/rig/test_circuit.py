"""The rig's netlist, wired to the dragon's, in ngspice; and its drawing and list in the docs."""

import math
from pathlib import Path
from xml.etree import ElementTree

import pytest

from docs.images.redraw.rig_wiring import rig_wiring_svg
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS
from edgar_hardware.circuits.dragon import DRAGON
from edgar_hardware.circuits.netlist import Netlist
from edgar_hardware.rp2040 import ADC_CODES, SUPPLY_V
from edgar_hardware.supply import REFERENCE_GAIN
from edgar_hardware.variants import VARIANTS
from edgar_host.testing.targets.rig.circuit import FILTER_DELAY_MS, FULL_DUTY_COUNTS, RIG
from edgar_rig import spec
from tests.support.spice import gpio, simulate

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
COUNTS_PER_V = ADC_CODES * REFERENCE_GAIN / SUPPLY_V
PERIOD_S = spec.FIELD_STEPS / spec.CLOCK_HZ
HALF_DUTY = f"PULSE(0 {SUPPLY_V} 0 5n 5n {PERIOD_S / 2 - 5e-9} {PERIOD_S})"
AT_1_MS = f"PULSE(0 {SUPPLY_V} 1m 5n 5n 1 2)"
PULL_DOWNS = [f"R{net}_pad {net}_IN 0 50k" for net in ("FLAME", "SOUND", "TEST", "VCC")]
# His Pico as a load: 47 µF, and 40 mA at 2.8 V.
BOTH_PICOS = [f"Vrig RIG_V33 0 {SUPPLY_V}", "Cpico VSYS 0 47u", "Rpico VSYS 0 70", *PULL_DOWNS]


@pytest.fixture
def wired():
    """The rig takes the place of his sensor and his cells."""
    return Netlist((*DRAGON.without("U1", "BT1").parts, *RIG.parts))


def powered(pwm, flame=0):
    his = [f"V33 V33 0 {SUPPLY_V}", gpio("FLAME", flame)]
    return [*BOTH_PICOS, *his, gpio("SOUND", 0), gpio("POWER_GATE", 0), gpio("PWM", pwm)]


def test_the_ripple_is_small_against_every_variants_thresholds(wired):
    span = "v(ADC) from=1.5m to=2m"
    found = simulate(
        wired, powered(HALF_DUTY), "tran 0.2u 2m", ripple=f"pp {span}", mean=f"avg {span}"
    )
    lowest = min(variant.settings["off_counts"] for variant in VARIANTS.values())
    assert 0.5 < found["ripple"] * COUNTS_PER_V < min(4, lowest / 5)
    assert found["mean"] * COUNTS_PER_V == pytest.approx(FULL_DUTY_COUNTS / 2, abs=2)


def test_the_delay_is_small_against_a_sample_and_is_the_emulators(wired):
    volts = FULL_DUTY_COUNTS * (1 - 1 / math.e) / COUNTS_PER_V
    at_s = simulate(wired, powered(AT_1_MS), "tran 2u 2m", at=f"when v(ADC)={volts}")["at"]
    assert at_s * 1000 - 1 == pytest.approx(FILTER_DELAY_MS, rel=0.1)
    assert FILTER_DELAY_MS < SAMPLE_MS / 10


def test_both_sensor_faults_can_be_played(wired):
    low, high = (
        simulate(wired, powered(volts), v="v(ADC)")["v"] * COUNTS_PER_V for volts in (0, SUPPLY_V)
    )
    assert (low < LOWEST_COUNTS, high > HIGHEST_COUNTS) == (True, True)


def test_his_supply_is_that_of_good_cells_and_his_outputs_are_read_as_high(wired):
    found = simulate(
        wired, powered(0, flame=SUPPLY_V), vsys="v(VSYS)", flame="v(FLAME_IN)", supply="v(VCC_IN)"
    )
    assert found["vsys"] == pytest.approx(2.8, abs=0.1)
    assert min(found["flame"], found["supply"]) > 2.5


def test_the_inrush_is_within_what_the_rigs_regulator_can_switch(wired):
    bench = [
        *powered(0)[:-2],
        gpio("PWM", 0),
        gpio("POWER_GATE", f"PULSE({SUPPLY_V} 0 1m 5n 5n 1 2)"),
    ]
    assert -0.8 < simulate(wired, bench, "tran 2u 3m", amps="min i(Vrig)")["amps"] < -0.3


@pytest.mark.parametrize(
    "gate", [gpio("POWER_GATE", SUPPLY_V), "Rpad POWER_GATE 0 50k"], ids=["off", "rig in reset"]
)
def test_nothing_feeds_an_unpowered_dragon_even_with_the_field_pin_high(wired, gate):
    his_nets = ("V33", "FLAME", "SOUND", "TEST")
    dead = [f"R{net}_leak {net} 0 1Meg" for net in his_nets]
    nets = (*his_nets, "VSYS", "VCC", "ADC")
    bench = [*BOTH_PICOS, *dead, gate, gpio("PWM", SUPPLY_V)]
    volts = simulate(wired, bench, **{f"at_{net}": f"v({net})" for net in nets})
    assert max(volts.values()) < 0.001


def test_the_docs_have_this_netlists_diagram_and_parts_list():
    stored, drawn = (
        ElementTree.fromstring(svg)
        for svg in ((DOCS / "images/rig.svg").read_bytes(), rig_wiring_svg())
    )
    assert "".join(stored.itertext()).split() == "".join(drawn.itertext()).split()
    assert RIG.parts_table() in (DOCS / "test/rig.md").read_text("utf-8")
