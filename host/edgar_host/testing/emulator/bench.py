"""What surrounds the served Pico: USB power, a good battery, a sensor, and perhaps a hand."""

from typing import NoReturn

import numpy as np

from edgar_hardware.rp2040 import adc_channel
from edgar_hardware.variants import variant_of
from edgar_host.testing.emulator.server import Server
from edgar_sim.harness.buses import Buses
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import GOOD_BATTERY_V, Conditions, Target
from edgar_sim.physics.build import Build
from edgar_sim.physics.sensor import Counts, HallSensor
from edgar_sim.rp2040.pico import Pico
from edgar_sim.scenario.file import Scenario
from edgar_sim.scenario.route import perform

_NOISE_REPEATS_MS = 10_007


def plugged_in_pico(image: bytes, conditions: Conditions | None = None) -> Pico:
    """Its sensor, wired where the settings say, is far from any magnet and reads its noise."""
    conditions = conditions or Conditions()
    sensor = HallSensor(Build.of(variant_of(conditions.settings)), seed=0)
    rest = sensor.read(np.zeros(_NOISE_REPEATS_MS), 0).tolist()
    pico = Pico(image, usb_power=True, has_radio=conditions.board.has_radio)
    pico.vsys_v = GOOD_BATTERY_V
    pico.analog[_sensor_channel(conditions)] = lambda t_ms: rest[int(t_ms) % len(rest)]
    pico.buses = Buses(Probe(), pico, conditions.parts)
    if conditions.hall_switch:
        pico.set_input(conditions.hall_switch.pin, True)
    return pico


def stand_still(server: Server) -> NoReturn:
    while True:
        server.serve(1000)


def move_for_ever(server: Server, scenario: Scenario) -> NoReturn:
    """After each round, faults end and the hand carries him back to the start."""
    target = _ServedTarget(server, scenario.setup.conditions)
    scene = scenario.setup.scene(target, seed=0)
    start_mm = scene.at_mm
    while True:
        for step in scenario.steps:
            perform(step, scenario.setup, scene)
        scene.set_fault("none")
        target.set_battery(GOOD_BATTERY_V)
        scene.carry(start_mm)


def _sensor_channel(conditions: Conditions) -> int:
    gpio = conditions.all_settings["sensor_pin"]
    assert gpio is not None  # the schema requires a sensor
    return adc_channel(gpio)


class _ServedTarget(Target):
    """A Target that only feeds the served Pico; it reports nothing to its probe."""

    def __init__(self, server: Server, conditions: Conditions) -> None:
        self.probe = Probe()
        self.hall_switch = conditions.hall_switch
        self.buses = server.pico.buses
        self._server = server
        self._channel = _sensor_channel(conditions)
        self._glitches: list[int] = []

    def glitch(self, counts: int) -> None:
        self._glitches = [counts]

    def switch(self, on: bool) -> None:
        """No effect: the served Pico is powered by USB."""

    def set_battery(self, vsys_v: float) -> None:
        self._server.pico.vsys_v = vsys_v

    def set_button(self, down: bool) -> None:
        self._server.pico.set_button(down)

    def set_input(self, gpio: int, level: int) -> None:
        self._server.pico.set_input(gpio, bool(level))

    def set_voltage(self, gpio: int, volts: float) -> None:
        self._server.pico.set_voltage(gpio, volts)

    def drive_switch_pin(self, gpio: int, level: int) -> None:
        self.set_input(gpio, level)

    def feed(self, counts: Counts) -> None:
        pico = self._server.pico
        start_ms, last = pico.now_ms, len(counts) - 1

        def read(t_ms: float) -> int:
            if self._glitches:
                return self._glitches.pop()
            return int(counts[min(int(t_ms - start_ms), last)])

        pico.analog[self._channel] = read
        self._server.serve(len(counts))
