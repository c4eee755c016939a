"""Tasks, and the loop that runs each when it is due."""

from bisect import insort
from collections.abc import Callable, Generator
from contextlib import suppress
from operator import attrgetter
from types import coroutine
from typing import Any

from edgar_sim.model.builtins import require_int
from edgar_sim.model.core import NEVER_MS, Core, Halt

Steps = Generator[None, None, Any]

# About what a turn of the loop takes on the chip. Tasks that only yield would stop the clock.
_YIELD_US = 200
_DUE = attrgetter("_due_ms")


class CancelledError(BaseException):
    pass


class Task:
    def __init__(self, coro: Any, scheduler: "Scheduler") -> None:
        self.coro = coro
        self._scheduler = scheduler
        self._line: list[Task] | None = None  # the list in which it waits
        self._awaits: Task | None = None
        self._due_ms = 0
        self._is_cancelled = False
        self._is_done = False
        self._value: object = None
        self._error: BaseException | None = None
        self._was_retrieved = False
        self._waiting: list[Task] = []
        self._on_done: Callable[[Task], None] | None = None

    def done(self) -> bool:
        return self._is_done

    def cancel(self) -> bool:
        if self._is_done:
            return False
        if self is self._scheduler.current:
            raise RuntimeError("can't cancel self")
        if self._awaits and not self._awaits._is_done:
            return self._awaits.cancel()  # whose CancelledError then comes to this task
        self._is_cancelled = True
        self._scheduler.wake(self)
        return True

    def __iter__(self) -> Steps:
        if not self._is_done:
            if self._on_done:
                raise RuntimeError("can't wait")
            waiter = self._scheduler.current_task()
            waiter._awaits = self
            try:
                yield from self._scheduler.wait_in(self._waiting)
            finally:
                waiter._awaits = None
        return self._result()

    def _result(self) -> object:
        self._was_retrieved = True
        if self._error:
            raise self._error
        return self._value


class Scheduler:
    """`report` is told of an exception that nobody has retrieved, and fails the run."""

    def __init__(self, core: Core, report: Callable[[BaseException], None]) -> None:
        self.current: Task | None = None
        self.report = report
        self.on_unretrieved: Callable[[Task], None] = lambda _: None
        self.is_stopping = False
        # Tasks that wait for an interrupt, each with the question whether it has come.
        self.polled: dict[Task, Callable[[], bool]] = {}
        self._core = core
        self._due: list[Task] = []  # the earliest first
        self._unfinished: set[Task] = set()

    def create_task(self, coro: object) -> Task:
        if not hasattr(coro, "send"):
            raise TypeError("coroutine expected")
        task = Task(coro, self)
        self._unfinished.add(task)
        self.wake(task)
        return task

    def as_task(self, awaitable: object) -> Task:
        return awaitable if isinstance(awaitable, Task) else self.create_task(awaitable)

    def current_task(self) -> Task:
        if not self.current:
            raise RuntimeError("no running event loop")
        return self.current

    def sleep(self, duration_s: float) -> Steps:
        return self.sleep_ms(int(duration_s * 1000 + 1e-6))

    def sleep_ms(self, duration_ms: int) -> Steps:
        if require_int(duration_ms, "sleep_ms") <= 0:
            self._core.wait_us(_YIELD_US)
        return self._sleep_until(self._core.now_ms + max(duration_ms, 0))

    @coroutine
    def wait_in(self, line: list[Task]) -> Steps:
        """Until somebody wakes or cancels the current task."""
        task = self._about_to_wait()
        task._line = line
        line.append(task)
        yield

    def wake(self, task: Task) -> None:
        if task._line is self._due and task._due_ms <= self._core.now_ms:
            return  # it keeps its place
        if task._line is not None:
            task._line.remove(task)
        self.polled.pop(task, None)
        self._plan(task, self._core.now_ms)

    def run(self, main: Task | None) -> object:
        """Until `main` ends, the loop is stopped, or nothing is left that could wake a task."""
        self.is_stopping = False
        try:
            while not (main and main._is_done) and (task := self._next_task()):
                self.current = task
                if task._is_done:  # it has failed, and every other task has had a turn since
                    if not task._was_retrieved:
                        self.on_unretrieved(task)
                else:
                    self._resume(task, task is main)
        finally:
            self.current = None
        return main._result() if main and main._is_done else None

    def forget_tasks(self) -> None:
        for task in self._due:
            task._line = None
        self._due.clear()
        self.polled.clear()

    def close(self) -> None:
        """After the power has gone. A collection would run their `finally` blocks at any time."""
        while self._unfinished:
            with suppress(Exception, CancelledError, Halt):
                self._unfinished.pop().coro.close()

    @coroutine
    def _sleep_until(self, due_ms: int) -> Steps:
        self._plan(self._about_to_wait(), due_ms)
        yield

    def _about_to_wait(self) -> Task:
        if not self._core.alive:
            raise Halt
        return self.current_task()

    def _plan(self, task: Task, due_ms: int) -> None:
        task._line, task._due_ms = self._due, due_ms
        insort(self._due, task, key=_DUE)

    def _next_task(self) -> Task | None:
        core, due = self._core, self._due
        while (due or self.polled) and not self.is_stopping:
            # An interrupt that sets an Event does not cut this wait short, as on the chip.
            wait_ms = max(due[0]._due_ms - core.now_ms, 0) if due else NEVER_MS
            if self.polled:
                core.wait(wait_ms, self._interrupted_tasks, by_timer=True)
                for task in self._interrupted_tasks():
                    self.wake(task)
            else:
                core.wait(wait_ms)
            if due and due[0]._due_ms <= core.now_ms:
                due[0]._line = None
                return due.pop(0)
        return None

    def _interrupted_tasks(self) -> list[Task]:
        return [task for task, has_come in self.polled.items() if has_come()]

    def _resume(self, task: Task, is_main: bool) -> None:
        try:
            if task._is_cancelled:
                task._is_cancelled = False
                task.coro.throw(CancelledError())
            else:
                task.coro.send(None)
            return
        except StopIteration as end:
            task._value = end.value
        except (CancelledError, Exception) as error:
            task._error = error
        task._is_done = True
        self._unfinished.remove(task)
        if task._on_done:
            task._on_done(task)
        elif task._waiting:
            while task._waiting:
                self.wake(task._waiting[0])
        elif isinstance(task._error, Exception) and not is_main:
            self.wake(task)
