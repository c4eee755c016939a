"""What a simulated chip's pins and buses mean: the flame, the sound, and each pin's history."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from edgar_hardware.errors import InputError
from edgar_sim.harness.audio import CLIP_DUTY, HIGHEST_AUDIBLE_HZ, Levels
from edgar_sim.harness.pixels import Colours
from edgar_sim.harness.probe import Event, Probe

_MOST_CHANGES = 200_000
_LONGEST_GAP_MS = 5  # samples that follow sooner belong to the same clip


class PinChange(NamedTuple):
    t_ms: float
    duty: float
    hz: float  # 0 for a steady pin


class Outputs:
    """The model and the emulated chip report to this, and this to the probe."""

    def __init__(self, probe: Probe, gpios: Mapping[str, int | None]) -> None:
        self._probe = probe
        self._flame_gpio, self._sound_gpio = gpios["flame"], gpios["sound"]
        self._now: dict[int, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))  # duty, hz
        self._changes: dict[int, deque[tuple[float, float, float]]] = defaultdict(
            lambda: deque(maxlen=_MOST_CHANGES)
        )
        self._pin_levels, self._i2s_levels = Levels(), Levels()
        self._clip_on_pin = self._clip_on_i2s = False
        self._i2s_quiet_ms: float | None = None  # since when it has sent zeros
        self._tone = (0.0, 0.0)  # duty, hz
        self._clip_end: Event | None = None
        probe.sampled_sound = [self._pin_levels, self._i2s_levels]

    def drive(self, t_ms: float, gpio: int, duty: float, hz: float) -> bool:
        """Returns whether that is a change. It ends a clip on this pin."""
        now = (duty, hz if duty else 0.0)
        if now == self._now[gpio] and not (self._clip_on_pin and gpio == self._sound_gpio):
            return False
        if gpio == self._sound_gpio:
            self._drive_sound(t_ms, gpio, *now)
        elif gpio == self._flame_gpio:
            self._probe.flame(t_ms, duty)
        else:
            self._probe.pin(t_ms, gpio, duty)
        self._now[gpio] = now
        self._changes[gpio].append((t_ms, duty, now[1]))
        return True

    def stream(
        self, gpio: int, times_ms: Sequence[float], duties: Sequence[float], hz: float
    ) -> None:
        """Duties that DMA has written. On the sound pin they are a clip, until the next `drive`."""
        if gpio != self._sound_gpio:
            for t_ms, duty in zip(times_ms, duties, strict=True):
                self.drive(t_ms, gpio, duty, hz)
            return
        self._pin_levels.add(times_ms, duties)
        if not self._clip_on_pin:
            self._clip_on_pin = True
            self._now[gpio] = (CLIP_DUTY, hz)
            self._changes[gpio].append((times_ms[0], CLIP_DUTY, hz))
            self._report_sound(times_ms[0])

    def i2s(self, times_ms: Sequence[float], samples: Sequence[float]) -> None:
        """From -1 to 1. The bus never rests, so a clip is what lies between its runs of zeros."""
        for t_ms, sample in zip(times_ms, samples, strict=True):
            self._i2s_levels.hold(t_ms, sample / 2)
            if sample:
                self._i2s_quiet_ms = None
                if not self._clip_on_i2s:
                    self._clip_on_i2s = True
                    self._report_sound(t_ms)
            elif self._i2s_quiet_ms is None:
                self._i2s_quiet_ms = t_ms
            elif t_ms - self._i2s_quiet_ms > _LONGEST_GAP_MS:
                self.i2s_stops(t_ms)

    def i2s_stops(self, t_ms: float) -> None:
        if self._clip_on_i2s:
            self._clip_on_i2s = False
            self._i2s_levels.hold(t_ms, 0.0)
            self._report_sound(min(self._i2s_quiet_ms or t_ms, t_ms), clip_ends=True)

    def pixels(self, t_ms: float, gpio: int, colours: Colours) -> None:
        self._probe.sent(t_ms, f"GP{gpio}", colours)
        if gpio == self._flame_gpio:
            self._probe.flame(t_ms, max(map(max, colours), default=0) / 255)

    def power_cut(self, t_ms: float) -> None:
        self._probe.power_cut(t_ms)
        self._clip_on_pin = self._clip_on_i2s = False
        self._i2s_levels.hold(t_ms, 0.0)
        for gpio in self._now:
            self.drive(t_ms, gpio, 0.0, 0.0)

    def duty_and_hz(self, gpio: int) -> tuple[float, float]:
        return self._now[gpio]

    def history(self, gpio: int) -> list[PinChange]:
        if len(self._changes[gpio]) == _MOST_CHANGES:
            raise InputError(
                f"history: GP{gpio} has changed over {_MOST_CHANGES:,} times; use a shorter run"
            )
        return [PinChange(float(t_ms), duty, hz) for t_ms, duty, hz in self._changes[gpio]]

    def _drive_sound(self, t_ms: float, gpio: int, duty: float, hz: float) -> None:
        clip_ends, self._clip_on_pin = self._clip_on_pin, False
        is_carrier = hz > HIGHEST_AUDIBLE_HZ
        self._pin_levels.hold(t_ms, duty if is_carrier else 0.0)
        # A carrier is silent, unless the firmware itself writes one sample after another.
        last_ms, _, last_hz = self._changes[gpio][-1] if self._changes[gpio] else (0, 0, 0)
        is_played = not clip_ends and hz == last_hz and t_ms - last_ms <= _LONGEST_GAP_MS
        self._tone = (duty, hz) if is_played or not is_carrier else (0.0, 0.0)
        self._report_sound(t_ms, clip_ends)

    def _report_sound(self, t_ms: float, clip_ends: bool = False) -> None:
        probe, end = self._probe, self._clip_end
        is_clip = self._clip_on_pin or self._clip_on_i2s
        is_sampled = is_clip or self._tone[1] > HIGHEST_AUDIBLE_HZ
        if is_sampled and end and t_ms - end.t_ms <= _LONGEST_GAP_MS and not probe.sound_duty:
            probe.resume_sound(end)
        was_on = probe.sound_duty > 0
        probe.sound(t_ms, *((CLIP_DUTY, 0.0) if is_clip else self._tone))
        if was_on or probe.sound_duty:
            self._clip_end = probe.events[-1] if clip_ends and not probe.sound_duty else None
