"""The rig's pins. No other module of the rig touches `machine`."""

import machine
import uctypes

from edgar_rig import spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Handler = Callable[[machine.Pin], None]

# The registers for the sound input's interrupt. As bytes, a word cannot become a big integer.
_SOUND_GPIO = spec.INPUT_GPIOS[spec.INPUT_NAMES.index("sound")]
_SOUND_EDGES = 0xC << _SOUND_GPIO % 8 * 4
_LATCHED = 0x400140F0 + _SOUND_GPIO // 8 * 4
_ENABLE_SET, _ENABLE_CLEAR = _LATCHED + 0x2010, _LATCHED + 0x3010
_LATCHED_BYTE = uctypes.bytearray_at(_LATCHED + _SOUND_GPIO % 8 // 2, 1)
_EDGES_IN_BYTE = 0xC << _SOUND_GPIO % 2 * 4


class Board:
    """Handlers are hard interrupts, which neither USB nor a collection delays. They cannot nest,
    since all pins share one interrupt, and they must not allocate."""

    def __init__(self) -> None:
        machine.freq(spec.CLOCK_HZ)
        self.set_power_gate = machine.Pin(spec.POWER_GPIO, machine.Pin.OUT, value=1).value
        field_hz = spec.CLOCK_HZ // spec.FIELD_STEPS
        field = machine.PWM(machine.Pin(spec.FIELD_GPIO), freq=field_hz, duty_u16=0)
        self.set_field = field.duty_u16
        self._inputs = [
            machine.Pin(gpio, machine.Pin.IN, machine.Pin.PULL_DOWN) for gpio in spec.INPUT_GPIOS
        ]
        # In MicroPython 1.25 a Timer's callback is soft. So the tick is a PWM output that
        # interrupts on its own edge.
        self._tick_pin = machine.Pin(spec.TICK_GPIO)
        self._tick = machine.PWM(self._tick_pin, freq=1000, duty_u16=0)

    def input_levels(self) -> list[int]:
        return [pin.value() for pin in self._inputs]

    def start(self, on_tick: "Handler", on_edges: "list[Handler]") -> None:
        for pin, handler in zip(self._inputs, on_edges):
            pin.irq(handler, machine.Pin.IRQ_RISING | machine.Pin.IRQ_FALLING, hard=True)
        self._tick_pin.irq(on_tick, machine.Pin.IRQ_RISING, hard=True)
        self._tick.duty_u16(0x8000)

    def follow_sound(self, wanted: bool) -> None:
        """Whether each edge on the sound wire interrupts. A handler may call this."""
        machine.mem32[_ENABLE_SET if wanted else _ENABLE_CLEAR] = _SOUND_EDGES

    def sound_has_moved(self) -> bool:
        """Since the last call, while `follow_sound` is off."""
        moved = _LATCHED_BYTE[0] & _EDGES_IN_BYTE
        machine.mem32[_LATCHED] = _SOUND_EDGES
        return moved != 0

    def make_safe(self) -> None:
        """The dragon is off, and the rig at rest. A handler may call this."""
        self._tick.duty_u16(0)
        self.set_power_gate(1)
        self.set_field(0)

    def stop(self) -> None:
        self._tick_pin.irq(None)  # first, so that no last tick switches him on again
        self.make_safe()
        for pin in self._inputs:
            pin.irq(None)
