"""Edgar on the board: the real firmware behind the physics, advanced a few ms at a time."""

import base64
import math
from contextvars import ContextVar
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from edgar_hardware.clips.files import RATE_HZ
from edgar_hardware.firmware import Firmware, load_firmware
from edgar_sim.cave.layout import START, Arrangement, Cave
from edgar_sim.harness.audio import tones_between
from edgar_sim.harness.flames import RIGHT_AFTER_MS
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.scene import Scene
from edgar_sim.model.target import ModelTarget
from edgar_sim.physics.build import Build
from edgar_sim.physics.envelope import FASTEST_TURNING_MM_S
from edgar_sim.scenario.setup import as_built
from edgar_sim.trials.motion import REST_MS, switched_on
from edgar_workshop.table.messages import Json

STEP_MS = 8
_SETTINGS = {"voice": 1, "amplifier_pin": 19, "volume": 100}  # clips, as made for a speaker
_CLIP_GAIN, _BEEP_GAIN = 200, 50  # a square wave is much the harsher
_SOUND_LAGS_MS = 8  # the model makes DMA's transfers in batches
BUILD = Build(polarity="mixed")
# What `edgar play --firmware` has named. Every figure of that table runs it.
FIRMWARE: ContextVar[Firmware | None] = ContextVar("firmware", default=None)


class Spot(NamedTuple):
    x_mm: float
    y_mm: float
    lift_mm: float = 0


class Figure:
    def __init__(
        self, cave: Cave, arrangement: Arrangement, seed: int, at: Spot | None = None
    ) -> None:
        self.probe = Probe(record=True)
        built = as_built(FIRMWARE.get() or load_firmware())
        # On USB power he never falls asleep, however long a child thinks.
        self._conditions = replace(built.conditions, usb_power=True)
        if FIRMWARE.get() is None:
            self._conditions = replace(self._conditions, settings=_SETTINGS)
        target = ModelTarget(self.probe, self._conditions)
        build = replace(built.build, polarity=BUILD.polarity)
        self.at = at or Spot(*cave.fields[START].at_mm)
        start_mm = self.at.x_mm, self.at.y_mm
        self.scene = Scene(target, cave.magnets_mm(arrangement), build, start_mm, seed)
        self.is_edgar = self._conditions.firmware.is_edgar
        self.rest_ms = REST_MS if self.is_edgar else RIGHT_AFTER_MS  # until the flame is right
        self.on = False
        self._heard_ms = self._switched_ms = 0
        self.ready = False  # on, and past the boot

    def switch(self, on: bool) -> None:
        if on != self.on:
            self.on, self.ready = on, False
            self._switched_ms = self.scene.now_ms
            self.probe.events.clear()
            self.scene.target.switch(on)

    def step(self, heading: Spot, speed_mm_s: float) -> None:
        """Let STEP_MS pass, in which a hand takes him straight towards `heading`."""
        stride_mm = min(speed_mm_s, FASTEST_TURNING_MM_S) * STEP_MS / 1000
        left_mm = math.dist(self.at, heading)
        if left_mm > stride_mm:
            pairs = zip(self.at, heading, strict=True)
            heading = Spot(*(here + (there - here) * stride_mm / left_mm for here, there in pairs))
        self.at = heading
        self.scene.glide((heading.x_mm, heading.y_mm), heading.lift_mm, STEP_MS)
        self.ready |= self.on and self._has_booted()

    def _has_booted(self) -> bool:
        if self.is_edgar:
            return any(event.event == "ready" for event in self.probe.events)
        return self.scene.now_ms - self._switched_ms >= self._conditions.boot_ms

    def take_frame(self) -> Json:
        """What can be seen and heard now, with the sound since the last frame."""
        probe = self.probe
        frame = {
            "type": "frame",
            "at_mm": [round(value, 2) for value in self.at],
            "on": self.on,
            "flame": probe.flame_duty,
            "sound": self._take_sound(),
        }
        for record in (probe.events, probe.flame_changes, probe.signal):
            record.clear()
        heard = sum(t_ms <= self._heard_ms for t_ms, _, _ in probe.sound_changes)
        del probe.sound_changes[: max(heard - 1, 0)]
        return frame

    def _take_sound(self) -> str:
        """Signed bytes at RATE_HZ, in base64; empty for silence."""
        from_ms, to_ms = self._heard_ms, int(self.scene.now_ms) - _SOUND_LAGS_MS
        if to_ms <= from_ms:
            return ""
        self._heard_ms, pin = to_ms, self.probe.sampled_sound[0]
        tones = self.probe.sound_changes
        if pin.is_silent_from(from_ms) and not any(hz for _, _, hz in tones):
            return ""
        first, frames = from_ms * RATE_HZ // 1000, (to_ms - from_ms) * RATE_HZ // 1000
        beeps = tones_between(tones, first, first + frames, RATE_HZ)
        clips = pin.heard(np.linspace(from_ms, to_ms, frames + 1))
        sound = np.clip(clips * _CLIP_GAIN + beeps * _BEEP_GAIN, -127, 127).astype(np.int8)
        pin.forget_before(to_ms)
        return base64.b64encode(sound.tobytes()).decode() if sound.any() else ""


def try_out(firmware: Firmware) -> None:
    """Raise what a bad edgar.toml or a crash in the boot would, before the table is open."""
    with switched_on([], as_built(firmware).build, (0, 0), seed=0, firmware=firmware):
        pass
