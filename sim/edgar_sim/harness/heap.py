"""Judge what a target measures of the firmware's heap: leaks, and steady garbage."""

from edgar_sim.harness.probe import Probe

HARMLESS_BYTES = 255  # a few objects that are made on first use
_STEADY_TIMES = 3  # what happens less often may be a first use too
_LONGEST_GAME_S = 600


class HeapGauge:
    """Edgar's firmware makes all its objects as it boots. Others may load a module in play."""

    def __init__(self, probe: Probe, is_edgar: bool) -> None:
        self._probe = probe
        self._rises_of_a_leak = 1 if is_edgar else _STEADY_TIMES
        self._growth_bytes = self._most_growth_bytes = self._rises = 0
        self._grown_at_ms: float | None = None
        self._played_ms = 0.0
        self._garbage_bytes = self._largest_lot_bytes = self._lots = 0

    def grew(self, t_ms: float, by_bytes: int) -> None:
        """The change in what is reachable. Only what stays draws a warning."""
        probe = self._probe
        self._growth_bytes += by_bytes
        if self._growth_bytes > self._most_growth_bytes:
            self._most_growth_bytes = self._growth_bytes
            self._rises += self._growth_bytes > HARMLESS_BYTES
        probe.timing = probe.timing._replace(heap_growth_bytes=max(self._growth_bytes, 0))
        if self._growth_bytes <= HARMLESS_BYTES or self._rises < self._rises_of_a_leak:
            self._grown_at_ms = None
            probe.withdraw("heap", "leak")
            return
        self._grown_at_ms = self._grown_at_ms or t_ms
        message = (
            f"the heap had begun to grow by {self._grown_at_ms:.0f} ms, and at {t_ms:.0f} ms holds "
            f"{self._growth_bytes} bytes more than after the boot; look for a list that only grows"
        )
        probe.warn(self._grown_at_ms, "heap", message, "leak")

    def littered(self, t_ms: float, within_ms: float, garbage_bytes: int, room_bytes: int) -> None:
        """The garbage of a short time of play, and the room that a collection would leave."""
        self._played_ms += within_ms
        if garbage_bytes > 0:
            self._lots += 1
            self._garbage_bytes += garbage_bytes
            self._largest_lot_bytes = max(self._largest_lot_bytes, garbage_bytes)
        steady_bytes = self._garbage_bytes - self._largest_lot_bytes
        if self._lots < _STEADY_TIMES or steady_bytes <= HARMLESS_BYTES:
            return
        if steady_bytes * 1000 / self._played_ms * _LONGEST_GAME_S < room_bytes:
            self._probe.withdraw("heap", "garbage")
            return
        bytes_per_s = self._garbage_bytes * 1000 / self._played_ms
        message = (
            f"play makes {bytes_per_s:.0f} bytes of garbage a second, so a collection will hold "
            f"the readings up every {room_bytes / bytes_per_s:.0f} s; look for a float, a string "
            "or a list that is made again and again"
        )
        self._probe.warn(t_ms, "heap", message, "garbage")
