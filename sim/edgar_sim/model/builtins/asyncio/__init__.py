"""MicroPython's `asyncio`, in virtual time. A program in the tests holds it against the chip."""

from functools import partial
from types import ModuleType

from edgar_sim.model.builtins import module
from edgar_sim.model.builtins.asyncio import combinators, signals
from edgar_sim.model.builtins.asyncio.loop import Loop
from edgar_sim.model.builtins.asyncio.scheduler import CancelledError, Scheduler, Task

_ONLY_ON_THE_CHIP = "StreamReader StreamWriter TaskQueue core open_connection start_server"


def asyncio_module(scheduler: Scheduler) -> ModuleType:
    loop = Loop(scheduler)

    def new_event_loop() -> Loop:
        scheduler.forget_tasks()
        return loop

    classes = {
        kind.__name__: type(kind.__name__, (kind,), {"_scheduler": scheduler})
        for kind in (signals.Event, signals.Lock, signals.ThreadSafeFlag)
    }
    return module(
        "asyncio",
        _ONLY_ON_THE_CHIP,
        **classes,
        CancelledError=CancelledError,
        Loop=loop,
        Task=Task,
        TimeoutError=combinators.TimeoutError,
        create_task=scheduler.create_task,
        current_task=scheduler.current_task,
        gather=partial(combinators.gather, scheduler),
        get_event_loop=lambda *_queue_lengths: loop,
        new_event_loop=new_event_loop,
        run=lambda coro: scheduler.run(scheduler.create_task(coro)),
        sleep=scheduler.sleep,
        sleep_ms=scheduler.sleep_ms,
        wait_for=partial(combinators.wait_for, scheduler),
        wait_for_ms=partial(combinators.wait_for_ms, scheduler),
        __version__=(3, 0, 0),
    )
