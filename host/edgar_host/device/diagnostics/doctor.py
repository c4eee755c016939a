"""Check a dragon's wiring, and name the wire to inspect."""

import time
from collections.abc import Iterator
from enum import StrEnum
from statistics import median, quantiles, stdev
from typing import NamedTuple

from edgar_firmware.config import schema
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS, LOW_MV, LOWEST_COUNTS
from edgar_hardware.calibration import FAINTEST_MT, turned_round, why_unusable
from edgar_hardware.firmware import build_hash
from edgar_hardware.settings import as_values
from edgar_hardware.supply import ripple_mv
from edgar_hardware.variants import variant_of
from edgar_host.device.diagnostics.prompter import Prompter
from edgar_host.device.diagnostics.stream import Pause, SampleStream
from edgar_host.device.link.client import Client
from edgar_host.device.settings import DAMAGED, NO_CLIPS, UNTAUGHT, is_damaged, lacks_clips

_LISTEN_MS = 500
_SHORT_LISTEN_MS = 100
_NOISE_BLOCK = 25
_NOISE_ALLOWANCE = 2.1  # times the expected noise, supply ripple included
_ZERO_ALLOWANCE = 0.5  # of the noise: a median of noisy samples is not exact
_HIGHEST_CELLS_MV = 3600  # two fresh cells give 3.3 V, and USB at least 4.1 V after the diode
_SUPPLY = "the sensor's supply from 3V3"
_USE_A_TTY = "run `edgar doctor` in a terminal"


class Verdict(StrEnum):
    OK = "ok"
    FAILED = "FAILED"
    UNCHECKED = "not checked"


class Finding(NamedTuple):
    check: str
    verdict: Verdict
    detail: str


Result = tuple[Verdict, str]


