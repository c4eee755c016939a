"""`Event`, `ThreadSafeFlag` and `Lock`."""

from types import coroutine
from typing import ClassVar

from edgar_sim.model.builtins.asyncio.scheduler import CancelledError, Scheduler, Steps, Task


class Event:
    _scheduler: ClassVar[Scheduler]

    def __init__(self) -> None:
        self.state = False
        self._waiting: list[Task] = []

    def is_set(self) -> bool:
        return self.state

    def set(self) -> None:
        while self._waiting:
            self._scheduler.wake(self._waiting[0])
        self.state = True

    def clear(self) -> None:
        self.state = False

    @coroutine
    def wait(self) -> Steps:
        if not self.state:
            yield from self._scheduler.wait_in(self._waiting)
        return True


class ThreadSafeFlag:
    _scheduler: ClassVar[Scheduler]

    def __init__(self) -> None:
        self.state = 0
        self._waiting: list[Task] = []

    def set(self) -> None:
        self.state = 1

    def clear(self) -> None:
        self.state = 0

    @coroutine
    def wait(self) -> Steps:
        if not self.state:
            if self._waiting:
                raise AssertionError("only one task may wait for a ThreadSafeFlag")
            self._scheduler.polled[self._scheduler.current_task()] = lambda: bool(self.state)
            yield from self._scheduler.wait_in(self._waiting)
        self.state = 0


class Lock:
    _scheduler: ClassVar[Scheduler]

    def __init__(self) -> None:
        self._is_held = False
        self._next_holder: Task | None = None  # it has been woken, and has not run yet
        self._waiting: list[Task] = []

    def locked(self) -> bool:
        return self._is_held

    def release(self) -> None:
        if not self._is_held:
            raise RuntimeError("Lock not acquired")
        self._hand_on()

    @coroutine
    def acquire(self) -> Steps:
        if self._is_held or self._next_holder:
            try:
                yield from self._scheduler.wait_in(self._waiting)
            except CancelledError:
                if self._next_holder is self._scheduler.current:
                    self._hand_on()
                raise
        self._is_held, self._next_holder = True, None
        return True

    def __aenter__(self) -> Steps:
        return self.acquire()

    async def __aexit__(self, *_error: object) -> None:
        self.release()

    def _hand_on(self) -> None:
        self._is_held = False
        self._next_holder = self._waiting[0] if self._waiting else None
        if self._next_holder:
            self._scheduler.wake(self._next_holder)
