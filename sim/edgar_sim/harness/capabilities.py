"""What a target can do. Every refusal of a key, a step or a question follows from this."""

from dataclasses import dataclass
from enum import Enum

from edgar_hardware.errors import UnsupportedError


class Capability(Enum):
    """Each value completes the sentence "This target cannot ..."."""

    EVENTS = "report the firmware's events, other than magnet_found and magnet_lost"
    CONSOLE = "hear what the firmware prints"
    READ_PINS = "see pins that it has no wire to"
    DRIVE_PINS = "drive an input pin"
    GLITCH = "spoil a single reading of the sensor"
    BUTTON = "press the BOOTSEL button"
    RECORD_SENT = "record a pin's history, or what goes to a UART or to NeoPixels"
    PARTS = "attach simulated parts"
    SETTINGS = "change the dragon's settings"
    REWIRE = "change the dragon's wiring"
    REWIRE_BOARD = "move an input that is wired on the Pico itself"
    USB_POWER = "power the dragon from USB"
    SLEEP = "run the dragon on battery, where it sleeps"
    BATTERY_VOLTAGE = "set the battery's voltage"
    SET_CLOCK = "set the firmware's clock"
    FLASH_CACHE = "charge flash-cache misses"


@dataclass(frozen=True)
class Profile:
    """What is known of a target before it is opened."""

    name: str
    can: frozenset[Capability]
    input: str  # how the signal reaches the firmware: "adc", "injected" or "pins"
    wired_gpios: tuple[int, ...] = ()  # seen without READ_PINS, besides the flame's and the piezo's

    def require(self, capability: Capability, what: str) -> None:
        """`what` is the key, step or option that needs it."""
        if capability not in self.can:
            other = "model" if capability in MODEL.can else "chip"
            raise UnsupportedError(
                f"{what}: the target {self.name} cannot {capability.value}; "
                f"remove it, or use the target {other}"
            )


MODEL = Profile("model", frozenset(Capability) - {Capability.FLASH_CACHE}, "adc")
