"""The serial target: a dragon on a port, with the simulated sensor's samples injected."""

import itertools
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import serial

from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.errors import DeviceError, UnsupportedError
from edgar_hardware.firmware import PIN_READINGS
from edgar_hardware.rp2040 import FULL_DUTY
from edgar_host.device.link import ports
from edgar_host.device.link.client import Client
from edgar_host.device.link.lockstep import FEED_SAMPLES, Lockstep, park
from edgar_host.device.link.post_mortem import has_restarted, last_events, where_he_hangs
from edgar_host.device.link.protocol import (
    TRACEBACK,
    DragonEvent,
    Reply,
    traceback_in,
    without_repl_noise,
)
from edgar_host.device.settings import NO_CLIPS, lacks_clips
from edgar_host.testing.targets.builds import compare_build
from edgar_host.testing.targets.kinds import Choice
from edgar_sim.harness.gauge import Gauge
from edgar_sim.harness.heap import HeapGauge
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import HANG, READY_AFTER_MS, Conditions, MakeTarget, Target
from edgar_sim.physics.sensor import Counts
from edgar_sim.scenario.support import NEEDS_CONSOLE

_SOFT_RESET = b"\x04"
_BACK_WITHIN_S = 5  # after a reset
# Each `heap` collects the garbage of our own requests while time stands still, so that they
# never cause a collection in play, however often a slow host has to ask.
_MEASURE_EVERY_LINES = 8


@contextmanager
def open_port(choice: Choice) -> Iterator[MakeTarget]:
    board = ports.find_board(choice.port)
    with ports.open_port(board.port) as port, ExitStack() as targets:
        client = Client(port)
        try:
            client.greet()
        except DeviceError:
            if client.lost and (traceback := where_he_hangs(client)):
                if "edgar_firmware" not in traceback:
                    client.write(_SOFT_RESET)  # so that its program runs again
                    raise DeviceError(
                        f"{port.port} runs another program: {NEEDS_CONSOLE}"
                    ) from None
                raise DeviceError(f"{port.port}: it hung; Ctrl-C gave\n{traceback}") from None
            raise
        targets.callback(_release, client)

        def make_target(probe: Probe, conditions: Conditions) -> PortTarget:
            target = PortTarget(probe, conditions, client, partial(_reopen, port, board))
            targets.callback(target.abandon)
            return target

        yield make_target


def _reopen(port: serial.Serial, board: ports.SerialDevice) -> None:
    """A reset takes a board off USB, and may bring it back under another name."""
    if board.serial_number:
        port.close()
        with suppress(DeviceError, OSError):
            with ports.open_again(board, _BACK_WITHIN_S) as found:
                port.port = found.port
            port.open()


def _release(client: Client) -> None:
    if not client.lost:
        with suppress(DeviceError):  # he also returns to his sensor by himself
            client.identify()  # which starts him again after a crash
            client.ask("release")


