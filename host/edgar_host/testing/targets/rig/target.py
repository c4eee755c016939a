"""The `rig:PORT` target: a dragon on his own supply, fed and watched by a second Pico."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.errors import DeviceError
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_host.testing.targets.kinds import Choice
from edgar_host.testing.targets.rig.lines import Change, Line, PwmLine
from edgar_host.testing.targets.rig.link import RigLink, connect_rig
from edgar_host.testing.targets.rig.playback import Playback
from edgar_host.testing.targets.rig.self_check import MAGNET_COUNTS, SLOW_BOOT_MS, check_once
from edgar_host.testing.targets.rig.vital_signs import VitalSigns
from edgar_sim.harness.gauge import FLAME_DEADLINE_MS, Gauge
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions, MakeTarget, Target
from edgar_sim.physics.sensor import Counts

_PIN_LAG_MS = 0.7  # the rig's filter, and the flame's PWM period that must end first
_SIGNAL_MARGIN = 0.1  # for the errors of the rig's voltage and of his ADC
# How long he may take to answer a magnet. The shorter the wait, the less can a restart hide in it.
_AWAKE_MS, _ASLEEP_MS, _UNREADY_MS = 120, 400, 2200
_FIRST_WAIT_MS = 12
_HEAR_OUT_MS, _LONGEST_GREETING_MS = 50, 1000


@contextmanager
def open_rig(choice: Choice) -> Iterator[MakeTarget]:
    with connect_rig(choice.port) as link, ExitStack() as runs:

        def make_target(probe: Probe, conditions: Conditions) -> RigTarget:
            runs.close()
            probe.transcript = link.transcript
            check_once(link, silent=not conditions.all_settings["volume"])
            target = RigTarget(probe, conditions, link)
            runs.callback(target.close)
            return target

        yield make_target


class RigTarget(Target):
    """Buffers samples, and plays them in one go on `sync`.

    So the physics need not run in real time. Between syncs the dragon runs on, with the last sample
    held. That pause is left out of the timeline, and changes within it get the time of the sync.
    """

    def __init__(self, probe: Probe, conditions: Conditions, link: RigLink) -> None:
        self.probe = probe
        self._link = link
        deadline_ms = FLAME_DEADLINE_MS + _PIN_LAG_MS
        self._gauge = Gauge(probe, conditions.all_settings, deadline_ms, _SIGNAL_MARGIN)
        self._now_ms = self._on_ms = self._answered_ms = 0
        self._lost_ms = 0.0
        self._last_counts = MID_SCALE_COUNTS
        self._is_on = False
        self._unplayed: list[Counts] = []
        self._lines: dict[str, Line] = {}
        self._signs: VitalSigns | None = None
        self._playback: Playback | None = None
        self._error: DeviceError | None = None

    def switch(self, on: bool) -> None:
        if not on:
            self.finish()
            self.probe.power_cut(self._now_ms)
        elif not self._is_on:
            self._on_ms = self._now_ms
        self._is_on = on

    def feed(self, counts: Counts) -> None:
        if self._error:
            raise self._error
        if self._is_on:
            self._unplayed.append(counts)
        self._gauge.hear(counts, self._now_ms)
        self._now_ms += len(counts)

    def sync(self) -> None:
        if self._error and not self.probe.crash:  # what led to a crash may be looked at
            raise self._error
        if self._unplayed:
            with self._ending_on_error():
                self._play(np.concatenate(self._unplayed))

    def conclude(self) -> None:
        """A dead dragon is dark and silent too. So, off the record, he must answer a magnet."""
        self.sync()
        if self._playback and self._signs and self._answered_ms < self._now_ms:
            with self._ending_on_error():
                self._hear_out(self._playback, self._signs)
                self._demand_answer(self._playback, self._signs)
            self._answered_ms = self._now_ms

    def finish(self) -> None:
        try:
            if not self._error:  # which has been raised already
                self.conclude()
        finally:
            self.close()

    @contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        try:
            yield
        except DeviceError as error:
            self._error = error
            with suppress(DeviceError):
                self.close()
            raise

    def _play(self, counts: Counts) -> None:
        if not self._playback:
            self._lines = {"flame": PwmLine(), "sound": PwmLine()}
            self._lines |= {"test point": Line(), "sensor supply": Line()}
            self._playback = Playback(self._link, self._lines)
        began_ms = self._playback.play(counts)
        self._unplayed.clear()
        self._last_counts = int(counts[-1])
        signs = self._signs = self._signs or VitalSigns(began_ms)

        def on_timeline(rig_ms: float) -> float:
            return self._now_ms - len(counts) + max(rig_ms - began_ms, 0)

        for name, change in self._changes(began_ms + len(counts)):
            t_ms = on_timeline(change.t_ms)
            self._report(name, change._replace(t_ms=t_ms))
            self._check(signs, name, change, t_ms)
            self._check_greeting(signs, change.t_ms, on_timeline)
            signs.see(name, change)
        self._check_greeting(signs, began_ms + len(counts), on_timeline)
        self._gauge.time_flames()

    def _changes(self, before_ms: float) -> list[tuple[str, Change]]:
        lines = self._lines.items()
        changes = [
            (name, change) for name, line in lines for change in line.take_changes(before_ms)
        ]
        return sorted(changes, key=lambda each: each[1].t_ms)

    def _check(self, signs: VitalSigns, name: str, change: Change, t_ms: float) -> None:
        gauge = self._gauge
        if signs.greeted_ms is None and t_ms < self._on_ms + SLOW_BOOT_MS:
            gauge.excuse(self._on_ms, t_ms)
        if signs.may_sleep(change.t_ms):
            gauge.excuse(t_ms, t_ms)
        if name == "test point" and not change.duty:
            self._lost_ms = t_ms
        elif name == "test point" and self._lost_ms > self._on_ms:
            since_ms = gauge.beyond_since_ms(t_ms)
            held = since_ms is not None and since_ms < self._lost_ms
            if held and signs.could_have_booted(change.t_ms):
                raise self._restart(t_ms, "he let go of a magnet, and found it again")

    def _check_greeting(
        self, signs: VitalSigns, rig_ms: float, on_timeline: Callable[[float], float]
    ) -> None:
        if (greeted_ms := signs.greeted_again_ms(rig_ms)) is not None:
            raise self._restart(on_timeline(greeted_ms), "he greeted again")

    def _hear_out(self, playback: Playback, signs: VitalSigns) -> None:
        """A run may end in the middle of a second greeting, which the magnet would cut short."""
        for _ in range(_LONGEST_GREETING_MS // _HEAR_OUT_MS):
            if not signs.may_be_greeting():
                return
            held = np.full(_HEAR_OUT_MS, self._last_counts, np.uint16)
            heard_ms = playback.play(held) + len(held)
            for name, change in self._changes(heard_ms):
                signs.see(name, change)
            self._check_greeting(signs, heard_ms, lambda _: self._now_ms - 1)

    def _demand_answer(self, playback: Playback, signs: VitalSigns) -> None:
        counts = MID_SCALE_COUNTS if signs.on_magnet else MAGNET_COUNTS
        waited_ms, longest_ms = 0, _AWAKE_MS
        while waited_ms < longest_ms:
            length_ms = min(waited_ms + _FIRST_WAIT_MS, longest_ms - waited_ms)
            began_ms = playback.play(np.full(length_ms, counts, np.uint16))
            if any(name == "test point" for name, _ in self._changes(began_ms + length_ms)):
                return
            waited_ms += length_ms
            if signs.greeted_ms is None or self._gauge.distrusts_sensor(self._now_ms):
                longest_ms = _UNREADY_MS
            elif signs.may_sleep(began_ms):
                longest_ms = _ASLEEP_MS
        raise self._death(
            self._now_ms - 1, f"by {self._now_ms} ms he no longer answers to a magnet"
        )

    def _restart(self, t_ms: float, sign: str) -> DeviceError:
        self.probe.restarted(t_ms, f"what his pins show: {sign}")
        return self._death(t_ms, f"he restarted: at {t_ms:.0f} ms {sign}")

    def _death(self, t_ms: float, sign: str) -> DeviceError:
        return self.probe.crashed(
            t_ms,
            f"the firmware crashed or hung on rig:{self._link.name}: {sign}. The rig hears no "
            "traceback, so run this on the target chip",
        )

    def close(self) -> None:
        playback, self._playback = self._playback, None
        self._is_on, self._signs = False, None
        self._unplayed.clear()
        if playback:
            playback.close()

    def _report(self, name: str, change: Change) -> None:
        t_ms, duty, hz = change
        if name == "flame":
            self.probe.flame(t_ms, duty)
        elif name == "sound":
            self.probe.sound(t_ms, duty, hz)
        elif name == "test point":
            self.probe.pin(t_ms, TEST_POINT_GPIO, float(duty))
            self.probe.event(t_ms, "magnet_found" if duty else "magnet_lost")
