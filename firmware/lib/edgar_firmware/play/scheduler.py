"""Run jobs at their times, one for each sample at most, which keeps every sample short."""

from edgar_firmware import const
from edgar_firmware.play import NEVER_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_REBASE_EVERY_MS = const(60_000)


class Scheduler:
    """A job returns the time until its next run, or NEVER_MS. Of two due jobs, the newer waits.

    Time is counted in samples, so it stands still while he sleeps or a host holds samples back.
    """

    def __init__(self) -> None:
        self.now_ms = self.next_due_ms = 0
        self._jobs: list[Callable[[], int]] = []
        self._due_ms: list[int] = []
        self.add(self._rebase, _REBASE_EVERY_MS)

    def add(self, job: "Callable[[], int]", delay_ms: int = NEVER_MS) -> int:
        """Returns the number by which the other methods know the job."""
        self._jobs.append(job)
        self._due_ms.append(delay_ms)
        return len(self._jobs) - 1

    def run_in(self, job: int, delay_ms: int) -> None:
        """Move the job's next run; NEVER_MS cancels it."""
        self._due_ms[job] = self.now_ms + delay_ms
        self.next_due_ms = 0

    def due_in_ms(self, job: int) -> int:
        return self._due_ms[job] - self.now_ms

    def run_next(self) -> None:
        """Call it when `now_ms` has reached `next_due_ms`."""
        now_ms, job = self.now_ms, 0
        for due_ms in self._due_ms:
            if due_ms <= now_ms:
                self._due_ms[job] += self._jobs[job]()
                return
            job += 1  # noqa: SIM113 - enumerate() allocates
        self.next_due_ms = min(self._due_ms)  # only in a sample that has no job to do

    def _rebase(self) -> int:
        """Count from now, so that times stay small integers, which need no heap."""
        for job in range(1, len(self._due_ms)):
            due_ms = self._due_ms[job]
            self._due_ms[job] = NEVER_MS if due_ms >= NEVER_MS else due_ms - self.now_ms
        self.now_ms = self.next_due_ms = 0
        return 0  # the same time again, on the new count
