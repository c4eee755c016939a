"""The netlist in ngspice, and the model's constants against it."""

from dataclasses import replace

import numpy as np
import pytest

from edgar_hardware.circuits.dragon import DRAGON, FLAME_MA, with_extras
from edgar_hardware.circuits.netlist import resistor
from edgar_hardware.rp2040 import SUPPLY_V
from edgar_hardware.sensors import DRV5055A2
from edgar_hardware.supply import REFERENCE_GAIN
from edgar_sim.harness import energy
from edgar_sim.physics.envelope import ADC_GAIN
from tests.support.spice import gpio, simulate

pytestmark = pytest.mark.slow

RAIL = f"V33 V33 0 {SUPPLY_V}"
PIN_STRAY = "Cstray ADC 0 20p"  # the ADC's pin and its wire; estimated
IDLE = [gpio("FLAME", 0), gpio("SOUND", 0)]
USB = ["Vusb VBUS 0 5.25", "Dpico VBUS VSYS schottky", "Rload VSYS 0 200"]
LOWEST_VSYS_V = 1.8  # the Pico's data sheet
MW_PER_MA = energy.sensor_mw(DRV5055A2) / DRV5055A2.supply_ma


def cells_at(volts):
    return DRAGON.with_part(replace(DRAGON["BT1"], value=volts))


def flame_ma(**conditions):
    bench = [RAIL, gpio("FLAME", SUPPLY_V), gpio("SOUND", 0)]
    return simulate(DRAGON, bench, ma="-1000 * i(VFLAME)", **conditions)["ma"]


def test_a_measurement_that_fails_is_an_error():
    with pytest.raises(AssertionError, match="did not measure"):
        simulate(DRAGON, [RAIL, *IDLE], "tran 10u 1m", never="when v(ADC)=9")


@pytest.mark.parametrize("led_v", [1.8, 2.1])
def test_any_red_led_is_bright_and_within_a_pins_12_ma(led_v):
    assert 6 < flame_ma(led_v=led_v) < 12


def test_the_battery_estimate_has_the_flames_current():
    assert flame_ma() == pytest.approx(FLAME_MA, rel=0.03)
    assert flame_ma() * MW_PER_MA == pytest.approx(energy.FLAME_MW, rel=0.03)


def test_the_battery_estimate_has_the_piezos_current():
    tone = gpio("SOUND", f"PULSE(0 {SUPPLY_V} 0 10n 10n 125u 250u)")
    bench = [RAIL, gpio("FLAME", 0), tone, "Bout out_ma 0 V=max(-1000*i(VSOUND),0)"]
    found = simulate(
        DRAGON, bench, "tran 0.2u 1m", mean_ma="avg v(out_ma)", peak_ma="max v(out_ma)"
    )
    assert found["mean_ma"] * MW_PER_MA == pytest.approx(energy.PIEZO_MW_PER_HZ * 4000, rel=0.03)
    assert found["peak_ma"] < 12


def with_loose_wire(netlist, **measures):
    """The sensor's output comes off after 1 ms."""
    wire = ["Swire LEG OUT whole 0 contact", "Vwhole whole 0 PWL(0 1 1m 1 1.001m 0)"]
    bench = [RAIL, *IDLE, PIN_STRAY, *wire]
    return simulate(netlist.rewired("U1", "OUT", "LEG"), bench, "tran 2u 6m", **measures)


def test_a_loose_wire_reads_0_v_long_before_the_next_sample():
    span = "trig v(ADC) val=1.41 fall=1 targ v(ADC) val=0.1 fall=1"
    assert with_loose_wire(DRAGON, seconds=span)["seconds"] < 1e-4


def test_the_pico_still_runs_at_the_cells_end_with_everything_on():
    """At 1.1 V a cell, where an alkaline one is nearly empty."""
    watts = (energy.core_mw(48_000_000) + energy.sensor_mw(DRV5055A2) + energy.FLAME_MW) / 1000
    load = f"Bload VSYS 0 I={watts}/max(v(VSYS),1)"
    found = simulate(cells_at(2.2), [RAIL, *IDLE, load], supply="v(VSYS)")
    assert LOWEST_VSYS_V < found["supply"] < 2.0  # and the firmware has warned


@pytest.mark.parametrize("celsius", [25, 40])
def test_usb_does_not_charge_the_cells(celsius):
    bench = [RAIL, *IDLE, *USB]
    assert simulate(cells_at(2.4), bench, celsius=celsius, amps="i(VBT1)")["amps"] < 1e-4


def test_without_d1_usb_would_charge_the_cells():
    bridged = cells_at(2.4).with_part(resistor("D1", 0.01, "SWITCHED", "VSYS"))
    assert simulate(bridged, [RAIL, *IDLE, *USB], amps="i(VBT1)")["amps"] > 1


def test_the_circuit_has_the_gain_that_margin_assumes():
    volts = simulate(DRAGON, [RAIL, *IDLE], adc="v(ADC)")["adc"]
    assert volts / (SUPPLY_V / 2) * REFERENCE_GAIN == pytest.approx(ADC_GAIN, rel=2e-4)


