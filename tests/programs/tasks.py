"""asyncio: the order of tasks, and the ways in which one ends."""

import asyncio

import uasyncio

log = []


async def after(ms, value):
    try:
        await asyncio.sleep_ms(ms)
    except asyncio.CancelledError:
        log.append(("cancelled", value))
        raise
    log.append(value)
    if isinstance(value, Exception):
        raise value
    return value


async def outcome(awaitable):
    try:
        result = await awaitable
    except BaseException as error:
        result = type(error).__name__
    print(repr(result), log)
    log.clear()


async def takes_turns(name):
    for _ in range(2):
        log.append(name)
        await asyncio.sleep(0)


async def stubborn():
    try:
        await asyncio.sleep(1)
    except asyncio.CancelledError:
        await after(1, "tidied")
    return "went on"


async def cancelled_soon(awaitable):
    task = asyncio.create_task(awaitable)
    await asyncio.sleep_ms(5)
    log.append((task.cancel(), task.done()))
    try:
        return await task
    finally:
        await asyncio.sleep_ms(3)
        log.append((task.cancel(), task.done()))


async def awaits(task):
    return await task


async def cancels_itself():
    asyncio.current_task().cancel()


class OldStyle:
    def __iter__(self):
        return (yield from after(1, "iterated"))


async def main():
    await outcome(asyncio.gather(takes_turns("a"), takes_turns("b"), after(0, "c")))
    await outcome(asyncio.gather(after(12, 1), asyncio.create_task(after(2, 2))))
    await outcome(asyncio.gather())
    await outcome(asyncio.gather(after(1, KeyError()), after(10, "left running")))
    await outcome(after(15, "later"))
    await outcome(asyncio.gather(after(1, KeyError()), after(6, 3), return_exceptions=True))
    await outcome(asyncio.wait_for(after(1, "in time"), 0.05))
    await outcome(asyncio.wait_for(after(1, "no limit"), None))
    await outcome(asyncio.wait_for_ms(after(1, KeyError()), 50))
    await outcome(asyncio.wait_for_ms(after(99, "late"), 5))
    await outcome(asyncio.wait_for_ms(stubborn(), 5))
    await outcome(cancelled_soon(after(99, "sleeper")))
    await outcome(cancelled_soon(stubborn()))
    await outcome(cancelled_soon(awaits(asyncio.create_task(after(99, "awaited")))))
    await outcome(cancelled_soon(asyncio.gather(after(99, "x"), after(99, "y"))))
    await outcome(cancelled_soon(asyncio.wait_for(after(99, "limited"), 1)))
    unborn = asyncio.create_task(after(1, "never"))
    unborn.cancel()
    await outcome(unborn)
    await outcome(cancels_itself())
    await outcome(OldStyle())
    asyncio.create_task(after(1, KeyError()))
    await outcome(after(8, "goes on"))
    asyncio.create_task(after(8, "outlives main"))
    return "result"


async def stops():
    await after(15, "stops")
    loop.stop()


loop = asyncio.get_event_loop()
loop.set_exception_handler(lambda _, context: print(context["message"], repr(context["exception"])))
print(uasyncio.run(main()), log)
loop.create_task(after(999, "too late"))
loop.create_task(stops())
loop.run_forever()
print(log, issubclass(asyncio.CancelledError, Exception))
for wrong in (lambda: asyncio.create_task(main), lambda: asyncio.sleep_ms(0.5)):
    try:
        wrong()
    except TypeError:
        print("TypeError")