class Doctor:
    def __init__(self, client: Client, prompter: Prompter, pause: Pause = time.sleep) -> None:
        self._client = client
        self._prompter = prompter
        self._pause = pause
        self._stored = client.settings()
        self._values = as_values(self._stored)
        self._variant = variant_of(self._stored)
        self._counts_per_mt = self._variant.sensor.counts_per_mt
        self._is_pico_w = client.ask("status").integer("pico_w") == 1
        ripple = ripple_mv({} if self._is_pico_w else self._stored)  # a W has no `low_ripple`
        self._expected_noise_mt = self._variant.noise_mt(ripple)
        self._rest_counts: float | None = None  # from a sensor that works
        self._held_away = False

    def examine(self) -> Iterator[Finding]:
        """Run the checks lazily, yielding a finding each. The last has the user unplug USB."""
        ember = [("ember", self._ember)] * (self._stored["ember_pin"] is not None)
        clips = [("clips", self._clips)] * bool(self._stored["voice"])
        for name, check in (
            ("firmware", self._firmware),
            ("settings", self._settings),
            ("usb", self._usb),
            ("sensor", self._sensor),
            ("zero", self._zero),
            ("flame", self._flame),
            *ember,
            ("sound", self._sound),
            *clips,
            ("magnet", self._magnet),
            ("battery", self._battery),
        ):
            yield Finding(name, *check())

    def _firmware(self) -> Result:
        build = self._client.ask("id").text("build")
        if build != build_hash():
            return Verdict.FAILED, f"build {build} is not this version's; run `edgar flash`"
        return Verdict.OK, f"build {build}"

    def _settings(self) -> Result:
        unusable = UNTAUGHT if self._stored["learn"] else why_unusable(self._stored)
        if problem := DAMAGED if is_damaged(self._client) else unusable:
            return Verdict.FAILED, problem
        return Verdict.OK, f"intact, for the variant {self._variant.name}"

    def _usb(self) -> Result:
        powered = self._client.ask("status").optional_integer("usb")
        if powered is None:
            return Verdict.UNCHECKED, "usb_pin is none, so he never sleeps or slows his clock"
        pin = "this Pico W's VSYS" if self._is_pico_w else self._pin(schema.USB_PIN)
        if powered:
            return Verdict.OK, f"{pin} senses USB power"
        return Verdict.FAILED, (
            f"{pin} is low although USB is plugged in; inspect its wire from VBUS, or, on a board "
            "that has none, run `edgar settings usb_pin=none`, or name it with `--board`"
        )

    def _sensor(self) -> Result:
        away_from = "all steel and magnets" if self._variant.senses_steel else "all magnets"
        prompt = f"Lay Edgar down well away from {away_from}, and press Enter."
        self._held_away = self._prompter.ask(prompt) is not None
        counts = self._listen(_LISTEN_MS)
        low, high = _implausible(counts)
        pin = self._pin(schema.SENSOR_PIN)
        wire = f"the wire from the sensor's OUT to {pin}"
        if low == len(counts):
            return Verdict.FAILED, f"{pin} reads 0 V; inspect {wire}, then {_SUPPLY}"
        if high == len(counts):
            return Verdict.FAILED, (
                f"{pin} reads the supply; inspect {wire} for a short to 3V3, "
                "then the sensor's GND wire"
            )
        if low + high > 1:
            return Verdict.FAILED, (
                f"{low + high} of {len(counts)} samples lay at a rail, so a contact is loose; "
                f"inspect {wire}, then {_SUPPLY}, then its GND wire"
            )
        if min(counts) == max(counts):
            return Verdict.FAILED, (
                f"all {len(counts)} samples read exactly {counts[0]} counts, and a real sensor "
                f"always has some noise; see that the firmware reads {pin}, then inspect {wire}"
            )
        noise_mt = _noise_counts(counts) / self._counts_per_mt
        if noise_mt > _NOISE_ALLOWANCE * self._expected_noise_mt:
            return Verdict.FAILED, (
                f"{noise_mt:.1f} mT rms of noise, unless he was moving; inspect {wire}, the "
                f"capacitor and resistor from {pin} to AGND, and the sensor's GND wire"
            )
        self._rest_counts = median(counts)
        return Verdict.OK, f"{pin} reads {self._rest_counts:.0f} counts, noise {noise_mt:.2f} mT"

    def _zero(self) -> Result:
        if self._rest_counts is None:
            return Verdict.UNCHECKED, "mend the sensor first"
        variant, zero_counts = self._variant, self._values[schema.ZERO_COUNTS]
        off_mt = (self._rest_counts - zero_counts) / self._counts_per_mt
        reading = f"he reads {off_mt:+.1f} mT from his stored zero"
        allowed_mt = variant.drift_mt if variant.needs_calibration else variant.zero_error_mt
        if abs(off_mt) <= allowed_mt + _ZERO_ALLOWANCE * self._expected_noise_mt:
            return Verdict.OK, reading
        if variant.rule.may_be_zero(round(self._rest_counts)):
            remedy = "run `edgar calibrate`"
        elif sentence := turned_round(self._rest_counts):
            remedy = sentence.replace("A steady", "a steady").rstrip(". ")
        else:
            magnet = (
                f"see that his magnet lies {variant.bias.above_mm:g} mm over the Hall element"
                if variant.bias
                else "look for a magnet in the figure"
            )
            remedy = (
                f"inspect {_SUPPLY} and the resistors at {self._pin(schema.SENSOR_PIN)}, "
                f"and {magnet}; if he has no {variant.sensor.name}, name his variant with "
                "`edgar settings --variant`"
            )
        if self._held_away:
            return Verdict.FAILED, f"{reading}; {remedy}"
        return Verdict.UNCHECKED, f"{reading}; if no {variant.disc_name} is near him, {remedy}"

    def _flame(self) -> Result:
        pin = self._pin(schema.FLAME_PIN)
        self._prompter.ask("Watch his flame, and press Enter.")
        seen = self._confirm("Did it burn for a second, and go out?", "flame")
        if seen is None:
            return Verdict.UNCHECKED, f"nobody watched the LED on {pin}; {_USE_A_TTY}"
        if seen:
            return Verdict.OK, f"you saw the LED on {pin}"
        dim = self._values[schema.BRIGHTNESS]
        return Verdict.FAILED, (
            f"inspect the wire from {pin} through the resistor to the LED's long leg, and the "
            f"one from its short leg to GND (brightness is {dim} of 100)"
        )

    def _ember(self) -> Result:
        pin = self._pin(schema.EMBER_PIN)
        seen = self._confirm("Did the amber LED flicker beside the red one?", "flame")
        if seen is None:
            return Verdict.UNCHECKED, f"nobody watched the amber LED on {pin}; {_USE_A_TTY}"
        if seen:
            return Verdict.OK, f"you saw the amber LED on {pin}"
        return Verdict.FAILED, (
            f"inspect the wire from {pin} through the resistor to the amber LED's long leg, and "
            "the one from its short leg to GND"
        )

    def _sound(self) -> Result:
        pin, volume = self._pin(schema.SOUND_PIN), self._values[schema.VOLUME]
        if not volume:
            return Verdict.UNCHECKED, "he is muted; first run `edgar settings volume=80`"
        heard = self._confirm("Did he beep for a second?", "sound")
        has_amplifier = self._stored["amplifier_pin"] is not None
        part = "speaker" if has_amplifier else "piezo"
        if heard is None:
            return Verdict.UNCHECKED, f"nobody listened to the {part} on {pin}; {_USE_A_TTY}"
        if heard:
            return Verdict.OK, f"you heard the {part} on {pin}"
        if has_amplifier:
            return Verdict.FAILED, (
                f"inspect the wire from {self._pin(schema.AMPLIFIER_PIN)} to the amplifier's SD, "
                f"the one from {pin} through the filter to its A+, its supply from VSYS and GND, "
                f"its trimmer, and the speaker's two wires (volume is {volume} of 100)"
            )
        return Verdict.FAILED, (
            f"inspect the wire from {pin} through the resistor to the piezo, and the one from "
            f"the piezo to GND; it must be a passive one (volume is {volume} of 100)"
        )

    def _clips(self) -> Result:
        if lacks_clips(self._client):
            return Verdict.FAILED, NO_CLIPS
        part = "the piezo" if self._stored["amplifier_pin"] is None else "a speaker"
        return Verdict.OK, f"he has loaded those for {part}"

    def _magnet(self) -> Result:
        if self._rest_counts is None:
            return Verdict.UNCHECKED, "mend the sensor first"
        disc = self._variant.disc_name
        answer = self._prompter.ask(f"Set him on a {disc}, and press Enter (or s to skip).")
        if answer is None or answer.startswith("s"):
            return Verdict.UNCHECKED, "nobody set him on one" + f"; {_USE_A_TTY}" * (answer is None)
        counts = self._listen(_SHORT_LISTEN_MS)
        wire = f"the wire from the sensor's OUT to {self._pin(schema.SENSOR_PIN)}"
        if sum(_implausible(counts)) > 1:
            return Verdict.FAILED, f"the reading went to a rail when he moved; inspect {wire}"
        change_mt = abs(median(counts) - self._rest_counts) / self._counts_per_mt
        if change_mt < FAINTEST_MT:
            probe = "a magnet" if self._variant.senses_steel else "a paper clip"
            return Verdict.FAILED, (
                f"the reading changed by only {change_mt:.1f} mT; see that {probe} sticks to "
                f"the {disc} and that the sensor lies flat in the base, then inspect {wire}"
            )
        if self._stored["learn"]:
            return Verdict.OK, f"{change_mt:.1f} mT, which he has yet to be taught"
        if not self._client.ask("status").integer("magnet"):
            return Verdict.FAILED, f"{change_mt:.1f} mT are not fire to him; run `edgar calibrate`"
        return Verdict.OK, f"{change_mt:.1f} mT, and he takes it for fire"

    def _battery(self) -> Result:
        vsys_mv = self._client.ask("status").optional_integer("battery_mv")
        path = "the cells, and the wire from their + through the switch and the diode to VSYS"
        if vsys_mv is None:
            why = "battery_pin is none, so he cannot measure the cells"
        else:
            reading = f"{self._pin(schema.BATTERY_PIN)} finds {vsys_mv / 1000:.1f} V at VSYS"
            if vsys_mv < LOW_MV:
                return Verdict.FAILED, (
                    f"{reading}, under {LOW_MV / 1000:.1f} V; inspect {path}; on a board that "
                    "cannot measure VSYS, run `edgar settings battery_pin=none`"
                )
            if vsys_mv <= _HIGHEST_CELLS_MV:
                return Verdict.OK, f"{reading}: too little for USB's, so it is the cells'"
            why = f"{reading}, which is USB's and hides the cells'"
        warning = "two sighs" if self._stored["voice"] else "three falling notes"
        greeted = self._confirm(
            f"Unplug USB, and switch him off and on. Does he start, with no {warning} "
            "and no warning LED in the next 5 s?"
        )
        if greeted is None:
            return Verdict.UNCHECKED, f"{why}; unplug USB and see whether he starts"
        if greeted:
            return Verdict.OK, "you saw him start on his cells; their charge was not measured"
        return Verdict.FAILED, f"inspect {path} (the diode's ring faces VSYS), and their - to GND"

    def _confirm(self, question: str, command: str | None = None) -> bool | None:
        """Ask yes or no, sending `command` before each try. None if skipped or unattended."""
        while True:
            if command:
                self._client.ask(command)
            answer = self._prompter.ask(f"{question} [y, n, s to skip, Enter to repeat]")
            if answer in (None, "s", "skip"):
                return None
            if answer in ("y", "yes", "n", "no"):
                return answer in ("y", "yes")

    def _listen(self, length_ms: int) -> list[int]:
        counts: list[int] = []
        with SampleStream(self._client, self._pause) as stream:
            while len(counts) * SAMPLE_MS < length_ms:
                counts += [sample.counts for sample in stream.take()]
        return counts

    def _pin(self, setting: int) -> str:
        return f"GP{self._values[setting]}"


def _implausible(counts: list[int]) -> tuple[int, int]:
    """How many are too low, and how many too high, for a sensor that works."""
    return sum(one < LOWEST_COUNTS for one in counts), sum(one > HIGHEST_COUNTS for one in counts)


def _noise_counts(counts: list[int]) -> float:
    """Rms, from the quieter blocks of samples, so that movement does not count."""
    starts = range(0, len(counts) - _NOISE_BLOCK + 1, _NOISE_BLOCK)
    return quantiles((stdev(counts[at : at + _NOISE_BLOCK]) for at in starts), n=5)[1]