def test_the_sensor_draws_what_the_estimate_has():
    found = simulate(DRAGON, [RAIL, *IDLE], amps="i(V33)")
    assert -1000 * found["amps"] * MW_PER_MA == pytest.approx(energy.sensor_mw(DRV5055A2), rel=0.01)


def test_c2_keeps_the_sensors_own_current_spikes_off_its_supply():
    """All of its current is switched in 10 ns, behind 20 cm of wire there and back."""

    def ripple_v(netlist):
        far = netlist.rewired("A1", "3V3", "V33")
        wire = ["Lwire V33 wire 200n", "Rwire wire VCC 0.1"]
        spikes = "Ispikes VCC AGND PULSE(0 4m 1u 10n 10n 0.5u 1u)"
        bench = [RAIL, *IDLE, *wire, spikes]
        return simulate(far, bench, "tran 2n 2u", ripple="pp v(VCC)")["ripple"]

    assert ripple_v(DRAGON) < 0.03 < 0.1 < ripple_v(DRAGON.without("C2"))


def amplified(sound, analysis="op", netlist=None, enable=SUPPLY_V, ember=0, more=(), **measures):
    bench = [RAIL, gpio("FLAME", 0), gpio("EMBER", ember), gpio("ENABLE", enable), *more]
    bench += [gpio("SOUND", sound), "Ecoil coil 0 COIL1 COIL2 1"]
    return simulate(netlist or with_extras(DRAGON), bench, analysis, **measures)


def test_the_loudest_clip_is_even_from_150_hz_to_5_khz_and_within_empty_cells_and_the_speaker():
    peaks = {f"at{hz}": f"find vm(coil) at={hz}" for hz in (150, 1000, 5000)}
    peak_v = amplified(f"{SUPPLY_V / 2} AC {SUPPLY_V / 2}", "ac dec 20 100 10k", **peaks)
    assert 1.4 < peak_v["at1000"] < 0.9 * LOWEST_VSYS_V
    assert peak_v["at1000"] ** 2 / 2 / 8 < 0.25
    assert 20 * np.log10(min(peak_v.values()) / peak_v["at1000"]) > -2


def test_the_carrier_is_filtered_to_a_fifth_of_the_loudest_clip():
    """At the slowest carrier and the worst duty. Unfiltered, it alone would fill the range."""
    carrier = f"PULSE(0 {SUPPLY_V} 0 10n 10n 8u 16u)"

    def swing_v(netlist):
        span = "pp v(coil) from=0.9m to=1m"
        return amplified(carrier, "tran 0.2u 1m", netlist, swing=span)["swing"]

    assert swing_v(with_extras(DRAGON)) < swing_v(with_extras(DRAGON).without("C3")) / 5


@pytest.mark.parametrize(("ramp_ms", "clicks"), [(5, False), (0.01, True)])
def test_a_ramp_to_mid_duty_does_not_click(ramp_ms, clicks):
    """A 20 mm speaker gives little below some 800 Hz, here as one pole."""
    cone = ["Ccone coil heard 200n", "Rcone heard 0 1k"]
    ramp = f"PWL(0 0 1m 0 {1 + ramp_ms}m {SUPPLY_V / 2})"
    peak_v = amplified(ramp, "tran 5u 10m", more=cone, peak="max v(heard)")["peak"]
    assert (peak_v > 0.05 * 1.5) == clicks


def test_the_pin_shuts_the_amplifier_down_on_usb_and_wakes_it_gently_on_empty_cells():
    """The PAM8302A is off below 0.4 V, and on above 1.2 V."""
    assert amplified(0, enable=0, more=USB, sd="v(SD)")["sd"] < 0.4
    empty = with_extras(cells_at(2.0))
    on = amplified(0, netlist=empty, more=["Rload VSYS 0 70"], sd="v(SD)", amps="i(VENABLE)")
    assert on["sd"] > 1.2
    assert -on["amps"] < 0.003


def test_a_pull_up_tells_the_amplifier_from_the_piezo_within_4_ms():
    """The RP2040's is 50 to 80 kΩ. An input is low below 0.8 V, and high above 2 V."""

    def pin_v(netlist, ohms):
        step = f"Vup up 0 PWL(0 0 1u {SUPPLY_V})\nRup up SOUND {ohms}"
        bench = [RAIL, step, *(gpio(net, 0) for net in ("FLAME", "EMBER", "ENABLE"))]
        bench += [] if netlist is DRAGON else ["Ecoil coil 0 COIL1 COIL2 1"]
        return simulate(netlist, bench, "tran 20u 5m", v="find v(SOUND) at=4m")["v"]

    assert pin_v(with_extras(DRAGON), 50e3) < 0.8
    assert pin_v(DRAGON, 80e3) > 2


def test_the_amber_led_is_bright_and_within_a_pins_12_ma():
    assert 6 < amplified(0, ember=SUPPLY_V, led_v=2.0, ma="-1000 * i(VEMBER)")["ma"] < 12
