"""Run jobs when they are due. Time is counted in readings, so it stands still without them."""

from edgar_firmware import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_NEVER_MS = const(1 << 29)
_RESTART_CLOCK_AFTER_MS = const(60_000)


class Job:
    """It runs once for each `run_in`. To repeat, its action calls `run_in` again."""

    def __init__(self, scheduler: "Scheduler", action: "Callable[[], None]") -> None:
        self._scheduler = scheduler
        self.action = action
        self.due_ms = _NEVER_MS

    def run_in(self, delay_ms: int) -> None:
        """It replaces an earlier `run_in`."""
        scheduler = self._scheduler
        self.due_ms = scheduler.now_ms + delay_ms
        if self.due_ms < scheduler.next_due_ms:
            scheduler.next_due_ms = self.due_ms

    def cancel(self) -> None:
        self.due_ms = _NEVER_MS

    def is_planned(self) -> bool:
        return self.due_ms != _NEVER_MS

    def due_in_ms(self) -> int:
        return self.due_ms - self._scheduler.now_ms


class Scheduler:
    """Its owner advances `now_ms`, and calls `run_due_jobs` when that reaches `next_due_ms`."""

    def __init__(self) -> None:
        self.now_ms = 0
        self.next_due_ms = _NEVER_MS
        self._jobs: list[Job] = []

    def add(self, action: "Callable[[], None]") -> Job:
        job = Job(self, action)
        self._jobs.append(job)
        return job

    def run_due_jobs(self) -> None:
        now_ms = self.now_ms
        self.next_due_ms = _NEVER_MS
        for job in self._jobs:
            if job.due_ms <= now_ms:
                job.due_ms = _NEVER_MS
                job.action()
            elif job.due_ms < self.next_due_ms:
                self.next_due_ms = job.due_ms
        if now_ms > _RESTART_CLOCK_AFTER_MS:
            self._restart_clock()

    def _restart_clock(self) -> None:
        """Count from now on, so that times stay small integers, which need no heap."""
        for job in self._jobs:
            if job.is_planned():
                job.due_ms -= self.now_ms
        self.now_ms = 0
        self.next_due_ms = 0
