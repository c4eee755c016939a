"""The `rig:PORT` target: a dragon on his own supply, fed and watched by a second Pico."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from edgar_firmware.config.schema import TEST_POINT_GPIO
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host.testing.rig.lines import Change, Line, PwmLine
from edgar_host.testing.rig.link import RigLink, connect_rig
from edgar_host.testing.rig.playback import Playback
from edgar_host.testing.rig.self_check import check_once
from edgar_host.testing.targets.kinds import Choice
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions, MakeTarget, Target
from edgar_sim.physics.sensor import Counts

SENSOR_GATE_GPIO = DEFAULT_SETTINGS["sensor_power_pin"] or 0


@contextmanager
def open_rig(choice: Choice) -> Iterator[MakeTarget]:
    with connect_rig(choice.port) as link, ExitStack() as runs:

        def make_target(probe: Probe, conditions: Conditions) -> RigTarget:
            runs.close()
            probe.transcript = link.transcript
            check_once(link, silent=not conditions.all_settings["volume"])
            target = RigTarget(probe, link)
            runs.callback(target.close)
            return target

        yield make_target


class RigTarget(Target):
    """Buffers samples, and plays them in one go on `sync`.

    So the physics need not run in real time. Between syncs the dragon runs on, with the last sample
    held. That pause is left out of the timeline, and changes within it get the time of the sync.
    """

    def __init__(self, probe: Probe, link: RigLink) -> None:
        self.probe = probe
        self._link = link
        self._now_ms = 0
        self._is_on = False
        self._unplayed: list[Counts] = []
        self._lines: dict[str, Line] = {}
        self._playback: Playback | None = None

    def switch(self, on: bool) -> None:
        if not on:
            self.finish()
            self.probe.power_cut(self._now_ms)
        self._is_on = on

    def feed(self, counts: Counts) -> None:
        if self._is_on:
            self._unplayed.append(counts)
        self._now_ms += len(counts)

    def sync(self) -> None:
        if not self._unplayed:
            return
        if not self._playback:
            self._lines = {"flame": PwmLine(), "sound": PwmLine()}
            self._lines |= {"test point": Line(), "sensor supply": Line()}
            self._playback = Playback(self._link, self._lines)
        counts = np.concatenate(self._unplayed)
        began_ms = self._playback.play(counts)
        self._unplayed.clear()
        for name, line in self._lines.items():
            for change in line.take_changes(began_ms + len(counts)):
                t_ms = self._now_ms - len(counts) + max(change.t_ms - began_ms, 0)
                self._report(name, change._replace(t_ms=t_ms))

    def finish(self) -> None:
        try:
            self.sync()
        finally:
            self.close()

    def close(self) -> None:
        playback, self._playback = self._playback, None
        self._is_on = False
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
        else:
            self.probe.pin(t_ms, SENSOR_GATE_GPIO, 1.0 - duty)  # low is on