class PortTarget(Target):
    """Buffers samples and injects them on `sync`, so the physics need not run in real time.

    Each switch-on is a soft reset. The time that a cold boot takes is left out, which keeps all
    targets on one timeline.

    Using the console hands the board back to its own sensor and clock, until the switch-off.
    """

    def __init__(
        self, probe: Probe, conditions: Conditions, client: Client, reopen: Callable[[], None]
    ) -> None:
        self.probe = probe
        self._conditions = conditions
        self._client = client
        self._reopen = reopen
        self._gauge = Gauge(probe, conditions)
        self._heap_gauge = HeapGauge(probe, is_edgar=True)
        self._heap: Reply | None = None  # the last one
        client.identify()
        identity = client.ask("id")
        probe.firmware_build = identity.text("build")
        compare_build(probe, conditions.firmware, identity.text("build"), str(client.port.port))
        probe.transcript = client.transcript
        self._sample_ms = identity.integer("sample_ms") or SAMPLE_MS
        self._lockstep: Lockstep | None = None
        self._error: DeviceError | None = None
        self._now_ms = 0
        self._synced_ms = 0  # the probe is complete up to here
        self._taken_ms = 0  # of the last sample that he is known to have taken
        self._reported_ms = -1  # of the last event
        self._ready_ms: int | None = None
        self._samples = array("H")
        self._text_tail = ""  # the last text, which may hold the beginning of a traceback
        self._hz = 0
        self._glitch_counts: int | None = None
        self._unread: bytearray | None = None  # None until the console is used

    def switch(self, on: bool) -> None:
        if on and self._ready_ms is None:
            self._ready_ms = self._now_ms + READY_AFTER_MS
        elif not on:
            self.finish()
            self.probe.power_cut(self._now_ms)

    def glitch(self, counts: int) -> None:
        self._glitch_counts = counts

    def feed(self, counts: Counts) -> None:
        if self._error:
            raise self._error
        if self._unread is not None:
            raise UnsupportedError(
                f"{self._client.port.port}: since `serial` was used he plays from his own sensor; "
                "switch him off and on first, or use the target model"
            )
        self._gauge.magnets.hear(counts, self._now_ms)
        if self._ready_ms is not None:
            first = self._ready_ms + (len(self._samples) + 1) * self._sample_ms - self._now_ms
            samples = counts[first :: self._sample_ms].tolist()
            if samples and self._glitch_counts is not None:
                samples[0], self._glitch_counts = self._glitch_counts, None
            self._samples.extend(samples)
        self._now_ms += len(counts)

    def sync(self) -> None:
        if self.probe.crash:  # it has been raised, and what led to it may be looked at
            return
        if self._error:
            raise self._error
        if self._ready_ms is None or self._now_ms <= max(self._ready_ms, self._synced_ms):
            return
        try:
            self._play_in_lockstep(self._ready_ms)
        except DeviceError as error:
            self.abandon()
            self._error = self._as_crash(self._ready_ms) or self._as_hang() or error
            raise self._error from None
        self._synced_ms = self._now_ms

    def sync_pins(self) -> None:
        self.sync()
        self._read_pins()

    def write(self, data: bytes) -> None:
        self._hand_back()
        self._client.write(data)

    def unread(self) -> bytearray:
        unread = self._hand_back()
        if not unread:
            unread += self._client.read()[0]
        return unread

    def _hand_back(self) -> bytearray:
        if self._unread is None:
            self.finish()
            self._client.ask("release")
            self._client.skip_line_end()
            self._unread = bytearray()
        return self._unread

    def finish(self) -> None:
        if self._unread is not None:
            self._unread = None
            self._client.identify()  # he may have been left at the REPL
        if not self._error:  # which has been raised already
            self.sync()
        if self._lockstep:
            self.abandon()
            park(self._client, {})
        if self._synced_ms > (self._ready_ms or self._now_ms) and not self._error:
            status = self._client.ask("status")
            if status.integer("flame_duty") or status.integer("sound_duty"):
                raise self._client.device_error(
                    "a parked dragon's outputs are not low; flash him anew"
                )
        self._ready_ms = None
        self._samples = array("H")

    def abandon(self) -> None:
        """End the lockstep session and its keep-alive thread."""
        if self._lockstep:
            self._lockstep.stop()
        self._lockstep = None

    def _play_in_lockstep(self, ready_ms: int) -> None:
        if not self._lockstep:
            self._taken_ms = ready_ms
            self._client.reboot()
            self._collect_prints(ready_ms)
            self._lockstep = Lockstep(self._client, self._sample_ms)
            self._lockstep.start(self._conditions.changed_settings)
            if self._conditions.all_settings["voice"] and lacks_clips(self._client):
                raise DeviceError(f"{self._client.port.port}: {NO_CLIPS}")
            self._heap = None
            self._gauge.boots(ready_ms - READY_AFTER_MS)
            self._measure(self._lockstep, ready_ms)
        lockstep = self._lockstep

        def collect_prints() -> None:
            self._collect_prints(ready_ms + lockstep.taken * self._sample_ms)

        for number in itertools.count(1):
            line = self._samples[lockstep.taken : lockstep.taken + FEED_SAMPLES]
            self._report(lockstep.play(line, collect_prints), ready_ms)
            if self.probe.record:
                self._read_pins()
            is_done = lockstep.taken == len(self._samples)
            if is_done or number % _MEASURE_EVERY_LINES == 0:
                self._measure(lockstep, ready_ms)
            if is_done:
                return

    def _measure(self, lockstep: Lockstep, ready_ms: int) -> None:
        """By the firmware's own clock. Growth across a pause in sampling is left out."""
        timing = lockstep.ask("timing").integer
        gap_from_ms = ready_ms + timing("gap_at_ms")
        self._gauge.gap(gap_from_ms, gap_from_ms + timing("gap_us") / 1000)
        self._gauge.flame_lags_ms[ready_ms + timing("flame_at_ms")] = timing("flame_us") / 1000
        self._gauge.judge(self._taken_ms)
        before, self._heap = self._heap, lockstep.ask("heap")
        if not before or before.integer("starts") != self._heap.integer("starts"):
            before = self._heap
        self._heap_gauge.grew(self._taken_ms, self._heap.integer("bytes") - before.integer("bytes"))

    def _report(self, events: Iterable[DragonEvent], ready_ms: int) -> None:
        for since_ready_ms, name, value in events:
            t_ms = self._reported_ms = ready_ms + since_ready_ms
            if name not in PIN_READINGS or value is None:
                self.probe.event(t_ms, name)
            elif name == "flame_duty":
                self.probe.flame(t_ms, value / FULL_DUTY)
            elif name == "sound_duty":
                self.probe.sound(t_ms, value / FULL_DUTY, self._hz)
            else:
                self._hz = value
                self.probe.sound(t_ms, self.probe.sound_duty, value)

    def _read_pins(self) -> None:
        if self._lockstep:
            driven = self._lockstep.ask("pins").pin_duties()
            duties = dict.fromkeys(self.probe.pin_duties, 0.0) | driven
            for gpio in duties.keys() - set(self._conditions.outputs.values()):
                self.probe.pin_is_driven(gpio)
                self.probe.pin(self._taken_ms, gpio, duties[gpio])

    def _collect_prints(self, t_ms: int) -> None:
        self._taken_ms = t_ms
        text = self._client.take_text()
        self._text_tail = self._text_tail[-len(TRACEBACK) :] + text
        self.probe.print(t_ms, text)
        if self._client.text_was_dropped:
            self._client.text_was_dropped = False
            message = f"the firmware printed too much at once, and some before {t_ms} ms is lost"
            self.probe.warn(t_ms, "output-dropped", message)
        if TRACEBACK in self._text_tail:
            raise DeviceError(TRACEBACK)

    def _as_hang(self) -> DeviceError | None:
        if self._client.lost:
            self._reopen()
        if has_restarted(self._client):
            why = f"{HANG}, or else it reset itself"
            self.probe.restarted(self._taken_ms, "his watchdog or machine.reset()")
        elif self._client.lost and (traceback := where_he_hangs(self._client)):
            why = f"it hung, and Ctrl-C gave\n{traceback}"
        else:
            return None
        port = self._client.port.port
        return self.probe.crashed(self._taken_ms, f"the firmware crashed on {port}:\n{why}")

    def _as_crash(self, ready_ms: int) -> DeviceError | None:
        """Return the firmware crash that ended the injection, or None if there was none."""
        client = self._client
        if not client.crashed and TRACEBACK not in self._text_tail:
            return None
        rest = ""
        with suppress(DeviceError):
            client.interrupt()
            rest = client.take_text().partition(">>> ")[0]
            events = last_events(client)
            self._report([e for e in events if ready_ms + e.ticks_ms > self._reported_ms], ready_ms)
        t_ms = max(self._taken_ms, self._reported_ms)
        # A second traceback is only that of the main loop giving up, or of our Ctrl-C.
        wanted = 1 if TRACEBACK in self._text_tail else 2
        self.probe.print(t_ms, without_repl_noise(TRACEBACK.join(rest.split(TRACEBACK)[:wanted])))
        return self.probe.crashed(
            t_ms,
            f"the firmware crashed on {client.port.port}:\n{traceback_in(self._text_tail + rest)}",
        )
