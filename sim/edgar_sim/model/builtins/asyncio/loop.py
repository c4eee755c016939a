"""`asyncio.Loop`. MicroPython has only one."""

from collections.abc import Callable
from typing import Any

from edgar_sim.model.builtins.asyncio.scheduler import Scheduler, Task

Context = dict[str, Any]


class Loop:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._handler: Callable[[Loop, Context], object] | None = None
        scheduler.on_unretrieved = self._on_unretrieved

    def create_task(self, coro: object) -> Task:
        return self._scheduler.create_task(coro)

    def run_forever(self) -> None:
        self._scheduler.run(None)

    def run_until_complete(self, awaitable: object) -> object:
        return self._scheduler.run(self._scheduler.as_task(awaitable))

    def stop(self) -> None:
        self._scheduler.is_stopping = True

    def close(self) -> None:
        pass

    def set_exception_handler(self, handler: Callable[["Loop", Context], object] | None) -> None:
        self._handler = handler

    def get_exception_handler(self) -> object:
        return self._handler

    def default_exception_handler(self, _loop: object, context: Context) -> None:
        self._scheduler.report(context["exception"])

    def call_exception_handler(self, context: Context) -> None:
        (self._handler or self.default_exception_handler)(self, context)

    def _on_unretrieved(self, task: Task) -> None:
        message = "Task exception wasn't retrieved"
        self.call_exception_handler({"message": message, "exception": task._error, "future": task})
