"""A second Edgar, moved freely, with the sensor's readings shown."""

from dataclasses import replace

from edgar_firmware.config.schema import DEFAULTS, OFF_COUNTS, ON_COUNTS
from edgar_hardware.errors import InputError
from edgar_hardware.sensors import DRV5055A2
from edgar_sim.cave.layout import Arrangement, Cave
from edgar_sim.physics.envelope import FASTEST_TURNING_MM_S
from edgar_sim.physics.hand import CARRY_HEIGHT_MM
from edgar_workshop.table.figure import BUILD, Figure, Spot
from edgar_workshop.table.messages import Json, Message, Placement, Pointer, Toggle, on_board


class Workbench:
    def __init__(self, cave: Cave, arrangement: Arrangement, placed: Placement | None) -> None:
        self._cave = cave
        self._arrangement = arrangement
        at = None
        if placed:
            at = Spot(*on_board(placed.at_mm, cave.size_mm), CARRY_HEIGHT_MM * placed.lifted)
        self._figure = Figure(cave, arrangement, seed=0, at=at)
        self._figure.switch(placed is None or placed.on)
        self._heading = self._figure.at
        self._samples: list[tuple[float, float, float]] = []

    def handle(self, message: Message) -> None:
        if isinstance(message, Pointer):
            x, y = on_board(message.at_mm, self._cave.size_mm)
            self._heading = self._heading._replace(x_mm=x, y_mm=y)
        elif isinstance(message, Toggle) and message.do == "switch":
            self._figure.switch(message.on)
        elif isinstance(message, Toggle):
            self._heading = self._heading._replace(lift_mm=CARRY_HEIGHT_MM if message.on else 0)
        else:
            raise InputError(f"there is no {message.do} on the workbench")

    def step(self) -> None:
        figure = self._figure
        figure.step(self._heading, FASTEST_TURNING_MM_S)
        sample = (figure.scene.now_ms, round(figure.scene.field_mt(), 2), figure.probe.flame_duty)
        self._samples.append(sample)

    def take_frame(self) -> Json:
        samples, self._samples = self._samples, []
        return {**self._figure.take_frame(), "samples": samples}

    def close(self) -> None:
        self._figure.switch(False)

    def as_json(self) -> Json:
        cave, arrangement = self._cave, self._arrangement
        x, y = cave.size_mm / 4, cave.size_mm / 2
        corners = ((-x, -y), (x, -y), (x, y), (-x, y))
        return {
            # A plate's corners are laid into the box just as its magnets are.
            "plates": [
                {
                    "name": name,
                    "corners_mm": replace(cave, plates={name: corners}).magnets_mm(arrangement),
                }
                for name in cave.plates
            ],
            "magnets_mm": cave.magnets_mm(arrangement),
            "magnet_diameter_mm": BUILD.diameter_mm,
            "on_mt": DEFAULTS[ON_COUNTS] / DRV5055A2.counts_per_mt,
            "off_mt": DEFAULTS[OFF_COUNTS] / DRV5055A2.counts_per_mt,
            "lifted": self._heading.lift_mm > 0,
        }
