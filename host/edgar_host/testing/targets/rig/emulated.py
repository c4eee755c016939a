"""Two emulated Picos, the rig and the dragon, joined by a model of the rig's circuit."""

import math
from collections import deque
from collections.abc import Collection, Mapping

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.rp2040 import adc_channel
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host.testing.targets.rig.circuit import FILTER_DELAY_MS, FULL_DUTY_COUNTS
from edgar_rig import spec
from edgar_sim.rp2040.outputs import Output
from edgar_sim.rp2040.pico import Pico

_SLICE_MS = 0.25  # the dragon learns of a change in the rig's outputs at most so late
_IDLE_SLICE_MS = 2
# In place of a clip's real carrier, which is slow to emulate. Both outrun the rig's interrupts.
_CARRIER = Output(0.5, 25_000)
_VSYS_V = 2.8  # the rig's 3.3 V, less R12 and his diode


class SquareWave:
    """Turns an output's duty and frequency into edges. A running period ends as it began."""

    def __init__(self) -> None:
        self.next_ms = math.inf
        self._changes: deque[tuple[float, Output]] = deque()
        self._output = Output()
        self._period_ends_ms: float | None = None  # only while a pulse is high

    def change(self, t_ms: float, output: Output) -> None:
        self._changes.append((t_ms, output))
        if self.next_ms == math.inf:
            self.next_ms = t_ms

    def step(self) -> bool:
        """The level from `next_ms` on, which then moves on."""
        now_ms = self.next_ms
        if self._period_ends_ms is not None:
            self.next_ms, self._period_ends_ms = self._period_ends_ms, None
            return False
        while self._changes and self._changes[0][0] <= now_ms:
            self._output = self._changes.popleft()[1]
        duty, hz = self._output
        if hz and duty < 1:
            self.next_ms, self._period_ends_ms = now_ms + duty * 1000 / hz, now_ms + 1000 / hz
        else:
            self.next_ms = self._changes[0][0] if self._changes else math.inf
        return duty > 0


class EmulatedRig(Pico):
    """The rig's Pico. Running it runs `dragon` too, who has no USB.

    `cut` names wires that are left off. `crossed` leads a wire to the rig's input for another.
    Supplies switch at once, and the filter is one pole with the delay of the real two.
    """

    def __init__(
        self,
        image: bytes,
        dragon_image: bytes,
        cut: Collection[str] = (),
        crossed: Mapping[str, str] | None = None,
        pins: Mapping[str, int | None] = DEFAULT_SETTINGS,
    ) -> None:
        super().__init__(image, usb_power=True)
        self._wire_at_gpio: dict[int | None, str] = {
            TEST_POINT_GPIO: "test point",
            pins["flame_pin"]: "flame",
            pins["sound_pin"]: "sound",
        }
        self.cut = cut
        self.crossed = crossed or {}
        self.on_output = self._on_rig_output
        self.dragon = Pico(dragon_image, usb_host=False, powered=False)
        self.dragon.vsys_v = _VSYS_V
        self.dragon.on_output = self._on_dragon_output
        self.dragon.on_stream = self._on_dragon_stream
        self.dragon.analog[adc_channel(pins["sensor_pin"] or 0)] = self._sensor_counts
        self.dragon_is_on = False
        self._waves = {gpio: SquareWave() for gpio in (spec.TICK_GPIO, *spec.INPUT_GPIOS)}
        self._sensor_is_on = False
        self._duty = self._from_duty = self._to_duty = self._filter_since_ms = 0.0

    def run(self, ms: float) -> None:
        end_ms = self.now_ms + ms
        while (left_ms := end_ms - self.now_ms) > 1e-6:
            self._follow_power()
            busy = self._waves[spec.TICK_GPIO].next_ms < math.inf
            self.dragon.run(min(left_ms, _SLICE_MS if busy else _IDLE_SLICE_MS))
            self._catch_up(self.dragon.now_ms)

    def _catch_up(self, end_ms: float) -> None:
        """The rig runs after the dragon, so that each of his edges reaches it on time."""
        while True:
            gpio, wave = min(self._waves.items(), key=lambda item: item[1].next_ms)
            super().run(max(min(wave.next_ms, end_ms) - self.now_ms, 0))
            if wave.next_ms > end_ms:
                return
            self.set_input(gpio, wave.step())

    def _follow_power(self) -> None:
        gate_is_low = not self.output(spec.POWER_GPIO).duty and self._drives_gate()
        on = gate_is_low and "power" not in self.cut and "ground" not in self.cut
        if on != self.dragon_is_on:
            self.dragon_is_on = on
            (self.dragon.power_on if on else self.dragon.power_off)()
            self._power_sensor(self.now_ms, on)

    def _drives_gate(self) -> bool:
        return self._chip is not None and self._chip.rp2040.gpio[spec.POWER_GPIO].output_enable

    def _on_rig_output(self, t_ms: float, gpio: int, duty: float, hz: float) -> None:
        if gpio == spec.TICK_GPIO:
            self._waves[gpio].change(t_ms, Output(duty, hz))
        elif gpio == spec.FIELD_GPIO:
            self._duty = duty
            self._drive_filter(t_ms)

    def _on_dragon_output(self, t_ms: float, gpio: int, duty: float, hz: float) -> None:
        if gpio in self._wire_at_gpio:
            self._send(self._wire_at_gpio[gpio], t_ms, Output(duty, min(hz, _CARRIER.hz)))

    def _on_dragon_stream(self, t_ms: float, gpio: int, duty: float, _hz: float) -> None:
        if duty and gpio in self._wire_at_gpio:
            self._send(self._wire_at_gpio[gpio], t_ms, _CARRIER)

    def _power_sensor(self, t_ms: float, on: bool) -> None:
        self._sensor_is_on = on and "sensor supply" not in {*self.cut, *self.crossed}
        self._drive_filter(t_ms)
        self._send("sensor supply", t_ms, Output(on))

    def _send(self, wire: str, t_ms: float, output: Output) -> None:
        if wire not in self.cut:
            source = spec.INPUT_NAMES.index(self.crossed.get(wire, wire))
            self._waves[spec.INPUT_GPIOS[source]].change(t_ms, output)

    def _drive_filter(self, t_ms: float) -> None:
        self._from_duty = self._filtered_duty(t_ms)
        self._filter_since_ms = max(t_ms, self._filter_since_ms)
        self._to_duty = self._duty * self._sensor_is_on

    def _filtered_duty(self, t_ms: float) -> float:
        left = math.exp(min(self._filter_since_ms - t_ms, 0) / FILTER_DELAY_MS)
        return self._to_duty + (self._from_duty - self._to_duty) * left

    def _sensor_counts(self, t_ms: float) -> int:
        return 0 if "sensor" in self.cut else round(self._filtered_duty(t_ms) * FULL_DUTY_COUNTS)
