"""The built-in tour: a pass over magnets, a landing with a roar, and two flights."""

from edgar_hardware.errors import InputError
from edgar_hardware.firmware import Firmware
from edgar_sim.cave.layout import SIDES, START, Cave
from edgar_sim.harness.flames import RIGHT_AFTER_MS
from edgar_sim.harness.target import Conditions
from edgar_sim.scenario.file import Scenario, parse_scenario

# Whatever edgar.toml says.
_FIRST_ARRANGEMENT = {"side": SIDES[0], "left": None, "turned": (), "rotation": 0, "magnets": None}


def tour(cave: Cave, firmware: Firmware | None = None, own_roar_ms: int = 0) -> Scenario:
    """For any playable cave, in its first arrangement. The geometry says what to expect."""
    burning = cave.burning(cave.arrangements()[0])

    def magnets(walk: tuple[str, ...]) -> int:
        return len(burning.intersection(walk[1:]))

    def walks(origin: str, ending_in_fire: bool) -> list[tuple[str, ...]]:
        every = (walk for length in range(1, 6) for walk in cave.walks(SIDES[0], origin, length))
        return [walk for walk in every if (walk[-1] in burning) == ending_in_fire]

    passing = max(walks(START, False), key=lambda walk: min(magnets(walk), 2), default=None)
    landing = next(iter(walks(passing[-1], True)), None) if passing else None
    if not passing or not landing:
        raise InputError("the tour finds no burning field near the start; name a scenario file")
    cold = next(name for name in cave.gem_fields if name not in burning)
    hot = next(name for name in cave.gem_fields if name in burning)
    if firmware and not firmware.is_edgar:
        return _for_any_firmware(cave, firmware, passing, landing, cold, hot)
    steps = [
        {"switch": "on"},
        {"wait_ms": 600},
        {"expect": "dark"},
        {"slide": list(passing[1:]), "speed_mm_s": 400},
        {"wait_ms": 250},
        {"expect_magnets": magnets(passing)},
        {"expect": "dark"},
        {"slide": list(landing[1:])},
        {"wait_ms": 800},
        {"expect": "fire"},
        {"expect": "sound"},
        {"wait_ms": max(600, own_roar_ms)},
        {"expect": "silence"},
        {"place": cold},
        {"expect": "dark"},
        {"place": hot, "offset_mm": [4, -3]},
        {"wait_ms": 250},
        {"expect": "fire"},
        {"expect_magnets": 2},
        {"switch": "off"},
        {"expect": "dark"},
    ]
    return parse_scenario("tour", {**_FIRST_ARRANGEMENT, "steps": steps}, cave, firmware)


def _for_any_firmware(
    cave: Cave,
    firmware: Firmware,
    passing: tuple[str, ...],
    landing: tuple[str, ...],
    cold: str,
    hot: str,
) -> Scenario:
    """The same route, asking only what the game needs."""
    rest, right = {"wait_ms": RIGHT_AFTER_MS}, {"expect": "right-flames"}
    steps = [
        {"switch": "on"},
        {"wait_ms": Conditions(firmware=firmware).boot_ms},
        *({"slide": list(passing[1:]), "speed_mm_s": 400}, rest, right),
        *({"slide": list(landing[1:])}, {"wait_ms": 1500}, right, {"expect": "a-sound"}),
        *({"place": cold}, rest, right),
        *({"place": hot, "offset_mm": [4, -3]}, rest, right),
        {"switch": "off"},
    ]
    return parse_scenario("tour", {**_FIRST_ARRANGEMENT, "steps": steps}, cave, firmware)
