"""Inject samples in lockstep: the firmware waits for each, so its time stops between them."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence

from edgar_firmware.console import HOST_GONE_MS
from edgar_hardware.errors import DeviceError
from edgar_hardware.settings import PIN_KEYS, format_assignments
from edgar_host.device.link.client import REPLY_TIMEOUT_S, Client
from edgar_host.device.link.protocol import DragonEvent, Reply, pack_samples
from edgar_host.device.link.remedies import PLUG_IN_AGAIN

# A line holds more, but MicroPython copies it from USB in one go, while a sample waits.
FEED_SAMPLES = 120


def park(client: Client, settings: Mapping[str, int | None]) -> Reply:
    """Stop sampling, with the outputs low. The settings last until `release`, unstored."""
    unwired = {key: value for key, value in settings.items() if key not in PIN_KEYS}
    return client.ask(f"inject {format_assignments(unwired)}")


class Lockstep:
    """One lockstep session. Event times count the samples taken since `start`."""

    def __init__(self, client: Client, sample_ms: int) -> None:
        self.taken = 0
        self._client = client
        self._lost_before = 0
        self._sample_ms = sample_ms
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._error: DeviceError | None = None

    def start(self, settings: Mapping[str, int | None]) -> None:
        park(self._client, settings)
        self._client.drain_events()
        self._lost_before = self._client.events_lost
        self._client.ask("lockstep")
        self._client.ask("start")
        self._client.take_text()  # what he prints at each start was heard when he booted
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def play(self, samples: Sequence[int], progress: Callable[[], None]) -> list[DragonEvent]:
        """Feed the samples and wait until all are taken, calling `progress` after each reply.

        Events are fetched only while he waits: a print in a sample would cut a long reply in two.
        """
        with self._lock:
            if self._error:
                raise self._error
            client, end = self._client, self.taken + len(samples)
            deadline = time.monotonic() + 4 * REPLY_TIMEOUT_S
            queued = client.ask(f"feed {pack_samples(samples)}").integer("queued")
            while True:
                if queued > len(samples):
                    raise client.device_error("the dragon's reply is garbled; try another cable")
                self.taken = end - queued
                progress()
                if not queued:
                    break
                if time.monotonic() > deadline:
                    raise client.device_error(
                        f"the dragon has stopped taking samples; {PLUG_IN_AGAIN}"
                    )
                client.wait_for_text(queued * self._sample_ms / 1000)
                queued = client.ask("feed").integer("queued")
            events = client.drain_events()
            progress()
        if client.events_lost != self._lost_before:
            raise client.device_error("the firmware logged more events at once than its ring holds")
        return events

    def ask(self, command: str) -> Reply:
        with self._lock:
            return self._client.ask(command)

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()

    def _keep_alive(self) -> None:
        """Send empty feeds, so that the firmware does not time out while a test is paused."""
        while not self._stopped.wait(HOST_GONE_MS / 4000):
            with self._lock:
                if self._stopped.is_set():
                    return
                try:
                    self._client.ask("feed")
                except DeviceError as error:
                    self._error = error
                    return
