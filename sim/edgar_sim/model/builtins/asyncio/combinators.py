"""`gather` and `wait_for`."""

from contextlib import suppress
from types import coroutine

from edgar_sim.model.builtins.asyncio.scheduler import CancelledError, Scheduler, Steps, Task


class TimeoutError(Exception):
    """asyncio's own. MicroPython has no built-in one."""


@coroutine
def gather(scheduler: Scheduler, *awaitables: object, return_exceptions: bool = False) -> Steps:
    """The first exception ends it, and leaves the other tasks running. Cancelling ends them."""
    tasks = [scheduler.as_task(each) for each in awaitables]
    if any(not task._is_done and (task._waiting or task._on_done) for task in tasks):
        raise RuntimeError("can't gather")
    ended = [task for task in tasks if task._is_done]
    waiting: list[Task] = []

    def failed() -> list[Task]:
        return [task for task in ended if task._error and not return_exceptions]

    def is_over() -> bool:
        return len(ended) == len(tasks) or bool(failed())

    def on_done(task: Task) -> None:
        ended.append(task)
        if waiting and is_over():
            scheduler.wake(waiting[0])

    try:
        if not is_over():
            for task in tasks:
                task._on_done = on_done
            yield from scheduler.wait_in(waiting)
    except CancelledError:
        for task in tasks:
            task.cancel()
        raise
    finally:
        for task in tasks:
            task._on_done = None
    for task in ended:
        task._was_retrieved = True
    if failed():
        failed()[0]._result()
    return [task._error or task._value for task in tasks]


def wait_for(scheduler: Scheduler, awaitable: object, timeout: float | None) -> Steps:
    timeout_ms = None if timeout is None else int(timeout * 1000 + 1e-6)
    return wait_for_ms(scheduler, awaitable, timeout_ms)


@coroutine
def wait_for_ms(scheduler: Scheduler, awaitable: object, timeout: int | None) -> Steps:
    task, waiter = scheduler.as_task(awaitable), scheduler.current_task()
    if timeout is None:
        return (yield from task)
    is_waiting = True

    def watch() -> Steps:
        with suppress(CancelledError, Exception):  # the waiter raises it, if it is in time
            yield from task
        if is_waiting:
            scheduler.wake(waiter)

    watcher = scheduler.create_task(watch())
    try:
        yield from scheduler.sleep_ms(timeout)
    except CancelledError:
        watcher.cancel()
        raise
    finally:
        is_waiting = False
    if watcher._is_done:
        return task._result()
    watcher.cancel()
    yield from watcher
    raise TimeoutError
