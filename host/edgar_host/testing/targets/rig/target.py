"""The `rig:PORT` target: a dragon on his own supply, fed and watched by a second Pico."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.errors import DeviceError
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_host.testing.targets.builds import compare_build
from edgar_host.testing.targets.kinds import Choice
from edgar_host.testing.targets.rig.lines import Change, Line, PwmLine
from edgar_host.testing.targets.rig.link import RigLink, connect_rig
from edgar_host.testing.targets.rig.playback import Playback
from edgar_host.testing.targets.rig.self_check import SLOW_BOOT_MS, check_once, check_power
from edgar_host.testing.targets.rig.signatures import Signature, SignedLine
from edgar_sim.harness.gauge import Gauge
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions, MakeTarget, Target
from edgar_sim.physics.sensor import Counts

_PIN_LAG_MS = 0.7  # the rig's filter, and the flame's PWM period that must end first
_SIGNAL_MARGIN = 0.1  # for the errors of the rig's voltage and of his ADC
# How long the firmware may take to answer a magnet: asleep or restarting; or while it boots
# slowly, or distrusts its sensor.
_ANSWER_MS, _UNREADY_MS = 400, 2200
_FIRST_WAIT_MS = 12
_NORTH_POLE_COUNTS = 3700  # beyond the threshold of every variant, and no sensor fault
_SHORTEST_IDLE_MS = 1900  # no pin shows sleep, and the manual has users store idle_s=2
_RESTART_MS = 500  # from a reset to the signature, and from there to steady play
_NO_SIGNATURE = (
    "the firmware gives no signature on the test point, so the rig can tell neither a restart "
    "nor which build it tests"
)


@contextmanager
def open_rig(choice: Choice) -> Iterator[MakeTarget]:
    with connect_rig(choice.port) as link, ExitStack() as runs:

        def make_target(probe: Probe, conditions: Conditions) -> RigTarget:
            runs.close()
            probe.transcript = link.transcript
            if conditions.firmware.is_edgar:
                check_once(link, silent=not conditions.all_settings["volume"])
            else:
                check_power(link)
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
        self._firmware = conditions.firmware
        probe.flame_stands_for_magnets = not conditions.firmware.is_edgar
        # The wire that shows whether the firmware has found a magnet.
        self._witness = "test point" if conditions.firmware.is_edgar else "flame"
        self._link = link
        self._name = f"rig:{link.port.port}"
        self._gauge = Gauge(probe, conditions, margin=_SIGNAL_MARGIN, pin_lag_ms=_PIN_LAG_MS)
        self._now_ms = self._on_ms = self._answered_ms = 0
        self._is_on = False
        self._unplayed: list[Counts] = []
        self._playback: Playback | None = None
        self._error: DeviceError | None = None
        self._forget_boot()
        if conditions.rules.gap_ms:
            message = "the rig cannot see the readings, so deadlines.gap_ms was not checked"
            probe.warn(0, "unmeasured", message, "gap")

    def _forget_boot(self) -> None:
        self._test_point = SignedLine(Line())
        self._lines = {
            "flame": PwmLine(),
            "sound": PwmLine(),
            "test point": self._test_point,
            "sensor supply": Line(),
        }
        self._has_booted = self._has_signed = self._on_magnet = False
        self._active_rig_ms = math.inf  # when the boot ended, or the test point last changed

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
        self._gauge.magnets.hear(counts, self._now_ms)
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
        if self._playback and self._answered_ms < self._now_ms:
            with self._ending_on_error():
                self._demand_answer(self._playback)
            if not self._has_signed:
                self.probe.warn(self._on_ms, "unmeasured", _NO_SIGNATURE, "signature")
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
        self._playback = self._playback or Playback(self._link, self._lines)
        began_ms = self._playback.play(counts)
        self._unplayed.clear()

        def on_timeline(rig_ms: float) -> float:
            return self._now_ms - len(counts) + min(max(rig_ms - began_ms, 0), len(counts) - 0.001)

        for signature in self._signatures():
            self._read_signature(signature, on_timeline(signature.t_ms))
        for name, change in self._changes(began_ms + len(counts)):
            t_ms = on_timeline(change.t_ms)
            self._report(name, change._replace(t_ms=t_ms))
            self._follow(name, change, t_ms)
        self._gauge.judge(self._now_ms)

    def _signatures(self) -> Iterator[Signature]:
        while self._test_point.signatures:
            yield self._test_point.signatures.popleft()

    def _changes(self, before_ms: float) -> list[tuple[str, Change]]:
        lines = self._lines.items()
        changes = [
            (name, change) for name, line in lines for change in line.take_changes(before_ms)
        ]
        return sorted(changes, key=lambda each: each[1].t_ms)

    def _read_signature(self, signature: Signature, t_ms: float) -> None:
        if self._has_signed:
            self.probe.restarted(t_ms, "a reset or its watchdog, which the rig cannot tell apart")
            self._gauge.pause(t_ms - _RESTART_MS, t_ms + _RESTART_MS)
        self._has_signed = True
        if signature.build:
            compare_build(self.probe, self._firmware, signature.build, self._name)

    def _follow(self, name: str, change: Change, t_ms: float) -> None:
        """No flame is owed until the greeting begins, nor when the firmware may be asleep."""
        if not self._has_booted and t_ms < self._on_ms + SLOW_BOOT_MS:
            self._gauge.pause(self._on_ms, t_ms)
        if change.t_ms - self._active_rig_ms >= _SHORTEST_IDLE_MS:
            self._gauge.pause(t_ms, t_ms)
        if name == self._witness:
            self._on_magnet = bool(change.duty)
        if name == self._witness or not self._has_booted:
            self._active_rig_ms = change.t_ms
        self._has_booted |= name != "sensor supply"

    def _demand_answer(self, playback: Playback) -> None:
        counts = MID_SCALE_COUNTS if self._on_magnet else _NORTH_POLE_COUNTS
        now_ms = self._now_ms
        is_ready = self._has_booted and not self._gauge.magnets.sensor_faults.touches(
            now_ms, now_ms
        )
        waited_ms, longest_ms = 0, _ANSWER_MS if is_ready else _UNREADY_MS
        while waited_ms < longest_ms:
            length_ms = min(waited_ms + _FIRST_WAIT_MS, longest_ms - waited_ms)
            began_ms = playback.play(np.full(length_ms, counts, np.uint16))
            restarts = self.probe.restarts
            for signature in self._signatures():
                self._read_signature(signature, now_ms - 1)
            changed = [name for name, _ in self._changes(began_ms + length_ms)]
            if self._witness in changed or self.probe.restarts > restarts:
                return
            waited_ms += length_ms
        raise self.probe.crashed(
            now_ms - 1,
            f"the firmware crashed or hung on {self._name}: by {now_ms} ms it no longer answers "
            "to a magnet. The rig hears no traceback, so run this on the target chip"
            + ("" if self._firmware.is_edgar else ". If it passes there, check the rig's wires"),
        )

    def close(self) -> None:
        playback, self._playback = self._playback, None
        self._is_on = False
        self._unplayed.clear()
        if playback:
            playback.close()
        self._forget_boot()

    def _report(self, name: str, change: Change) -> None:
        t_ms, duty, hz = change
        if name == "flame":
            self.probe.flame(t_ms, duty)
        elif name == "sound":
            self.probe.sound(t_ms, duty, hz)
        elif name == "test point":
            self.probe.pin(t_ms, TEST_POINT_GPIO, float(duty))
            if name == self._witness:
                self.probe.event(t_ms, "magnet_found" if duty else "magnet_lost")
